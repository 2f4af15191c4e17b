// Decides whether a change is faster, by a sequential sign test on pairs of runs. It does no I/O of its own.
import { SMALLEST_GAIN, type Timing } from '../../../core/task/measurements/speed.ts';

/**
 * A coin decides which side of a pair runs first. So whatever the machine does, a change that is no faster wins a pair
 * at most half the time, and its score ever reaches 15 with a chance of at most 0.618 ** 15, or 1 in 1,364. A task has
 * up to five attempts.
 */
const SCORE = { won: 1, lost: -2, proven: 15, givenUp: -10 };
const MAX_PAIRS = 60;

export type Side = 'base' | 'change';
type Pair = Readonly<Record<Side, number>>;

/** Runs one side once, and returns its seconds, or else why the comparison must stop. */
export type TimeOnce<Stop extends object> = (side: Side, pair: number) => Promise<number | Stop>;

export interface Comparison {
  readonly isFaster: boolean;
  readonly timing: Timing;
}

export async function compare<Stop extends object>(
  timeOnce: TimeOnce<Stop>,
  random: () => number,
): Promise<Comparison | { readonly stop: Stop }> {
  const pairs: Pair[] = [];
  let score = 0;
  while (score > SCORE.givenUp && score < SCORE.proven && pairs.length < MAX_PAIRS) {
    const order: Side[] = random() < 0.5 ? ['base', 'change'] : ['change', 'base'];
    const pair = { base: 0, change: 0 };
    for (const side of order) {
      const result = await timeOnce(side, pairs.length);
      if (typeof result !== 'number') return { stop: result };
      pair[side] = result;
    }
    pairs.push(pair);
    score += isWon(pair) ? SCORE.won : SCORE.lost;
  }
  return { isFaster: score >= SCORE.proven, timing: summarise(pairs) };
}

function isWon({ base, change }: Pair): boolean {
  return base / change >= SMALLEST_GAIN;
}

function summarise(pairs: readonly Pair[]): Timing {
  const quantile = (share: number, of: (pair: Pair) => number): number =>
    pairs.map(of).sort((a, b) => a - b)[Math.round(share * (pairs.length - 1))] ?? 0;
  const ratio = ({ base, change }: Pair): number => base / change;
  return {
    pairs: pairs.length,
    won: pairs.filter(isWon).length,
    ratio: quantile(0.5, ratio),
    low: quantile(0.25, ratio),
    high: quantile(0.75, ratio),
    baseSeconds: quantile(0.5, ({ base }) => base),
    changeSeconds: quantile(0.5, ({ change }) => change),
  };
}
