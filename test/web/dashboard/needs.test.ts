import { cancelIfIdle } from '../../../src/core/runner/cancellation.ts';
import { Links } from '../../../src/store/links.ts';
import { MAX_LISTED_PATCH_LENGTH, NEEDS_PER_PAGE } from '../../../src/web/dashboard/needs-you.ts';
import { candidate, HOSTILE, provenBy, SECRET, usePages } from './fixture.ts';

const fixture = usePages();
const waits = (stop, rest) => ({ status: 'waiting', stop, stops: 1, ...rest });
const asks = (question = 'Which?') => waits({ cause: 'question', question });

async function listed(client, path = '/dashboard') {
  const { markup } = await client.send(path);
  return [...markup.matchAll(/<h3><a [^>]*>([^<]*)/g)].map(([, title]) => title);
}

async function queue(repositoryId, thread, verb = 'fix') {
  const payload = { verb, number: 3, words: `${HOSTILE} ${SECRET}`, brief: { title: 'Not begun' } };
  await fixture.store.inbox.addRequest({ key: crypto.randomUUID(), repositoryId, thread, payload });
  return (await fixture.store.inbox.pendingRequests(thread))[0].id;
}

test("only what waits for a person is listed, and nothing of another's repository", async () => {
  const [own, other] = [await fixture.repository(), await fixture.repository()];
  await fixture.task(own, { title: 'Asks', state: asks(`${HOSTILE} ${SECRET}`) });
  await fixture.task(own, { title: 'Broke', state: waits({ cause: 'errored', stage: 'code', reason: 'No model.' }) });
  await fixture.task(own, { state: waits({ cause: 'crowded', limit: 5 }) });
  await fixture.task(own, { state: waits({ cause: 'time', until: '2040-01-01T00:00:00Z', reason: '' }) });
  await fixture.task(own, { state: asks(), origin: null });
  await queue(own, (await fixture.task(own, { state: asks() })).thread);
  await queue(own, 'a readiness check', 'doctor');
  const hidden = await fixture.task(other, { state: asks() });
  const request = await queue(other, 'elsewhere');
  const maintainer = await fixture.maintainerOf(own);

  expect(await listed(maintainer)).toEqual(['Asks', 'Broke']);
  const { text, markup } = await maintainer.send('/dashboard');
  expect(text).toContain('Queued 1 ');
  expect(markup).not.toMatch(new RegExp(`<script>alert|${SECRET}`));
  expect((await maintainer.press(`${hidden.path}/approve`, { stops: 1 })).status).toBe(404);
  expect((await maintainer.press(`/dashboard/requests/${request}/stop`)).text).toContain('no longer waits');
  expect(await fixture.store.inbox.pendingRequests('elsewhere')).toHaveLength(1);
});

test('the list comes in pages, and a long diff is approved only on its own page', async () => {
  const repository = await fixture.repository();
  const change = candidate({ status: 'not-needed' });
  const push = await fixture.task(repository, { state: waits({ cause: 'push-approval' }, { candidate: change }) });
  await fixture.note(push, 'code', {
    type: 'diff',
    tree: change.change.tree,
    patch: 'x'.repeat(MAX_LISTED_PATCH_LENGTH + 1),
  });
  for (let n = 1; n <= NEEDS_PER_PAGE; n++) await fixture.task(repository, { title: `Asks ${n}`, state: asks() });
  const maintainer = await fixture.maintainerOf(repository);

  const { text } = await maintainer.send('/dashboard');
  expect(text).toMatch(/See all that waits.*Read the long diff/);
  expect(text).not.toContain('Approve push');
  expect((await maintainer.send(push.path)).text).toContain('Approve push');
  expect(await listed(maintainer, '/dashboard/needs-you?page=2')).toEqual([`Asks ${NEEDS_PER_PAGE}`]);
});

test('an unproven change is listed only while the head is the one that was judged', async () => {
  const repository = await fixture.repository();
  const links = new Links(fixture.store, repository);
  const verdict = {
    status: 'passed',
    tree: 'c'.repeat(40),
    summary: '',
    note: '',
    blocking: [],
    findings: [],
    unseen: [],
  };
  const unproven = {
    ...candidate({ status: 'unproven', reason: 'No test.' }),
    verdicts: { verify: verdict, tester: verdict },
  };
  const delivery = { branch: 'b', head: 'a'.repeat(40), pull: { number: 2 } };
  const state = { status: 'succeeded', kind: 'fix', candidate: unproven, delivery };
  await fixture.task(repository, { title: 'Unproven', thread: `${repository}#1`, state });
  await links.addPull(2, 1);
  const maintainer = await fixture.maintainerOf(repository);

  await links.setPullHead(2, delivery.head);
  expect(await listed(maintainer)).toEqual(['Unproven']);
  await links.setPullHead(2, 'e'.repeat(40));
  expect(await listed(maintainer)).toEqual([]);
});

test('a page stops polling once its retry has started nothing', async () => {
  const repository = await fixture.repository();
  const task = await fixture.task(repository, { state: { status: 'cancelled', stop: { cause: 'stopped' } } });
  const request = await queue(repository, task.thread, 'retry');
  const { location } = await fixture.operator.press(`${task.path}/retry`, { stops: 0 });
  expect((await fixture.operator.send(location)).markup).toContain('data-live');

  await fixture.store.inbox.finishRequest(request);
  const { text, markup } = await fixture.operator.send(location);
  expect(text).toContain('Nothing was started.');
  expect(markup).not.toContain('data-live');
});

test('a cancellation is left to the worker that holds the task, and otherwise takes effect at once', async () => {
  const { store } = fixture;
  const { id } = await fixture.task(await fixture.repository(), { state: { status: 'running' } });
  const { lease } = await store.tasks.claim(id);
  await store.tasks.requestCancellation(id, { cause: 'stopped' });
  await cancelIfIdle(store, id);
  expect((await store.tasks.get(id)).state.status).toBe('running');

  await store.tasks.release(lease);
  await cancelIfIdle(store, id);
  expect(await store.tasks.get(id)).toMatchObject({ state: { status: 'cancelled' }, isReported: false });
});

test('a task that failed lists its attempts, and offers its failing test', async () => {
  const [commit, resetTree] = ['a'.repeat(40), 'd'.repeat(40)];
  const failure = {
    type: 'assertion',
    summary: `sum_of *all* is 3 ${SECRET}`,
    detail: '',
    fingerprint: '',
    frozenPassed: false,
  };
  const attempt = { round: 1, start: commit, cause: { type: 'failure', failure }, escalated: false, ruling: null };
  const state = {
    ...{ status: 'failed', stop: { cause: 'attempts' }, done: { reproduce: { skipped: null } }, resetTree },
    pins: { base: commit, start: commit, trusted: commit, startTree: commit },
    frozen: provenBy('adds').frozen,
    attempts: ['Start at 0', HOSTILE].map((title) => ({
      ...attempt,
      candidate: candidate(provenBy('adds'), title),
      reflection: 'Off by one',
    })),
  };
  const task = await fixture.task(await fixture.repository(), { state });
  await fixture.note(task, 'reproduce', { type: 'diff', tree: resetTree, patch: '@@ -0,0 +1 @@\n+expect_three\n' });

  const { text, markup } = await fixture.operator.send(task.path);
  expect(text).toContain('What was tried Start at 0 sum_of *all* is 3 [redacted] Likely cause: Off by one');
  expect(text).toMatch(/The failing test .*expect_three/);
  expect(markup).not.toContain('<script>alert');
});
