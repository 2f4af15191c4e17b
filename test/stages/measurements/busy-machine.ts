// Simulated timings for the comparison of a benchmark, from a seeded generator.
import { compare } from '../../../src/stages/measurements/speed/compare.ts';

// Looking up a global is slow under jest.
const { exp, floor, imul, PI, sin } = Math;

/** A linear congruential generator, of which the high bits are used. */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
}

/** Each returns a function from a run to the factor by which the machine slows it. */
const DISTURBANCES = {
  'heavy tails': (random) => () => random() ** -0.2,
  drift: (random) => {
    const rate = (random() - 0.5) * 0.1;
    return ({ index }) => exp(rate * index);
  },
  bursts: (random) => {
    let isLoaded = false;
    return () => {
      if (random() < 0.1) isLoaded = !isLoaded;
      return isLoaded ? 3 : 1;
    };
  },
  'periodic load': (random) => {
    const [period, phase] = [2 + floor(random() * 7), random() * 7];
    return ({ index }) => 1.25 + 0.25 * sin((2 * PI * index) / period + phase);
  },
  'first or second': (random) => {
    const slower = random() < 0.5 ? 0 : 1;
    return ({ index }) => (index % 2 === slower ? 1.3 : 1);
  },
  'a slower checkout':
    () =>
    ({ side }) =>
      side === 'base' ? 1.05 : 1,
};

export const MACHINES = {
  quiet: [],
  ...Object.fromEntries(Object.entries(DISTURBANCES).map(([name, disturbance]) => [name, [disturbance]])),
  'all at once': Object.values(DISTURBANCES),
};

/** The share of tasks in which any attempt is called faster. Every run also varies by up to 3% either way. */
export async function shareProven({ machine, gain, attempts, tasks }) {
  const random = seeded(20);
  let proven = 0;
  for (let task = 0; task < tasks; task++) {
    const factors = MACHINES[machine].map((disturbance) => disturbance(random));
    for (let attempt = 0; attempt < attempts; attempt++) {
      let index = 0;
      const timeOnce = async (side) => {
        const run = { side, index: index++ };
        const seconds = (side === 'base' ? gain : 1) * (0.97 + 0.06 * random());
        return factors.reduce((time, factor) => time * factor(run), seconds);
      };
      if ((await compare(timeOnce, random)).isFaster) {
        proven++;
        break;
      }
    }
  }
  return proven / tasks;
}
