// What several workers, or a worker and a webhook, can do to one repository at the same moment.
import { settingsSchema } from '../../../src/core/task/settings.ts';
import { reservePullSlot } from '../../../src/hosts/github/threads/steering.ts';
import { ensureDelivered, notePush, TooEarly } from '../../../src/hosts/github/webhooks/ci-events.ts';
import { Links } from '../../../src/store/links.ts';
import { createTask, useStore, withState } from '../../store/database.ts';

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
async function rivals(count, limit, state) {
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
const placesFor = (tasks) => Promise.all(tasks.map((task) => reservePullSlot(held.store, task)));

test('of tasks that deliver at once, only as many get a place as there are', async () => {
  expect((await placesFor(await rivals(4, 2, { candidate }))).filter(Boolean)).toHaveLength(2);
});

test('a task with nothing to deliver yet takes no place', async () => {
  expect(await placesFor(await rivals(2, 1))).toEqual([true, true]);
});

test('a place counts once when its pull request opens, and is free when its task stops', async () => {
  const [first, second, third] = await rivals(3, 2, { candidate });
  await placesFor([first]);
  await new Links(held.store, first.repositoryId).addPull(9, 1);
  expect([await placesFor([second, second]), await placesFor([third])]).toEqual([[true, true], [false]]);

  await change(second, { status: 'cancelled' });
  expect(await placesFor([third])).toEqual([true]);
});

test('a task that waits with its commit made keeps its place, since it delivers without asking again', async () => {
  const [first, second] = await rivals(2, 1, { candidate });
  await placesFor([first]);
  const commit = { sha: 's', tree: 't', parents: [], message: '', author: { name: '', email: '' }, time: 0 };
  await change(first, { ...STUCK, candidate, commit });
  expect(await placesFor([second])).toEqual([false]);
});

test('news of a commit is kept while the task that pushed it waits for a person', async () => {
  const [task] = await rivals(1, 1);
  await notePush(held.store, task, 'ours');
  await held.store.tasks.markReported(task.id, await change(task, STUCK));
  await expect(ensureDelivered(held.store, task.repositoryId, 'ours')).rejects.toBeInstanceOf(TooEarly);
});

test('news of a commit is too early until the task that pushed it has reported', async () => {
  const [task] = await rivals(1, 1);
  const hear = (sha) => ensureDelivered(held.store, task.repositoryId, sha);
  await notePush(held.store, task, 'ours');
  await expect(hear('theirs')).resolves.toBeUndefined();
  await expect(hear('ours')).rejects.toBeInstanceOf(TooEarly);

  const revision = await change(task, { status: 'succeeded' });
  await expect(hear('ours')).rejects.toBeInstanceOf(TooEarly);
  await held.store.tasks.markReported(task.id, revision);
  await expect(hear('ours')).resolves.toBeUndefined();
});
