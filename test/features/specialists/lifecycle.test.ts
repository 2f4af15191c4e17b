import { BETTER, NO_BETTER, simulate } from '../../../bench/trial.ts';
import { LearningBudget } from '../../../src/features/learning/budget.ts';
import { insertTrajectory, savePrOutcome } from '../../../src/features/learning/trajectories.ts';
import {
  ageOf,
  hasLastingDecline,
  mergedInTime,
  settledInOrder,
  updateStatuses,
} from '../../../src/features/specialists/lifecycle.ts';
import {
  backtestCases,
  changeStatus,
  enrolInTrial,
  openTrialTasks,
  overrideStatus,
  saveBacktestCase,
  saveDraft,
  storedSpecialists,
} from '../../../src/features/specialists/queries.ts';
import { judgeTrial } from '../../../src/features/specialists/trial.ts';
import { AWKWARD, createTask, useStore } from '../../store/database.ts';
import { unexpected } from '../../store/past.ts';
import { page, pastTask } from './past.ts';

const held = useStore();
const DAY_MS = 24 * 3_600_000;

/** A repository with one specialist. */
async function grow(status) {
  const { store } = held;
  const id = crypto.randomUUID();
  const scope = { store, repositoryId: id, warn: unexpected };
  const read = async () => (await storedSpecialists(scope))[0];
  await saveDraft(scope, 'billing', { page: page({ instructions: AWKWARD }), draftedFrom: [], heldOut: [] });
  await changeStatus(scope, await read(), status, 'backtest');
  let pulls = 0;
  async function end(taskId, outcome) {
    const at = new Date(Date.now() + 1000 * ++pulls).toISOString();
    const { prOutcome, ...task } = pastTask(pulls, '', {
      taskId,
      repositoryId: id,
      specialist: 'billing',
      startedAt: at,
    });
    await insertTrajectory(store.db, task);
    if (outcome) await savePrOutcome(store.db, id, pulls, { ...prOutcome, outcome, at });
  }
  const review = (days = 0) => updateStatuses(scope, new Date(Date.now() + days * DAY_MS)).then(read);
  return { store, scope, id, read, end, review };
}

test('a task keeps its first trial group, and a purge leaves nothing', async () => {
  const { store, scope, id, read } = await grow('trial');
  const task = `${id}-1`;
  await enrolInTrial(scope, task, 'billing', true);
  await saveBacktestCase(scope, 'billing', { taskId: '1', solvedWith: null, solvedWithout: true, isUsable: true });

  expect(await enrolInTrial(scope, task, 'other', false)).toEqual({ name: 'billing', hadCandidate: true });
  expect((await read()).page.instructions).toBe(AWKWARD);
  expect(await storedSpecialists({ ...scope, repositoryId: 'another' })).toEqual([]);
  await store.repositories.purge(id);
  expect([await read(), await openTrialTasks(scope, 'billing'), await backtestCases(scope, 'billing')]).toEqual([
    undefined,
    [],
    [],
  ]);
});

test('a job does not undo what a maintainer did meanwhile', async () => {
  const { scope, read } = await grow('trial');
  const stale = await read();
  await overrideStatus(scope, 'billing', 'archived');
  await changeStatus(scope, stale, 'active', 'trial');

  expect(await read()).toMatchObject({ status: 'archived', decidedBy: 'writer', page: stale.page });
});

test('a damaged record is skipped with a warning', async () => {
  const { store, scope, id } = await grow('active');
  await store.db.updateTable('specialists').set({ record: '{' }).where('repository_id', '=', id).execute();
  const warnings = [];

  expect(await storedSpecialists({ ...scope, warn: (message) => warnings.push(message) })).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('specialist billing')]);
});

test('a trial waits for an open pull request until its time is up, then archives a harmful candidate', async () => {
  const { scope, id, end, review } = await grow('trial');
  for (let task = 0; task < 14; task++) {
    const hadCandidate = task % 2 === 0;
    await enrolInTrial(scope, `${id}-${task}`, 'billing', hadCandidate);
    await end(`${id}-${task}`, hadCandidate ? null : 'merged');
  }

  expect((await review(13)).status).toBe('trial');
  expect(await review(15)).toMatchObject({ status: 'archived', decidedBy: 'trial' });
});

test('a lasting decline archives a grown specialist', async () => {
  const { id, end, review } = await grow('active');
  for (let task = 0; task < 60; task++) await end(`${id}-${task}`, 'merged');
  expect((await review()).status).toBe('active');

  for (let task = 60; task < 80; task++) await end(`${id}-${task}`, 'closed');
  expect(await review()).toMatchObject({ status: 'archived', decidedBy: 'record' });
});

test("the learning budget bounds a model with no price, and so does the installation's day", async () => {
  const { store } = held;
  const task = await createTask(store);
  const usage = { inputTokens: 60_000, cachedTokens: 0, outputTokens: 0, usd: null };
  const models = { pick: () => ({ name: 'unpriced', complete: async () => ({ ok: true, usage }) }) };
  const budget = (learningUsd, tokens = null) =>
    new LearningBudget(task, { store, models, learningUsd, dailyLimits: { usd: null, tokens, minutes: null } });
  const isAnswered = async (paying) => (await paying.models.pick({}).complete({})).ok;

  expect(await isAnswered(budget(0))).toBe(false);
  const dollar = budget(1);
  expect([await isAnswered(dollar), await isAnswered(dollar), await isAnswered(dollar)]).toEqual([true, true, false]);
  expect(dollar.hasMissedCall).toBe(true);
  expect([await budget(9).isOpen(), await budget(9, 100_000).isOpen()]).toEqual([true, false]);
  expect((await store.ledger.bill(task.id)).lines).toMatchObject([{ stage: 'learn', tokens: 120_000 }]);
});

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

describe('the result', () => {
  const day = (number) => new Date(Date.UTC(2026, 0, 1 + number));
  const open = { startedAt: day(0), hasEnded: true, pull: 1, outcome: null, closedAt: null };
  const ended = (outcome, at) => ({ ...open, outcome, closedAt: day(at) });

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
  ])('of a task that is %s', (_, record, today, result) => {
    expect(mergedInTime(record, day(today))).toBe(result);
  });

  test('of a quick failure waits for the tasks before it', () => {
    const records = [ended('merged', 1), open, { ...open, pull: null }];
    const results = (today) => settledInOrder(records, day(today)).map(({ isMerged }) => isMerged);
    expect([results(2), results(15)]).toEqual([[true], [true, false, false]]);
  });
});

describe('a specialist', () => {
  const tasks = (length, fields) => Array(length).fill({ isMerged: true, minutes: 5, usd: 1, ...fields });

  test.each([
    ['new', tasks(9), false],
    ['mature', tasks(100), false],
    ['mature', [...tasks(40, { usd: null }), ...tasks(40)], false],
    ['mature', [...tasks(40, { isMerged: false }), ...tasks(40, { usd: 5 })], false],
    ['mature', [...tasks(60), ...tasks(25, { isMerged: false }), ...tasks(15)], false],
    ['declining', [...tasks(60), ...tasks(8, { isMerged: false })], false],
    ['declining', [...tasks(60), ...tasks(15, { minutes: 20 })], false],
    ['declining', [...tasks(60), ...tasks(20, { isMerged: false })], true],
    ['declining', [...tasks(60), ...tasks(30, { usd: 4 })], true],
  ])('is %s (%#)', (age, record, isLasting) => {
    expect([ageOf(record), hasLastingDecline(record)]).toEqual([age, isLasting]);
  });
});
