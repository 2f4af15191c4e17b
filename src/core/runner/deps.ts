import type { Logger } from 'pino';
import type { Models } from '../../agent/model/types.ts';
import type { Mapper } from '../../codemap/mapper.ts';
import type { RecallScope } from '../../features/learning/recall-types.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Services } from '../../stages/services.ts';
import type { Store } from '../../store/store.ts';
import type { Mirrors } from '../../workspace/mirror.ts';
import type { Monitor } from '../hosts/monitor.ts';
import type { Budget } from '../pipeline/budget.ts';

export interface RunnerDeps {
  readonly store: Store;
  readonly sandboxes: SandboxProvider;
  readonly mirrors: Mirrors;
  readonly mapper: Mapper;
  readonly models: Models;
  readonly services: Services;
  readonly recallScope: RecallScope;
  /** For each installation. */
  readonly dailyLimits: Budget['limits'];
  /** What drafts and backtests of specialists may spend in a month. */
  readonly learningUsd: number;
  /** Only a server has a dashboard to show them, and a retention to end them. */
  readonly keepsTranscripts?: boolean;
  readonly monitor?: Monitor;
  readonly log: Logger;
}
