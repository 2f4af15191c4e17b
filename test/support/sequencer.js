import Sequencer from '@jest/test-sequencer';

/** The files that take longest, slowest first. */
const SLOW = [
  /\/scenarios\/(drill|specialists|follow-ups)\.e2e\.test\.ts$/,
  /\.ci\.test\.ts$/,
  /\/test\/scenarios\//,
  /\.e2e\.test\.ts$/,
  /\/test\/(core\/runner|stages|cli)\//,
];

function rank({ path }) {
  const index = SLOW.findIndex((pattern) => pattern.test(path));
  return index < 0 ? SLOW.length : index;
}

/** Without times from an earlier run jest goes by size, and a short file of long journeys would run last, alone. */
export default class extends Sequencer {
  sort(tests) {
    const sorted = super.sort(tests);
    return sorted.every(({ duration }) => duration) ? sorted : sorted.toSorted((one, other) => rank(one) - rank(other));
  }
}
