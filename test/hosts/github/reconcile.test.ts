import { nextSchedule } from '../../../src/hosts/github/reconcile.ts';

test('a new problem brings the next round forward, and a lasting one does not', () => {
  let schedule = { delayMs: 300_000, problems: new Set() };
  const seconds = ['', 'a', 'b', 'bc', 'bc', 'b', '', '', 'd'].map((problems) => {
    schedule = nextSchedule(schedule, new Set(problems));
    return schedule.delayMs / 1000;
  });
  expect(seconds).toEqual([300, 15, 15, 30, 60, 120, 240, 300, 15]);
});
