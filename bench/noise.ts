// How often luck is called proof: seeded simulations of flaky tests and of benchmarks, through the code that decides.
import { MACHINES as BUSY_MACHINES, shareProven } from '../test/stages/measurements/busy-machine.ts';
import { MACHINES as FLAKY_MACHINES, simulate } from '../test/stages/measurements/flaky-machine.ts';

const MAX_SHARE = 0.01;
const RATES = [0.01, 0.02, 0.05, 0.25, 0.75];
const GAINS = [1.2, 1.5, 2];

const percent = (share: number, digits = 0): string => `${(share * 100).toFixed(digits)}%`;

export async function run(): Promise<boolean> {
  const shares = [...(await flakyTests()), ...(await benchmarks())];
  return shares.every((share) => share < MAX_SHARE);
}

/** Prints a row for each machine, and returns the shares of unchanged tests that were called proven. */
async function flakyTests(): Promise<number[]> {
  console.log('Flaky tests: 400 unchanged tasks of eight attempts, and 20 tasks with a real fix, at each rate.');
  const shares = [];
  for (const machine of Object.keys(FLAKY_MACHINES)) {
    const [unchanged, fixed] = [{ measured: 0, proven: 0 }, [] as string[]];
    for (const rate of RATES) {
      const { measured, proven } = await simulate({ machine, rate, tasks: 400, isFixed: false });
      unchanged.measured += measured;
      unchanged.proven += proven;
      fixed.push(`${(await simulate({ machine, rate, tasks: 20, isFixed: true })).proven} at ${percent(rate)}`);
    }
    shares.push(unchanged.proven / unchanged.measured);
    console.log(
      `${machine}: unchanged, ${unchanged.proven} proven of ${unchanged.measured} seen to be flaky; fixed, ${fixed.join(', ')}`,
    );
  }
  return shares;
}

/** As `flakyTests`, for unchanged benchmarks. */
async function benchmarks(): Promise<number[]> {
  console.log('\nBenchmarks: 20,000 unchanged tasks of five attempts, and 5,000 single attempts at each gain.');
  const shares = [];
  for (const machine of Object.keys(BUSY_MACHINES)) {
    const unchanged = await shareProven({ machine, gain: 1, attempts: 5, tasks: 20_000 });
    const faster = [];
    for (const gain of GAINS) {
      faster.push(`${percent(await shareProven({ machine, gain, attempts: 1, tasks: 5000 }))} at ${gain}×`);
    }
    shares.push(unchanged);
    console.log(`${machine}: unchanged, ${percent(unchanged, 3)} proven; faster, ${faster.join(', ')}`);
  }
  return shares;
}
