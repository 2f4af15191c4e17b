import type { FailurePattern } from './recall-types.ts';
import type { PastTask } from './trajectory-types.ts';

const MIN_TASKS = 2;
const MAX_PATTERNS = 2;

/** What went wrong alike in several of these tasks, the most frequent first. */
export function failurePatterns(tasks: readonly PastTask[]): Omit<FailurePattern, 'isNews'>[] {
  const mishaps = tasks
    .toSorted((a, b) => b.endedAt.localeCompare(a.endedAt))
    .flatMap(({ taskId, mishaps: all }) => all.map((mishap) => ({ ...mishap, taskId })));
  return [...Map.groupBy(mishaps, ({ key }) => key)]
    .map(([key, alike]) => ({
      key,
      summary: alike[0]?.summary ?? '',
      cause: alike.find(({ reflection }) => reflection)?.reflection ?? null,
      tasks: new Set(alike.map(({ taskId }) => taskId)).size,
    }))
    .filter((pattern) => pattern.tasks >= MIN_TASKS)
    .sort((a, b) => b.tasks - a.tasks)
    .slice(0, MAX_PATTERNS);
}
