import { BETTER, NO_BETTER, simulate } from '../../../bench/trial.ts';
import { ageOf, hasLastingDecline, rewardOf, settledInOrder } from '../../../src/features/specialists/lifecycle.ts';
import { judgeTrial } from '../../../src/features/specialists/trial.ts';

test.each(Object.keys(NO_BETTER))('a candidate that is no better seldom graduates: %s', (name) => {
  expect(simulate(NO_BETTER[name], 400).graduated).toBeLessThanOrEqual(0.05);
});

test('a candidate that lifts merges from 50% to 75% mostly graduates', () => {
  expect(simulate(BETTER, 400).graduated).toBeGreaterThanOrEqual(0.8);
});

test('three merges against three failures decide nothing yet, and a verdict stands whatever follows', () => {
  const run = (length, winner) =>
    Array.from({ length }, (_, task) => ({ hadCandidate: task % 2 === 0, isMerged: task % 2 === winner }));

  expect(judgeTrial(run(6, 0)).result).toBe('open');
  expect(judgeTrial([...run(12, 0), ...run(100, 1)]).result).toBe('graduated');
  expect(judgeTrial(run(12, 1)).result).toBe('archived');
  expect(judgeTrial(run(400, null))).toEqual({ result: 'inconclusive', tasks: 300 });
});

describe('the reward', () => {
  const day = (number) => new Date(Date.UTC(2026, 0, 1 + number));
  const open = { startedAt: day(0), hasEnded: true, pull: 1, fate: null };
  const ended = (outcome, at) => ({ ...open, fate: { outcome, at: day(at) } });

  test.each([
    ['merged', ended('merged', 2), 3, true],
    ['merged with edits', ended('edited', 2), 30, true],
    ['merged too late', ended('merged', 15), 30, false],
    ['closed', ended('closed', 2), 3, false],
    ['failed', { ...open, pull: null }, 0, false],
    ['open', open, 13, null],
    ['open for too long', open, 15, false],
    ['running', { ...open, hasEnded: false, pull: null }, 1, null],
    ['waiting for too long', { ...open, hasEnded: false, pull: null }, 15, false],
  ])('of a task that is %s', (_, course, today, reward) => {
    expect(rewardOf(course, day(today))).toBe(reward);
  });

  test('of a quick failure waits for the tasks before it', () => {
    const courses = [ended('merged', 1), open, { ...open, pull: null }];
    const rewards = (today) => settledInOrder(courses, day(today)).map(({ isMerged }) => isMerged);
    expect([rewards(2), rewards(15)]).toEqual([[true], [true, false, false]]);
  });
});

describe('a life', () => {
  const jobs = (length, fields) => Array(length).fill({ isMerged: true, minutes: 5, usd: 1, ...fields });

  test.each([
    ['new', jobs(9), false],
    ['mature', jobs(100), false],
    ['mature', [...jobs(40, { usd: null }), ...jobs(40)], false],
    ['mature', [...jobs(40, { isMerged: false }), ...jobs(40, { usd: 5 })], false],
    ['mature', [...jobs(60), ...jobs(25, { isMerged: false }), ...jobs(15)], false],
    ['declining', [...jobs(60), ...jobs(8, { isMerged: false })], false],
    ['declining', [...jobs(60), ...jobs(15, { minutes: 20 })], false],
    ['declining', [...jobs(60), ...jobs(20, { isMerged: false })], true],
    ['declining', [...jobs(60), ...jobs(30, { usd: 4 })], true],
  ])('is %s (%#)', (age, record, spent) => {
    expect([ageOf(record), hasLastingDecline(record)]).toEqual([age, spent]);
  });
});
