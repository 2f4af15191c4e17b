import { settingsSchema } from '../../../src/core/task/settings.ts';
import { TooEarly } from '../../../src/hosts/github/api/lag.ts';
import { ensureDelivered } from '../../../src/hosts/github/ci/repair.ts';
import { reservePullSlot } from '../../../src/hosts/github/threads/steering.ts';
import { Links } from '../../../src/store/links.ts';
import { createTask, useStore, withState } from '../../store/database.ts';

// What several workers, or a worker and a webhook, can do to one repository at the same moment.

const held = useStore();
const candidate = {
  change: { tree: 't', title: '', summary: '', declaredTests: [], replies: [] },
  verdicts: {},
  evidence: null,
};

const STUCK = { status: 'waiting', stop: { cause: 'errored', stage: 'deliver', reason: '' } };

async function change(task, changes) {
  const { tasks } = held.store;
  const { lease } = await tasks.claim(task.id);
  return tasks.save(lease, { task: withState(task, changes), patches: [], events: [] });
}

/** Running tasks on issues 1, 2 and so on of a new repository. */
async function runningTasks(count, limit, state) {
  const [repositoryId, tasks] = [crypto.randomUUID(), []];
  const settings = settingsSchema.parse({ max_open_pull_requests: limit });
  const nothing = { pull: null, base: null, requester: null, label: null, isQuiet: false, waived: [] };
  for (let number = 1; number <= count; number++) {
    const origin = { installationId: 1, repositoryId: 1, number, issue: number, ...nothing };
    tasks.push(await createTask(held.store, { repositoryId, settings, origin }));
    await change(tasks.at(-1), { status: 'running', ...state });
  }
  return tasks;
}
const reserveSlots = (tasks) => Promise.all(tasks.map((task) => reservePullSlot(held.store, task)));

test('of tasks that deliver at once, only as many get a slot as there are', async () => {
  expect((await reserveSlots(await runningTasks(4, 2, { candidate }))).filter(Boolean)).toHaveLength(2);
});

test('a task with nothing to deliver yet takes no slot', async () => {
  expect(await reserveSlots(await runningTasks(2, 1))).toEqual([true, true]);
});

test('a slot counts once when its pull request opens, and is free when its task stops', async () => {
  const [first, second, third] = await runningTasks(3, 2, { candidate });
  await reserveSlots([first]);
  await new Links(held.store, first.repositoryId).addPull(9, 1);
  expect([await reserveSlots([second, second]), await reserveSlots([third])]).toEqual([[true, true], [false]]);

  await change(second, { status: 'cancelled' });
  expect(await reserveSlots([third])).toEqual([true]);
});

test('a task that waits with its commit made keeps its slot, since it delivers without asking again', async () => {
  const [first, second] = await runningTasks(2, 1, { candidate });
  await reserveSlots([first]);
  const commit = { sha: 's', tree: 't', parents: [], message: '', author: { name: '', email: '' }, time: 0 };
  await change(first, { ...STUCK, candidate, commit });
  expect(await reserveSlots([second])).toEqual([false]);
});

test('a CI result is deferred while the task that pushed it waits for a person', async () => {
  const [task] = await runningTasks(1, 1);
  await new Links(held.store, task.repositoryId).updateCommit('ours', { pushedBy: task.id });
  await held.store.tasks.markReported(task.id, await change(task, STUCK));
  await expect(ensureDelivered(held.store, task.repositoryId, 'ours')).rejects.toBeInstanceOf(TooEarly);
});

test('a CI result is deferred until the task that pushed it has reported', async () => {
  const [task] = await runningTasks(1, 1);
  const check = (sha) => ensureDelivered(held.store, task.repositoryId, sha);
  await new Links(held.store, task.repositoryId).updateCommit('ours', { pushedBy: task.id });
  await expect(check('theirs')).resolves.toBeUndefined();
  await expect(check('ours')).rejects.toBeInstanceOf(TooEarly);

  const revision = await change(task, { status: 'succeeded' });
  await expect(check('ours')).rejects.toBeInstanceOf(TooEarly);
  await held.store.tasks.markReported(task.id, revision);
  await expect(check('ours')).resolves.toBeUndefined();
});

test('a late `unlabeled` webhook does not remove a label that was added again', async () => {
  const links = new Links(held.store, crypto.randomUUID());
  await links.setTriggerLabel(1, 'agent:fix', '2026-01-01T00:00:10Z');
  await links.removeTriggerLabel(1, '2026-01-01T00:00:05Z');
  expect(await links.triggerLabel(1)).toMatchObject({ name: 'agent:fix' });
  await links.removeTriggerLabel(1, '2026-01-01T00:00:10Z');
  expect(await links.triggerLabel(1)).toBeUndefined();
});
