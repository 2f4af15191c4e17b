import { mentionAsksFor } from '../../../core/task/state.ts';
import { EventContext, type EventDeps } from '../context.ts';
import type { GitHubTask } from './request.ts';
import { enqueue } from './submit.ts';

/**
 * If the task's mention asks for a change, queues that in the issue's own thread, with the text, settings and time of the
 * mention. This is safe to repeat.
 */
export async function passOnMention({ origin: { mention }, state }: GitHubTask, deps: EventDeps): Promise<void> {
  if (!mention?.requester || state.status !== 'succeeded' || mentionAsksFor(state) !== 'change') return;
  const { installationId, repositoryId, requester: login, receivedAt, brief } = mention;
  const address = { installationId, repositoryId };
  const context = new EventContext({ address, sender: { login, type: 'User' }, receivedAt }, deps);
  const intent = { type: 'start', kind: brief.remarks.length > 0 ? 'revise' : null, continues: true } as const;
  const key = `change:${mention.key}`;
  await enqueue(context, key, { ...mention, key, verb: 'fix', intent });
}
