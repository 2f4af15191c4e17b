import type { Model } from '../../agent/model/types.ts';
import type { Task } from '../../core/task/task.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Warn } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { RecallScope } from './recall-types.ts';
import type { Past } from './related.ts';

/** What recall may use for one task, whose commits are pinned and whose kind is known. */
export interface RecallScene {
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
export function pastOf({ task, recallScope }: Pick<RecallScene, 'task' | 'recallScope'>): Past | null {
  if (recallScope.type === 'replay') return recallScope.past;
  return task.settings.learning ? { repositoryId: task.repositoryId, before: null } : null;
}
