import type { Model } from '../../agent/model/types.ts';
import type { RunnerDeps } from '../../core/runner/deps.ts';
import type { Task } from '../../core/task/task.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Warn } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { RecallScope } from './recall-types.ts';
import type { PastScope } from './related.ts';

export interface LearningDeps extends RunnerDeps {
  /** What drafts and backtests of specialists may spend in a month. */
  readonly learningUsd: number;
  /** The stages and features for a replayed task. It uses no outside service, since the web knows the real fix. */
  forReplay(recallScope: RecallScope): Pick<RunnerDeps, 'stages' | 'features'>;
}

/** What the work between tasks may use, for one repository. It goes by what is stored, so running it again is harmless. */
export interface LearningJobContext {
  readonly repositoryId: string;
  readonly parts: LearningDeps;
  readonly signal: AbortSignal;
  /** Brings refs into the repository's mirror, and gives the commit of each one that exists. `HEAD` is the default branch. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** Brings in the commits' submodules, where the host knows the address that theirs are relative to. */
  fetchSubmodules?(commits: readonly string[]): Promise<void>;
  /** What people with write access wrote on a pull request, where the host has such a thing. */
  writersWords?(pull: number): Promise<string[]>;
}

/** What recall may use for one task, whose commits are pinned and whose kind is known. */
export interface RecallContext {
  readonly task: Task;
  readonly recallScope: RecallScope;
  readonly store: Store;
  readonly mirror: Mirror;
  /** The commit that the task builds on, and its files. */
  readonly start: string;
  readonly files: TreeFiles;
  /** The learn stage's, charged to this task. */
  readonly model: Model;
  readonly secrets: readonly string[];
  readonly signal: AbortSignal;
  readonly warn: Warn;
}

/** Null when learnings are off. */
export function pastScopeOf({ task, recallScope }: Pick<RecallContext, 'task' | 'recallScope'>): PastScope | null {
  if (recallScope.type === 'replay') return recallScope.past;
  return task.settings.learning ? { repositoryId: task.repositoryId, before: null } : null;
}
