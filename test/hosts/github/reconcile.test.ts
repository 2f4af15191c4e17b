import { nextPace } from '../../../src/hosts/github/reconcile.ts';

test('new trouble brings the next round forward, and lasting trouble does not', () => {
  let pace = { restMs: 300_000, troubles: new Set() };
  const seconds = ['', 'a', 'b', 'bc', 'bc', 'b', '', '', 'd'].map((troubles) => {
    pace = nextPace(pace, new Set(troubles));
    return pace.restMs / 1000;
  });
  expect(seconds).toEqual([300, 15, 15, 30, 60, 120, 240, 300, 15]);
});
