import { nextPace } from '../../src/github/reconcile.ts';

test('new trouble brings the next round forward, and lasting trouble does not', () => {
  let pace = { restMs: 300_000, isCalm: true };
  const seconds = [true, false, false, false, true, true, true, false].map((isCalm) => {
    pace = nextPace(pace, isCalm);
    return pace.restMs / 1000;
  });
  expect(seconds).toEqual([300, 15, 30, 60, 120, 240, 300, 15]);
});
