// What `admit` is given, and what it returns.
import type { Event } from '../../../core/pipeline/apply.ts';
import type { NewTask, Runner } from '../../../core/runner/runner.ts';
import type { IgnoreReason } from '../../../store/ignored.ts';
import type { OpenRepair } from './bot-updates.ts';
import type { GitHubTask } from './request.ts';

export interface Pull {
  readonly number: number;
  readonly state: string;
  readonly base: { readonly ref: string };
  readonly head: { readonly ref: string; readonly sha: string; readonly repo: { readonly id: number | bigint } | null };
}

export interface UpdateFacts {
  /** Whether it changes a manifest or a lockfile of a supported package manager. */
  readonly changesPackages: boolean;
  /** The repository's open repairs, of this update and of others. */
  readonly repairs: readonly OpenRepair[];
}

export interface Facts {
  /** The thread's tasks, newest first. None of them is queued or running. */
  readonly history: readonly GitHubTask[];
  /** The pull request that `pullToFetch` names, as it is on GitHub now. */
  readonly pull: Pull | null;
  /** Set if that pull request is a bot's dependency update. */
  readonly update: UpdateFacts | null;
  readonly defaultBranch: string;
  readonly policyFor: Runner['policy'];
}

export type Decision =
  | { readonly type: 'start'; readonly task: Omit<NewTask, 'repositoryId' | 'accountId' | 'thread' | 'settings'> }
  | { readonly type: 'resume'; readonly task: GitHubTask; readonly event: Event }
  /** Replies with the same `key` share one comment. Without one, each request gets its own. */
  | { readonly type: 'reply'; readonly text: string; readonly key?: string; readonly reason?: IgnoreReason }
  /** Without a reason, the request has been served already. */
  | { readonly type: 'ignore'; readonly reason?: IgnoreReason };
