import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { WritePolicy } from '../../agent/tools/paths.ts';
import type { Task } from '../../core/task/task.ts';
import type { Project } from '../../languages/project.ts';
import { fenceOf, protectedMatcher } from '../shared/paths.ts';
import { mayHoldTests } from '../shared/test-hunks.ts';

export interface WriteRules {
  readonly policy: WritePolicy;
  /** `acknowledge_scope`, where there is a fence. */
  readonly tools: readonly Tool[];
  /** Why nothing may be edited yet, or null. */
  readonly unacknowledged: () => string | null;
}

/** What the write tools refuse at once. The guard catches the same when a shell does it. */
export function writeRules(task: Task, project: Project): WriteRules {
  const isProtected = protectedMatcher(task);
  const fence = fenceOf(task);
  let isAcknowledged = false;
  const acknowledge = defineTool({
    name: 'acknowledge_scope',
    description: 'Confirm that you will change only tests and the paths in <scope_fence>. Call it before any edit.',
    parameters: z.object({}),
    changesFiles: true,
    run: async (): Promise<string> => {
      isAcknowledged = true;
      return `You may change tests, and: ${fence?.description}`;
    },
  });
  const unacknowledged = (): string | null => (fence && !isAcknowledged ? 'Call `acknowledge_scope` first.' : null);
  const policy = (path: string): string | null => {
    if (isProtected(path)) return 'This path is protected, and no change to it can be delivered.';
    if (!fence) return null;
    if (!isAcknowledged) return unacknowledged();
    return fence.admits(path) || mayHoldTests(project, path)
      ? null
      : `This path is outside the scope fence: ${fence.description}`;
  };
  return { policy, unacknowledged, tools: fence ? [acknowledge] : [] };
}
