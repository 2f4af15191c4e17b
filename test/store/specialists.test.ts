import { LearningBudget } from '../../src/features/learning/budget.ts';
import { updateStatuses } from '../../src/features/specialists/lifecycle.ts';
import { page, pastTask } from '../features/specialists/past.ts';
import { AWKWARD, createTask, useStore } from './database.ts';

const held = useStore();
const DAY_MS = 24 * 3_600_000;
const fail = (message) => {
  throw new Error(message);
};

/** A repository with one specialist. */
async function grow(status) {
  const { store } = held;
  const id = crypto.randomUUID();
  const read = async () => (await store.specialists.all(id, fail))[0];
  await store.specialists.add(id, 'billing', { page: page({ instructions: AWKWARD }), draftedFrom: [], heldOut: [] });
  await store.specialists.move(id, await read(), status, 'backtest');
  let pulls = 0;
  async function end(taskId, outcome) {
    const at = new Date(Date.now() + 1000 * ++pulls).toISOString();
    const { fate, ...task } = pastTask(pulls, '', { taskId, repositoryId: id, specialist: 'billing', startedAt: at });
    await store.trajectories.add(task);
    if (outcome) await store.trajectories.setFate(id, pulls, { ...fate, outcome, at });
  }
  const review = (days = 0) => updateStatuses(store, id, new Date(Date.now() + days * DAY_MS), fail).then(read);
  return { store, id, read, end, review };
}

test('a task keeps its first arm, and a purge leaves nothing', async () => {
  const { store, id, read } = await grow('trial');
  const task = { id: `${id}-1`, repositoryId: id };
  await store.trials.enter(task, 'billing', true);
  await store.trials.saveCase(id, 'billing', { taskId: '1', solvedWith: null, solvedWithout: true, isUsable: true });

  expect(await store.trials.enter(task, 'other', false)).toEqual({ name: 'billing', hadCandidate: true });
  expect((await read()).page.instructions).toBe(AWKWARD);
  expect(await store.specialists.all('another', fail)).toEqual([]);
  await store.repositories.purge(id);
  expect([
    await read(),
    await store.trials.unsettled(id, 'billing'),
    await store.trials.backtest(id, 'billing'),
  ]).toEqual([undefined, [], []]);
});

test('a job does not undo what a writer did meanwhile', async () => {
  const { store, id, read } = await grow('trial');
  const stale = await read();
  await store.specialists.overrule(id, 'billing', 'archived');
  await store.specialists.move(id, stale, 'active', 'trial');

  expect(await read()).toMatchObject({ status: 'archived', decidedBy: 'writer', page: stale.page });
});

test('a damaged record is skipped with a warning', async () => {
  const { store, id } = await grow('active');
  await store.db.updateTable('specialists').set({ record: '{' }).where('repository_id', '=', id).execute();
  const warnings = [];

  expect(await store.specialists.all(id, (message) => warnings.push(message))).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('specialist billing')]);
});

test('a trial waits for an open pull request until its time is up, then archives a harmful candidate', async () => {
  const { store, id, end, review } = await grow('trial');
  for (let task = 0; task < 14; task++) {
    const hadCandidate = task % 2 === 0;
    await store.trials.enter({ id: `${id}-${task}`, repositoryId: id }, 'billing', hadCandidate);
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
