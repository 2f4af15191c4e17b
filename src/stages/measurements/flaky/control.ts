// Decides whether a change has ended a flaky test's failures.
//
// A rate that was measured earlier cannot decide that alone. It is the worst of several, it comes from few runs, and the
// machine may have become quiet since. So the base commit runs beside the change, in rounds. A round starts with two
// fresh checkouts, runs both in a random order again and again, and ends at the first failure. If the change does
// nothing, the two are alike, so the base commit alone fails first in at most half of the rounds. That holds for any
// rate, also when failures come in bursts or leave files behind.
import type { Tally } from '../../../core/task/measurements/flaky.ts';
import { drawSeed, type Repeater, type Sample, type Sampler } from './sampling.ts';

const MAX_LUCK = 1 / 1000;
/** The most changes that a task verifies: five attempts, two after rulings, and a refactoring. */
const MAX_CHANGES = 8;
/** The base commit must fail first in this many rounds. */
export const CONTROL_FAILURES: number = Math.ceil(Math.log2(MAX_CHANGES / MAX_LUCK));
const MIN_RUNS = 20;
export const MAX_RUNS = 2000;

export type Side = 'base' | 'change';

/** What the base commit showed at first. */
export interface Red extends Tally {
  readonly tests: readonly { readonly id: string; readonly failures: number }[];
  readonly seeds: readonly number[];
}

export type Verdict = { readonly runs: number; readonly control: Tally } & (
  | { readonly status: 'proven' | 'too-few' }
  | { readonly status: 'failed'; readonly sample: Sample; readonly seed: number }
);

/** The control's failures may all be one test's, so the change also needs enough runs for the test that failed least. */
export function leastRuns({ runs, failures, tests }: Red): number {
  const fewest = Math.min(failures, ...tests.map((test) => test.failures || failures));
  return Math.max(MIN_RUNS, Math.ceil(Math.log(MAX_LUCK) / Math.log(1 - fewest / runs)));
}

/** How often each side is likely to run. */
export function expectedRuns(red: Red): number {
  return Math.max(leastRuns(red), Math.ceil((CONTROL_FAILURES * red.runs) / red.failures));
}

/** Stops at the change's first failure. */
export async function runAgainstControl(red: Red, sampler: Sampler<Side>): Promise<Verdict> {
  const least = leastRuns(red);
  const control = { runs: 0, failures: 0 };
  let runs = 0;
  const isProven = (): boolean => control.failures >= CONTROL_FAILURES && runs >= least;
  const goesOn = (): boolean => !isProven() && runs < MAX_RUNS && sampler.secondsLeft() > 0;

  while (goesOn()) {
    await using base = control.failures < CONTROL_FAILURES ? await sampler.open('base') : null;
    await using change = await sampler.open('change');
    for (const round = control.failures; control.failures === round && goesOn(); ) {
      const seed = red.seeds[runs++] ?? drawSeed(sampler);
      const [onBase, sample] = await runPair(base, change, seed, sampler.random() < 0.5);
      control.runs += Number(onBase !== undefined);
      control.failures += Number(Boolean(onBase?.failed.length));
      if (!hasPassed(red, sample)) return { status: 'failed', runs, control, sample, seed };
    }
  }
  return { status: isProven() ? 'proven' : 'too-few', runs, control };
}

/** There is no `base` once it has failed often enough. */
async function runPair(
  base: Repeater | null,
  change: Repeater,
  seed: number,
  isBaseFirst: boolean,
): Promise<[Sample | undefined, Sample]> {
  if (isBaseFirst) return [await base?.runOnce(seed), await change.runOnce(seed)];
  const sample = await change.runOnce(seed);
  return [await base?.runOnce(seed), sample];
}

/** A test that is skipped or missing has not passed. */
function hasPassed({ tests }: Red, { passed, failed }: Sample): boolean {
  return failed.length === 0 && tests.every(({ id }) => passed.includes(id));
}
