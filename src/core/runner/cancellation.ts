import type { Store } from '../../store/store.ts';
import { apply } from '../pipeline/apply.ts';

/**
 * Carries out a requested cancellation if no worker holds the task, so that it waits neither for a free worker nor for
 * the end of a pause. The task's next run reports it. Whoever requests a cancellation or releases a lease calls this.
 */
export function cancelIfIdle(store: Store, taskId: string): Promise<void> {
  return store.transaction(async ({ tasks }) => {
    const cancellation = await tasks.lockIdleCancellation(taskId);
    if (!cancellation) return;
    const { task, lease } = await tasks.claim(taskId);
    const event = { type: 'cancel', cancellation } as const;
    const events = [{ stage: null, type: event.type, data: event }];
    await tasks.save(lease, { task: { ...task, state: apply(task.state, event) }, patches: [], events });
    await tasks.release(lease);
  });
}
