import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../test/support/story/app.ts';
import type { Shutdown } from '../postgres.ts';
import type { Deployment } from './deployment.ts';
import type { Fault } from './faults.ts';

const MAX_DOWNTIME_MS = 5000;

const kill = async (app: App, downtime: () => Promise<void>): Promise<void> => {
  await app.kill();
  await downtime();
  await app.start();
};

const restart = async ({ cluster }: Deployment, mode: Shutdown, downtime: () => Promise<void>): Promise<void> => {
  await cluster.stop(mode);
  await downtime();
  await cluster.start();
};

const DISRUPTIONS = {
  'worker killed': ({ workers, random }, downtime) => kill(random.pick('victim', workers), downtime),
  'server killed': ({ server }, downtime) => kill(server, downtime),
  'PostgreSQL restarted, fast': (deployment, downtime) => restart(deployment, 'fast', downtime),
  'PostgreSQL restarted, immediate': (deployment, downtime) => restart(deployment, 'immediate', downtime),
} satisfies Partial<Record<Fault, (deployment: Deployment, downtime: () => Promise<void>) => Promise<void>>>;

const DECK: readonly (keyof typeof DISRUPTIONS)[] = [
  'worker killed',
  'worker killed',
  'worker killed',
  'server killed',
  'PostgreSQL restarted, fast',
  'PostgreSQL restarted, immediate',
];

/** Kills and restarts things for as long as there is work in progress, and until every kind of disruption has happened. */
export async function disrupt(
  deployment: Deployment,
  isBusy: () => Promise<boolean>,
  signal: AbortSignal,
): Promise<void> {
  const { random, faults, options } = deployment;
  // What was stopped is started again even at the time limit, since the audit needs it.
  const downtime = (): Promise<void> =>
    sleep(random.below('downtime', MAX_DOWNTIME_MS), undefined, { signal }).catch(() => {});
  for (let count = 0; ; count++) {
    await sleep(options.every * 1000, null, { signal });
    checkAlive(deployment);
    if (count >= DECK.length && !(await isBusy())) return;
    const disruption = random.pick('blow', DECK);
    faults.record(disruption);
    await DISRUPTIONS[disruption](deployment, downtime);
  }
}

/** A process that ends by itself is a violation, although a supervisor would start it again. */
export function checkAlive({ server, workers }: Deployment): void {
  if (![server, ...workers].every((app) => app.isRunning)) throw new Error('A process ended that was not killed.');
}
