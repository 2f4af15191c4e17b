import { setImmediate as loopTurn, setTimeout as sleep } from 'node:timers/promises';

const REST_MS = 3;

/** There is one line for the whole process, as there is one event loop. */
let line: Promise<unknown> = Promise.resolve();

/**
 * Wait for this just before starting a program. A start blocks the event loop until the child runs, so a burst of them
 * would hold up every webhook. Here they take turns, with a rest between; one that comes alone does not wait.
 */
export function turnToSpawn(): Promise<unknown> {
  const turn = line;
  line = turn.then(() => loopTurn()).then(() => sleep(REST_MS));
  return turn;
}
