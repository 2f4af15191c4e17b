import type { RankedFile, Signal } from '../../src/codemap/types.ts';

export type Weights = Readonly<Record<Signal, number>>;

export interface Example {
  readonly ranked: readonly RankedFile[];
  readonly gold: readonly string[];
}

const STEPS = 2000;
const STEP_SIZE = 4;
/** Draws each weight towards zero, so that a rare signal is not trusted on a few issues. */
const DECAY = 0.3;

/** Some fixes lie where no signal points. An issue whose gold files get much less than this pulls little on the weights. */
const HOPELESS = 0.1;

export function scoreOf({ reasons }: RankedFile, weights: Weights): number {
  return reasons.reduce((sum, { signal, value }) => sum + weights[signal] * value, 0);
}

/** The weights under which a softmax over each issue's candidates gives the gold files the most. Only `free` ones move. */
export function fit(all: readonly Example[], start: Weights, free: readonly Signal[]): Weights {
  const examples = all.filter(({ ranked, gold }) => ranked.some(({ path }) => gold.includes(path)));
  const weights = { ...start };
  for (let step = 0; step < STEPS; step++) {
    const slope = new Map(free.map((signal) => [signal, -DECAY * weights[signal]]));
    for (const example of examples) addSlope(example, weights, slope);
    for (const signal of free) weights[signal] += (STEP_SIZE * (slope.get(signal) ?? 0)) / examples.length;
  }
  return weights;
}

function addSlope({ ranked, gold }: Example, weights: Weights, slope: Map<Signal, number>): void {
  const files = ranked.map((file) => ({
    file,
    odds: Math.exp(scoreOf(file, weights)),
    isGold: gold.includes(file.path),
  }));
  const total = files.reduce((sum, { odds }) => sum + odds, 0);
  const ofGold = files.reduce((sum, { odds, isGold }) => sum + (isGold ? odds : 0), 0);
  for (const { file, odds, isGold } of files) {
    const error = ((isGold ? odds / ofGold : 0) - odds / total) * (ofGold / (ofGold + HOPELESS * total));
    for (const { signal, value } of file.reasons) slope.set(signal, (slope.get(signal) ?? 0) + error * value);
  }
}
