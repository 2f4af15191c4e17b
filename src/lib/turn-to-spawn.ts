import { setImmediate as nextLoopTurn, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

const PAUSE_MS = 3;
/** The longest that one spawn waits for urgent work, so that a flood of it cannot stop the tasks. */
const MAX_WAIT_MS = 30;

/** The whole process shares one queue, because it has one event loop. */
const queue = pLimit(1);
const urgent = new Set<Promise<unknown>>();

/**
 * Await this just before spawning a process. Spawning blocks the event loop until the child runs, so a burst of spawns
 * would delay every webhook. This puts a pause between them. A single spawn does not wait.
 */
export function turnToSpawn(): Promise<void> {
  return new Promise((resolve) => {
    void queue(async () => {
      if (urgent.size > 0) await Promise.race([Promise.allSettled(urgent), sleep(MAX_WAIT_MS)]);
      resolve();
      await nextLoopTurn();
      await sleep(PAUSE_MS);
    });
  });
}

/** Makes spawns wait for this work, which would otherwise be delayed by one of them at each of its round trips. */
export function aheadOfSpawns<T>(work: Promise<T>): Promise<T> {
  urgent.add(work);
  return work.finally(() => urgent.delete(work));
}
