import { setTimeout as sleep } from 'node:timers/promises';
import { checkAlive, wreakHavoc } from './chaos.ts';
import type { Range } from './range.ts';

const LOOK_EVERY_MS = 1000;
const PROGRESS_EVERY_LOOKS = 10;
/** One look is not enough: the last job may have caused a webhook after the courier was found idle. */
const CALM_LOOKS = 3;

/** Lets the people ask and the faults strike, until the product has come to rest. Rejects when the signal aborts. */
export async function drill(range: Range, signal: AbortSignal): Promise<void> {
  const { people, database, chance } = range;
  const failure = new AbortController();
  const both = AbortSignal.any([signal, failure.signal]);
  const isBusy = async (): Promise<boolean> => !people.haveAsked || (await database.load()).active > 0;
  let isStormOver = false;
  const storm = wreakHavoc(range, isBusy, both).then(() => {
    isStormOver = true;
  });
  const strands = [people.ask(chance, both), storm, watch(range, () => isStormOver, both)];
  // Every strand must have ended before anything is torn down, or a restart under way would outlive the drill.
  await Promise.all(strands.map((strand) => strand.catch((error: unknown) => failure.abort(error))));
  both.throwIfAborted();
  checkAlive(range);
}

async function watch(range: Range, isStormOver: () => boolean, signal: AbortSignal): Promise<void> {
  const { people, database, courier } = range;
  const began = performance.now();
  for (let looks = 1, calm = 0; calm < CALM_LOOKS; looks++) {
    await sleep(LOOK_EVERY_MS, null, { signal });
    const hasPushed = people.pushToNewPulls();
    const load = await database.load().catch(() => null);
    const isCalm = isStormOver() && !hasPushed && courier.isIdle && load?.jobs === 0 && load.active === 0;
    calm = isCalm ? calm + 1 : 0;
    if (looks % PROGRESS_EVERY_LOOKS === 0) showProgress(range, load, (performance.now() - began) / 1000);
  }
}

function showProgress({ people, courier, tally }: Range, load: { jobs: number } | null, seconds: number): void {
  const figures = [
    `${people.issues.length} issues`,
    `${people.issues.filter(({ pull }) => pull).length} pull requests`,
    load ? `${load.jobs} jobs` : 'no database',
    `${courier.owed} deliveries owed`,
    `${tally.total} faults`,
  ];
  console.log(`${seconds.toFixed(0).padStart(4)} s  ${figures.join(', ')}`);
}
