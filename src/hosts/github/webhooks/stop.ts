import { questionThread } from '../threads/links.ts';
import { cancelThread } from '../threads/steering.ts';
import type { EventContext, VisitParts } from './visit.ts';

interface Stopping {
  readonly key: string;
  readonly number: number;
  readonly isOnPull: boolean;
  /** What was asked for later goes on. */
  readonly at?: string;
}

/**
 * On an issue it stops the work on its pull request too. On a pull request it stops nothing else. False when there was
 * nothing to stop.
 */
export async function stopWork(
  visit: EventContext<VisitParts>,
  { key, number, isOnPull, at }: Stopping,
): Promise<boolean> {
  const thread = await visit.links.threadOf(number);
  const concern = { until: at, ...(isOnPull && { pull: number }) };
  const stopped = await Promise.all(
    [thread, questionThread(thread)].map((each) => cancelThread(visit.parts, each, { cause: 'stopped' }, concern)),
  );
  if (stopped.includes(true)) await visit.record(key, 'stop', { number });
  return stopped.includes(true);
}
