// Simulated tasks on a flaky test, through the code that decides real ones.
import { runAgainstControl } from '../../../src/stages/measurements/flaky/control.ts';
import { bestFlake, search } from '../../../src/stages/measurements/flaky/search.ts';

const PLAIN = { scope: 'files', isLoaded: false, isShuffled: false } as const;
const CONDITIONS = [PLAIN, { ...PLAIN, isLoaded: true }, { ...PLAIN, isShuffled: true }];
const CHANGES_IN_TASK = 8;
const [PASS, FAIL] = [
  { passed: ['test'], failed: [], isEmpty: false, output: '' },
  { passed: [], failed: ['test'], isEmpty: false, output: '' },
];

/** A linear congruential generator, of which the high bits are used. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
}

/** Each makes a machine for one task. That opens checkouts, and a checkout says whether its next run fails. */
export const MACHINES = {
  independent: (rate, random) => () => () => random() < rate,
  // Failures come in bursts of 10 runs on average, whichever checkout runs.
  bursts: (rate, random) => {
    let isFailing = random() < rate;
    return () => () => {
      if (random() < 0.1) isFailing = random() < rate;
      return isFailing;
    };
  },
  'goes quiet': (rate, random) => {
    let runs = 0;
    return () => () => random() < (runs++ < 30 ? rate : rate / 10);
  },
  periodic: (rate, random) => {
    let runs = Math.floor(random() * 100);
    return () => () => runs++ % Math.max(2, Math.round(1 / rate)) === 0;
  },
  'leaves files': (rate, random) => () => {
    let isStuck = false;
    return () => {
      isStuck ||= random() < rate;
      return isStuck;
    };
  },
  'cold start': (rate, random) => () => {
    let runs = 0;
    return () => random() < (runs++ === 0 ? Math.min(0.9, rate * 5) : rate / 5);
  },
};

/** The search and the runs of a change have the time that they get by default, where a run takes 0.3 s. */
export function samplerOn(machine, random, seconds, isFixed = (_variant) => false) {
  let left = seconds;
  const open = async (variant) => {
    const fails = machine();
    const runOnce = async () => {
      left -= 0.3;
      return fails() && !isFixed(variant) ? FAIL : PASS;
    };
    return { runOnce, [Symbol.asyncDispose]: async () => {} };
  };
  return { open, random, secondsLeft: () => left };
}

/** In how many tasks the test was seen to be flaky, and in how many a change was then called proven. */
export async function simulate({ machine: name, rate, tasks, isFixed }) {
  const random = seeded(Math.round(rate * 1000) + name.length * 7919);
  const counts = { measured: 0, proven: 0 };
  for (let task = 0; task < tasks; task++) {
    const machine = MACHINES[name](rate, random);
    const flake = bestFlake(await search(CONDITIONS, samplerOn(machine, random, 405)));
    if (!flake) continue;
    counts.measured++;
    const red = { ...flake, tests: [{ id: 'test', failures: flake.failures }], seeds: [] };
    for (let change = 0; change < (isFixed ? 1 : CHANGES_IN_TASK); change++) {
      const sampler = samplerOn(machine, random, 945, (side) => isFixed && side === 'change');
      if ((await runAgainstControl(red, sampler)).status !== 'proven') continue;
      counts.proven++;
      break;
    }
  }
  return counts;
}
