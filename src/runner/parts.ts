import type { Logger } from 'pino';
import type { Mapper } from '../codemap/mapper.ts';
import type { Models } from '../domain/model.ts';
import type { Monitor } from '../domain/monitor.ts';
import type { Standpoint } from '../domain/recall.ts';
import type { Sandbox } from '../domain/sandbox.ts';
import type { Budget } from '../pipeline/budget.ts';
import type { Services } from '../stages/services.ts';
import type { Store } from '../store/store.ts';
import type { Mirrors } from '../workspace/mirror.ts';

export interface RunnerParts {
  readonly store: Store;
  readonly sandbox: Sandbox;
  readonly mirrors: Mirrors;
  readonly mapper: Mapper;
  readonly models: Models;
  readonly services: Services;
  readonly standpoint: Standpoint;
  /** For each installation. */
  readonly dailyLimits: Budget['limits'];
  /** What drafts and backtests of specialists may spend in a month. */
  readonly learningUsd: number;
  /** Only a server has a dashboard to show them, and a retention to end them. */
  readonly keepsTranscripts?: boolean;
  readonly monitor?: Monitor;
  readonly log: Logger;
}
