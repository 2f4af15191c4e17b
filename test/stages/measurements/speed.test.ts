import { describeSpeed } from '../../../src/messages/measurements/speed.ts';
import { compare } from '../../../src/stages/measurements/speed/compare.ts';
import { MACHINES, shareProven } from './busy-machine.ts';

test.each(Object.keys(MACHINES))('unchanged code is proven in under one task of 100: %s', async (machine) => {
  // Where the coin decides every pair, the rate is at its bound of 0.37%, which takes more tasks to tell from 1%.
  const tasks = machine === 'first or second' ? 1500 : 200;

  expect(await shareProven({ machine, gain: 1, attempts: 5, tasks })).toBeLessThan(0.01);
});

test.each([
  ['quiet', 1.2, 0.99],
  ['all at once', 1.5, 0.6],
  ['all at once', 2, 0.95],
])('on the machine "%s", one attempt proves a gain of %f', async (machine, gain, share) => {
  expect(await shareProven({ machine, gain, attempts: 1, tasks: 200 })).toBeGreaterThan(share);
});

test('a comparison that is stopped gives no verdict, however well it began', async () => {
  const stop = { cause: 'time' };
  const timeOnce = async (side, pair) => (pair === 14 ? stop : { base: 100, change: 1 }[side]);

  expect(await compare(timeOnce, Math.random)).toEqual({ stop });
});

test('the evidence gives the ratio, its spread, both times and the number of runs', async () => {
  const { timing } = await compare(async (side, pair) => (side === 'base' ? 1.4 : 0.093 + pair / 1000), Math.random);
  const red = { seconds: timing.baseSeconds, output: '', isSeeded: false };

  expect(describeSpeed({ benchmark: { run: 'node bench.js' }, red, green: { ...timing, gaps: [] } })).toMatchObject({
    title: '14× as fast, with the same output',
    red: '`node bench.js` takes 1.4 s.',
    green: 'It takes 100 ms, and prints the same. That is 14× as fast (the middle half of the pairs: 14× to 15×).',
    notes: [expect.stringContaining('15 pairs')],
    gaps: [expect.stringContaining('ignores `BENCHMARK_SEED`')],
  });
});
