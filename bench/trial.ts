// How often a specialist's trial errs, and how long it takes, on simulated tasks.

import { FALSE_PROMOTION_RATE, judgeTrial, MAX_TRIAL_TASKS } from '../src/features/specialists/trial.ts';
import type { Observation } from '../src/features/specialists/types.ts';

const TRIALS = 20_000;
const TARGET_POWER = 0.8;

/** The chance of a merge, for a task in an arm. */
type World = (hadCandidate: boolean, task: number) => number;
const lift =
  (from: number, to: number): World =>
  (hadCandidate) =>
    hadCandidate ? to : from;

export const NO_BETTER: Record<string, World> = {
  '10% in both arms': lift(0.1, 0.1),
  '30% in both arms': lift(0.3, 0.3),
  '50% in both arms': lift(0.5, 0.5),
  '70% in both arms': lift(0.7, 0.7),
  '90% in both arms': lift(0.9, 0.9),
  'both drift from 20% to 80%': (_, task) => 0.2 + (0.6 * task) / MAX_TRIAL_TASKS,
  'falls from 50% to 25%': lift(0.5, 0.25),
};
export const BETTER = lift(0.5, 0.75);

export interface Figures {
  readonly graduated: number;
  readonly archived: number;
  readonly inconclusive: number;
  readonly medianTasks: number;
}

export function simulate(world: World, trials: number): Figures {
  const random = seeded(1);
  const observe = (_: unknown, task: number): Observation => {
    const hadCandidate = random() < 0.5;
    return { hadCandidate, isMerged: random() < world(hadCandidate, task) };
  };
  const verdicts = Array.from({ length: trials }, () => judgeTrial(Array.from({ length: MAX_TRIAL_TASKS }, observe)));
  const share = (wanted: string): number => verdicts.filter(({ result }) => result === wanted).length / trials;
  const lengths = verdicts.map(({ tasks }) => tasks).sort((a, b) => a - b);
  return {
    graduated: share('graduated'),
    archived: share('archived'),
    inconclusive: share('inconclusive'),
    medianTasks: lengths[Math.floor(trials / 2)] ?? 0,
  };
}

export async function run(): Promise<boolean> {
  const useless = Object.entries(NO_BETTER).map(([name, world]) => [name, simulate(world, TRIALS)] as const);
  const better = simulate(BETTER, TRIALS);
  console.log(`${TRIALS} trials for each row, looked at after every task, of at most ${MAX_TRIAL_TASKS} tasks`);
  console.table({
    ...Object.fromEntries(useless),
    'rises from 50% to 60%': simulate(lift(0.5, 0.6), TRIALS),
    'rises from 50% to 75%': better,
  });
  return useless.every(([, { graduated }]) => graduated <= FALSE_PROMOTION_RATE) && better.graduated >= TARGET_POWER;
}

/** A linear congruential generator, since `Math.random` takes no seed. */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}
