import type { ZodType } from 'zod';
import type { Model } from '../../agent/model/types.ts';
import type { RunnerDeps } from '../../core/runner/deps.ts';
import type { Task } from '../../core/task/task.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Store } from '../../store/store.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { RecallScope } from './recall-types.ts';

export type Warn = (message: string) => void;

/** One repository's part of the store. Inside a transaction, `store` must be the transaction's. */
export interface RepositoryScope {
  readonly store: Store;
  readonly repositoryId: string;
  readonly warn: Warn;
}

export interface LearningDeps extends RunnerDeps {
  /** The monthly budget for drafting and backtesting specialists. */
  readonly learningUsd: number;
  /** The stages and features for a replayed task. They use no outside service, since the real fix is on the web. */
  forReplay(recallScope: RecallScope): Pick<RunnerDeps, 'stages' | 'features'>;
}

/** What a background job for one repository may use. Jobs work from stored state, so they are safe to repeat. */
export interface LearningJobContext {
  readonly repositoryId: string;
  readonly deps: LearningDeps;
  readonly signal: AbortSignal;
  /** Fetches refs into the mirror, and returns the commit of each one that exists. `HEAD` is the default branch. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** Fetches the commits' submodules. A host offers this if it can resolve their relative URLs. */
  fetchSubmodules?(commits: readonly string[]): Promise<void>;
  /** The comments and reviews on a pull request by people with write access, if the host has pull requests. */
  maintainerComments?(pull: number): Promise<string[]>;
}

/** What the learning hooks use for one task. `repositoryId` is the task's own. */
export interface TaskScope extends RepositoryScope {
  readonly task: Task;
  readonly recallScope: RecallScope;
  readonly secrets: readonly string[];
}

/** What the recall stage uses. By then the task's commits are pinned and its kind is known. */
export interface RecallContext extends TaskScope {
  readonly mirror: Mirror;
  /** The commit that the task builds on. */
  readonly start: string;
  /** The files of that commit. */
  readonly files: TreeFiles;
  /** The model for `learn`. Its calls are charged to this task. */
  readonly model: Model;
  readonly signal: AbortSignal;
}

/** The learnings that a task may read. A replay has a scratch id, and reads the real repository's as of `before`. */
export interface PastScope extends RepositoryScope {
  readonly before: Date | null;
}

export function repositoryScope({ store, log }: Pick<RunnerDeps, 'store' | 'log'>, id: string): RepositoryScope {
  return { store, repositoryId: id, warn: (message) => log.warn({ repository: id }, message) };
}

/** Returns null when learning is off. */
export function pastScopeOf({ task, recallScope, store, repositoryId, warn }: TaskScope): PastScope | null {
  if (recallScope.type === 'replay') return recallScope.past && { store, warn, ...recallScope.past };
  return task.settings.learning ? { store, warn, repositoryId, before: null } : null;
}

/** Learned data is optional for a task, so a record that does not parse is skipped with a warning. */
export function parseRecord<T>(schema: ZodType<T>, text: string, name: string, warn: Warn): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    warn(`The record of ${name} is damaged, and was skipped.`);
    return null;
  }
}
