import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../test/support/story/app.ts';
import type { Shutdown } from '../postgres.ts';
import type { Fault } from './faults.ts';
import type { Range } from './range.ts';

const MAX_DOWNTIME_MS = 5000;

const kill = async (app: App, downtime: () => Promise<void>): Promise<void> => {
  await app.kill();
  await downtime();
  await app.start();
};

const restart = async ({ cluster }: Range, mode: Shutdown, downtime: () => Promise<void>): Promise<void> => {
  await cluster.stop(mode);
  await downtime();
  await cluster.start();
};

const BLOWS = {
  'worker killed': ({ workers, chance }, downtime) => kill(chance.pick('victim', workers), downtime),
  'server killed': ({ server }, downtime) => kill(server, downtime),
  'PostgreSQL restarted, fast': (range, downtime) => restart(range, 'fast', downtime),
  'PostgreSQL restarted, immediate': (range, downtime) => restart(range, 'immediate', downtime),
} satisfies Partial<Record<Fault, (range: Range, downtime: () => Promise<void>) => Promise<void>>>;

const DECK: readonly (keyof typeof BLOWS)[] = [
  'worker killed',
  'worker killed',
  'worker killed',
  'server killed',
  'PostgreSQL restarted, fast',
  'PostgreSQL restarted, immediate',
];

/** Kills and restarts things for as long as there is work to disturb, and until each has had its turn. */
export async function wreakHavoc(range: Range, isBusy: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  const { chance, tally, options } = range;
  // What was stopped is started again even at the time limit, since the audit needs it.
  const downtime = (): Promise<void> =>
    sleep(chance.below('downtime', MAX_DOWNTIME_MS), undefined, { signal }).catch(() => {});
  for (let blows = 0; ; blows++) {
    await sleep(options.every * 1000, null, { signal });
    checkAlive(range);
    if (blows >= DECK.length && !(await isBusy())) return;
    const blow = chance.pick('blow', DECK);
    tally.note(blow);
    await BLOWS[blow](range, downtime);
  }
}

/** A process that ends by itself is a breach, though a supervisor would start it again. */
export function checkAlive({ server, workers }: Range): void {
  if (![server, ...workers].every((app) => app.isRunning)) throw new Error('A process ended that was not killed.');
}
