import type { Measurement } from '../../core/task/measurements/index.ts';
import { SEED_VARIABLE, SMALLEST_GAIN, type Timing } from '../../core/task/measurements/speed.ts';
import { count } from '../../lib/format.ts';
import type { MeasurementText } from './text.ts';

const UNSEEDED = `Whether the change is right and fast for other inputs. The benchmark ignores \`${SEED_VARIABLE}\`, so every run had the same one.`;

export function describeSpeed({ benchmark, red, green }: Measurement<'speed'>): MeasurementText {
  const inputs = red.isSeeded ? `, each pair with a new \`${SEED_VARIABLE}\`` : '';
  const method =
    green &&
    `Redgreen timed ${count(green.pairs, 'pair')} of runs in random order${inputs}. The change was at least ${SMALLEST_GAIN}× as fast in ${green.won} of them, which noise achieves less than once in 1,000 tries.`;
  return {
    title: green ? `${times(green.ratio)} as fast, with the same output` : 'A benchmark is slow',
    red: `\`${benchmark.run}\` takes ${duration(red.seconds)}.`,
    output: red.output,
    green:
      green &&
      `It takes ${duration(green.changeSeconds)}, and prints the same. That is ${times(green.ratio)} as fast (${spread(green)}).`,
    notes: method ? [method] : [],
    gaps: [...(red.isSeeded ? [] : [UNSEEDED]), ...(green?.gaps ?? [])],
  };
}

/** The figures of a comparison that proved nothing. */
export function describeTiming(timing: Timing): string {
  const { baseSeconds, changeSeconds, ratio, won, pairs } = timing;
  return `It took ${duration(baseSeconds)} without the change and ${duration(changeSeconds)} with it, a ratio of ${times(ratio)} (${spread(timing)}). ${won} of ${count(pairs, 'pair')} reached ${SMALLEST_GAIN}×.`;
}

export function duration(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

function spread({ low, high }: Timing): string {
  return `the middle half of the pairs: ${times(low)} to ${times(high)}`;
}

function times(ratio: number): string {
  return `${ratio.toLocaleString('en', { maximumSignificantDigits: ratio < 2 ? 3 : 2 })}×`;
}
