// A test by betting. A fair coin picks each task's arm, so unless the candidate is better, a bet that its tasks merge
// and the others do not cannot be expected to win, whatever the merge rate is and however it drifts. By Ville's
// inequality such a bettor ever holds 20 times the stake at most 5% of the time, however often one looks.
import type { Observation } from './types.ts';

export const FALSE_PROMOTION_RATE = 0.05;
export const MAX_TRIAL_TASKS = 300;
/** The stake is split among these. A bold bet soon finds a large effect, and a timid one outlasts a small one's noise. */
const BETS = [0.3, 0.6, 0.9];

export interface TrialVerdict {
  readonly result: 'open' | 'graduated' | 'archived' | 'inconclusive';
  /** How many observations it took. */
  readonly tasks: number;
}

/** The observations are in the order of their assignment. Those after the deciding one change nothing. */
export function judgeTrial(observations: readonly Observation[]): TrialVerdict {
  let [onBetter, onWorse] = [BETS.map(() => 1), BETS.map(() => 1)];
  let merges = 0;
  for (const [earlier, { hadCandidate, isMerged }] of observations.entries()) {
    // From earlier tasks only: a bet must be placed before its outcome is known.
    const expected = (merges + 1) / (earlier + 2);
    const gain = (hadCandidate ? 1 : -1) * (Number(isMerged) - expected);
    [onBetter, onWorse] = [afterBet(onBetter, gain), afterBet(onWorse, -gain)];
    merges += Number(isMerged);

    const tasks = earlier + 1;
    if (isConvincing(onBetter)) return { result: 'graduated', tasks };
    if (isConvincing(onWorse)) return { result: 'archived', tasks };
    if (tasks === MAX_TRIAL_TASKS) return { result: 'inconclusive', tasks };
  }
  return { result: 'open', tasks: observations.length };
}

function afterBet(purses: readonly number[], gain: number): number[] {
  return BETS.map((bet, index) => (purses[index] ?? 0) * (1 + bet * gain));
}

function isConvincing(purses: readonly number[]): boolean {
  return purses.reduce((sum, purse) => sum + purse) / purses.length >= 1 / FALSE_PROMOTION_RATE;
}
