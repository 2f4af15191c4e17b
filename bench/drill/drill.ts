import { setTimeout as sleep } from 'node:timers/promises';
import { checkAlive, disrupt } from './chaos.ts';
import type { Deployment } from './deployment.ts';

const POLL_MS = 1000;
const PROGRESS_EVERY_POLLS = 10;
/** One poll is not enough: the last job may have caused a webhook after none was found in flight. */
const IDLE_POLLS = 3;

/** Labels issues and injects faults until the product is idle. Rejects when the signal aborts. */
export async function drill(deployment: Deployment, signal: AbortSignal): Promise<void> {
  const { maintainers, database, random } = deployment;
  const failure = new AbortController();
  const both = AbortSignal.any([signal, failure.signal]);
  const isBusy = async (): Promise<boolean> => !maintainers.haveLabelledAll || (await database.load()).active > 0;
  let isDisruptionOver = false;
  const disruption = disrupt(deployment, isBusy, both).then(() => {
    isDisruptionOver = true;
  });
  const loops = [maintainers.labelIssues(random, both), disruption, watch(deployment, () => isDisruptionOver, both)];
  // Every loop must have ended before anything is torn down, or a restart under way would outlive the drill.
  await Promise.all(loops.map((loop) => loop.catch((error: unknown) => failure.abort(error))));
  both.throwIfAborted();
  checkAlive(deployment);
}

async function watch(deployment: Deployment, isDisruptionOver: () => boolean, signal: AbortSignal): Promise<void> {
  const { maintainers, database, webhooks } = deployment;
  const began = performance.now();
  for (let polls = 1, idlePolls = 0; idlePolls < IDLE_POLLS; polls++) {
    await sleep(POLL_MS, null, { signal });
    const hasPushed = maintainers.pushToNewPulls();
    const load = await database.load().catch(() => null);
    const isIdle = isDisruptionOver() && !hasPushed && webhooks.isIdle && load?.jobs === 0 && load.active === 0;
    idlePolls = isIdle ? idlePolls + 1 : 0;
    if (polls % PROGRESS_EVERY_POLLS === 0) showProgress(deployment, load, (performance.now() - began) / 1000);
  }
}

function showProgress(
  { maintainers, webhooks, faults }: Deployment,
  load: { jobs: number } | null,
  seconds: number,
): void {
  const figures = [
    `${maintainers.issues.length} issues`,
    `${maintainers.issues.filter(({ pull }) => pull).length} pull requests`,
    load ? `${load.jobs} jobs` : 'no database',
    `${webhooks.pending} deliveries pending`,
    `${faults.total} faults`,
  ];
  console.log(`${seconds.toFixed(0).padStart(4)} s  ${figures.join(', ')}`);
}
