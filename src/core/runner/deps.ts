import type { Logger } from 'pino';
import type { ModelReply, Models } from '../../agent/model/types.ts';
import type { Mapper } from '../../codemap/mapper.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Store } from '../../store/store.ts';
import type { Mirrors } from '../../workspace/mirror.ts';
import type { Budget } from './budget.ts';
import type { Feature, Stages } from './stage.ts';

export interface RunnerDeps {
  readonly store: Store;
  readonly sandboxes: SandboxProvider;
  readonly mirrors: Mirrors;
  readonly mapper: Mapper;
  readonly models: Models;
  readonly stages: Stages;
  readonly features: readonly Feature[];
  /** The operator's own secrets, which are masked in everything that is stored or shown. */
  readonly secrets: readonly string[];
  /** These apply to each installation. */
  readonly dailyLimits: Budget['limits'];
  /** Only a server stores transcripts, since only it has a dashboard to show them and a job to delete old ones. */
  readonly keepsTranscripts?: boolean;
  readonly monitor?: Monitor;
  readonly log: Logger;
}

/** Receives a worker's events, for metrics. */
export interface Monitor {
  stageEnded(stage: string, status: string, seconds: number): void;
  modelAnswered(stage: string, model: string, reply: ModelReply): void;
}
