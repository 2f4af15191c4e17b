import { setImmediate as nextLoopTurn, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

const PAUSE_MS = 3;

/** The whole process shares one queue, because it has one event loop. */
const queue = pLimit(1);

/**
 * Await this just before spawning a process. Spawning blocks the event loop until the child runs, so a burst of spawns
 * would delay every webhook. This puts a pause between them. A single spawn does not wait.
 */
export function turnToSpawn(): Promise<void> {
  return new Promise((resolve) => {
    void queue(async () => {
      resolve();
      await nextLoopTurn();
      await sleep(PAUSE_MS);
    });
  });
}
