import type { Logger } from 'pino';
import type { Models } from '../../agent/model/types.ts';
import type { OperatorRules } from '../../config/agent-file.ts';
import type { Runner } from '../../core/runner/runner.ts';
import type { LearningDeps } from '../../features/learning/job-context.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Queue } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';
import type { Mirrors } from '../../workspace/mirror.ts';
import type { GitHubApp } from './api/app.ts';

export interface GitHubDeps {
  readonly app: GitHubApp;
  readonly store: Store;
  readonly queue: Queue;
  readonly runner: Runner;
  readonly runnerDeps: LearningDeps;
  readonly mirrors: Mirrors;
  readonly sandboxes: SandboxProvider;
  readonly models: Models;
  readonly operator: OperatorRules;
  /** The operator's own secrets, which are masked in all that is posted. */
  readonly secrets: readonly string[];
  /** Where people reach the dashboard. */
  readonly publicUrl: string | null;
  readonly log: Logger;
}
