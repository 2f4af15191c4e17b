// Looks for the condition under which a test fails most often for the time that it takes.
import type { Condition, Trial } from '../../../core/task/measurements/flaky.ts';
import { drawSeed, type Sample, type Sampler } from './sampling.ts';

const RUNS_IN_BATCH = 30;
const MAX_BATCHES = 3;
/** With this many failures under one condition, no further one is tried. */
const ENOUGH_FAILURES = 3;
/** A condition cannot be applied if its first runs all get to no test. */
const MAX_EMPTY_RUNS = 3;

/** The runs under one condition. */
export interface Series {
  readonly condition: Condition;
  readonly samples: (Sample & { readonly seed: number })[];
  seconds: number;
}

/** A series, with those of its runs in which a flaky test failed. */
export interface Flake extends Trial {
  readonly series: Series;
  readonly failing: Series['samples'];
  /** The tests that failed here, and passed in some run. */
  readonly tests: readonly string[];
}

/** Gives each condition in turn a batch of runs and an equal part of the time, until one shows enough failures. */
export async function search(
  conditions: readonly Condition[],
  sampler: Sampler<Condition>,
  batches = MAX_BATCHES,
): Promise<Series[]> {
  const all = conditions.map((condition): Series => ({ condition, samples: [], seconds: 0 }));
  for (let batch = 0; batch < batches; batch++) {
    const usable = all.filter(isUsable);
    for (const [index, series] of usable.entries()) {
      await extend(series, sampler, sampler.secondsLeft() / (usable.length - index));
      const best = bestFlake(all);
      if (best && best.failures >= ENOUGH_FAILURES && !failsByScope(best, all)) return all;
    }
    // More runs would not change what a test that fails every time has shown.
    if (all.some((series) => isUsable(series) && alwaysFailing([series]).length > 0)) break;
  }
  return all;
}

async function extend(series: Series, sampler: Sampler<Condition>, seconds: number): Promise<void> {
  if (seconds <= 0) return;
  const leftAtStart = sampler.secondsLeft();
  const spent = (): number => leftAtStart - sampler.secondsLeft();
  await using repeater = await sampler.open(series.condition);
  for (let run = 0; run < RUNS_IN_BATCH && isUsable(series) && (run === 0 || spent() < seconds); run++) {
    const seed = drawSeed(sampler);
    series.samples.push({ ...(await repeater.runOnce(seed)), seed });
  }
  series.seconds += spent();
}

export function isUsable({ samples }: Series): boolean {
  return samples.length < MAX_EMPTY_RUNS || samples.some(({ isEmpty }) => !isEmpty);
}

/** The tests that failed in every run. */
export function alwaysFailing(all: readonly Series[]): string[] {
  const samples = all.filter(isUsable).flatMap((series) => series.samples);
  return (samples[0]?.failed ?? []).filter((id) => samples.every(({ failed }) => failed.includes(id)));
}

/** One entry for each condition under which tests ran. */
export function flakesIn(all: readonly Series[]): Flake[] {
  const ran = all.filter(({ samples }) => samples.some(({ isEmpty }) => !isEmpty));
  const canPass = new Set(ran.flatMap(({ samples }) => samples.flatMap(({ passed }) => passed)));
  return ran.map((series) => {
    const { condition, samples } = series;
    const failing = samples.filter(({ failed }) => failed.some((id) => canPass.has(id)));
    const tests = [...new Set(failing.flatMap(({ failed }) => failed)).intersection(canPass)];
    return { series, condition, runs: samples.length, failures: failing.length, failing, tests };
  });
}

export function bestFlake(all: readonly Series[]): Flake | undefined {
  const pace = ({ failures, series }: Flake): number => failures / series.seconds;
  return flakesIn(all)
    .filter(({ failures }) => failures > 0)
    .sort((a, b) => Number(failsByScope(a, all)) - Number(failsByScope(b, all)) || pace(b) - pace(a))[0];
}

/**
 * A test that needs its neighbours fails whenever it runs without them. That is worth fixing, but it may hide the
 * failure that people see, so any other failure goes first.
 */
function failsByScope({ condition, tests }: Flake, all: readonly Series[]): boolean {
  const inScope = all.filter((series) => series.condition.scope === condition.scope);
  return alwaysFailing(inScope).some((id) => tests.includes(id));
}
