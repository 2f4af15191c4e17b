// A sequential A/B test that uses an e-value ("testing by betting"). A fair coin decides whether each task gets the
// candidate. We bet that tasks with it merge and tasks without it do not. Unless the candidate is better, that bet has
// no expected gain, whatever the merge rate is and however it drifts. By Ville's inequality, the wealth then reaches
// 20 times the stake with a probability of at most 5%, even though it is checked after every task.
import type { Observation } from './types.ts';

export const FALSE_PROMOTION_RATE = 0.05;
export const MAX_TRIAL_TASKS = 300;
/** The stake is split among these bets. A large one finds a large effect quickly, and a small one survives noise. */
const BETS = [0.3, 0.6, 0.9];

export interface TrialVerdict {
  readonly result: 'open' | 'graduated' | 'archived' | 'inconclusive';
  /** How many observations it took. */
  readonly tasks: number;
}

/** The observations must be in order of enrolment. Those after the deciding one change nothing. */
export function judgeTrial(observations: readonly Observation[]): TrialVerdict {
  let [onBetter, onWorse] = [BETS.map(() => 1), BETS.map(() => 1)];
  let merges = 0;
  for (const [earlier, { hadCandidate, isMerged }] of observations.entries()) {
    // The estimate uses only earlier tasks, since a bet must be placed before its outcome is known.
    const expected = (merges + 1) / (earlier + 2);
    const gain = (hadCandidate ? 1 : -1) * (Number(isMerged) - expected);
    [onBetter, onWorse] = [afterBet(onBetter, gain), afterBet(onWorse, -gain)];
    merges += Number(isMerged);

    const tasks = earlier + 1;
    if (isSignificant(onBetter)) return { result: 'graduated', tasks };
    if (isSignificant(onWorse)) return { result: 'archived', tasks };
    if (tasks === MAX_TRIAL_TASKS) return { result: 'inconclusive', tasks };
  }
  return { result: 'open', tasks: observations.length };
}

function afterBet(wealths: readonly number[], gain: number): number[] {
  return BETS.map((bet, index) => (wealths[index] ?? 0) * (1 + bet * gain));
}

function isSignificant(wealths: readonly number[]): boolean {
  return wealths.reduce((sum, wealth) => sum + wealth) / wealths.length >= 1 / FALSE_PROMOTION_RATE;
}
