import { setImmediate as turn } from 'node:timers/promises';
import { Kysely, sql } from 'kysely';
import pg from 'pg';
import { inBatches } from '../../src/store/batches.ts';
import { DatabaseLost, OutageAwareDialect } from '../../src/store/outage.ts';
import { AWKWARD, createTask, useStore, withState } from './database.ts';

const held = useStore();
const save = (lease, task, more = {}) =>
  held.store.transaction(({ tasks }) => tasks.save(lease, { task, patches: [], events: [], ...more }));

describe('tasks', () => {
  test('come back as they were saved, whatever their text', async () => {
    const task = await createTask(held.store);
    expect(await held.store.tasks.get(task.id)).toEqual({
      ...task,
      revision: 1,
      createdAt: expect.anything(),
      savedAt: expect.anything(),
      isReported: false,
      cancellation: null,
    });
  });

  test('are found by their own thread only, also when several threads are asked about at once', async () => {
    const { thread } = await createTask(held.store);
    const found = await Promise.all(['other', thread, 'another'].map((each) => held.store.tasks.existIn(each)));
    expect(found).toEqual([false, true, false]);
  });

  test('a later claim fences off the earlier lease', async () => {
    const { tasks, db } = held.store;
    const task = await createTask(held.store);
    const [old, present] = [(await tasks.claim(task.id)).lease, (await tasks.claim(task.id)).lease];
    const more = {
      patches: [{ tree: 't', against: 'c', patch: Buffer.from('x') }],
      events: [{ stage: null, type: 'start', data: AWKWARD }],
    };
    const events = () => db.selectFrom('events').select('data').where('task_id', '=', task.id).execute();

    expect(await save(old, withState(task, { status: 'failed' }), more)).toBeNull();
    expect([await tasks.poll(old), await tasks.patches(task.id), await events()]).toEqual([null, [], []]);
    await tasks.release(old);
    expect(await save(present, withState(task, { status: 'running' }), more)).toBe(2);
    expect(await events()).toEqual([{ data: JSON.stringify(AWKWARD) }]);
  });

  test('a save that is repeated, since its reply was lost, stores nothing twice', async () => {
    const { tasks, db } = held.store;
    const task = await createTask(held.store);
    const { lease } = await tasks.claim(task.id);
    const more = { follows: 1, events: [{ stage: null, type: 'start', data: null }] };
    expect([await save(lease, task, more), await save(lease, task, more)]).toEqual([2, 2]);
    expect(await db.selectFrom('events').select('id').where('task_id', '=', task.id).execute()).toHaveLength(1);
  });

  test('of several claims at once, one may save', async () => {
    const task = await createTask(held.store);
    const claims = await Promise.all([1, 2, 3, 4].map(() => held.store.tasks.claim(task.id)));
    expect((await Promise.all(claims.map(({ lease }) => save(lease, task)))).filter(Boolean)).toEqual([2]);
  });

  test('leases that were never released count as crashes, until a save', async () => {
    const { tasks } = held.store;
    const task = await createTask(held.store);
    const claims = [await tasks.claim(task.id), await tasks.claim(task.id), await tasks.claim(task.id)];
    expect(claims.map(({ crashes }) => crashes)).toEqual([0, 1, 2]);
    await save(claims[2].lease, task);
    await tasks.release(claims[2].lease);
    expect((await tasks.claim(task.id)).crashes).toBe(0);
  });

  test('a patch keeps every byte, and may be saved twice', async () => {
    const task = await createTask(held.store);
    const { lease } = await held.store.tasks.claim(task.id);
    const bytes = Array.from({ length: 256 }, (_, byte) => byte);
    const patches = [bytes, []].map((patch, i) => ({ tree: `${i}`, against: 'c', patch: Buffer.from(patch) }));
    await save(lease, task, { patches });
    await save(lease, task, { patches });
    const saved = await held.store.tasks.patches(task.id);
    expect(Object.fromEntries(saved.map(({ tree, patch }) => [tree, [...patch]]))).toEqual({ 0: bytes, 1: [] });
  });

  test('a cancellation outlasts saves until the task ends', async () => {
    const { tasks } = held.store;
    const task = await createTask(held.store);
    const { lease } = await tasks.claim(task.id);
    expect(await tasks.requestCancellation(task.id, { cause: 'stopped' })).toBe(true);
    await save(lease, task);
    expect(await tasks.poll(lease)).toEqual({ cancellation: { cause: 'stopped' } });
    await save(lease, withState(task, { status: 'cancelled' }));
    expect(await tasks.requestCancellation(task.id, { cause: 'closed' })).toBe(false);
    expect(await tasks.poll(lease)).toEqual({ cancellation: null });
  });

  test('are found by thread and by scope, and are unreported after each save', async () => {
    const { tasks } = held.store;
    const ended = await createTask(held.store);
    const open = await createTask(held.store, { thread: ended.thread, repositoryId: ended.repositoryId });
    await tasks.markReported(ended.id, 1);
    expect((await tasks.get(ended.id)).isReported).toBe(true);
    await save((await tasks.claim(ended.id)).lease, withState(ended, { status: 'failed' }));
    expect(await tasks.inThread(ended.thread)).toMatchObject([{ id: open.id }, { id: ended.id, isReported: false }]);
    expect(await tasks.open({ repositoryId: ended.repositoryId })).toMatchObject([{ id: open.id }]);
    expect(await tasks.open({ accountId: ended.accountId })).toEqual([]);
  });
});

describe('the inbox', () => {
  test('takes a delivery once, even after it was handled', async () => {
    const { inbox } = held.store;
    const delivery = { id: 'd', event: 'issues', payload: JSON.stringify(AWKWARD) };
    const added = await Promise.all([1, 2, 3].map(() => inbox.insertDeliveries([delivery, delivery]).execute()));
    expect(added.flat()).toEqual([{ id: 'd' }]);
    expect(await inbox.delivery('d')).toEqual({ ...delivery, receivedAt: expect.anything() });
    await inbox.finishDelivery('d');
    expect([await inbox.delivery('d'), await inbox.insertDeliveries([delivery]).execute()]).toEqual([null, []]);
  });

  test('keeps requests in order, drops a repeat, and finishes each once', async () => {
    const { inbox } = held.store;
    const add = (key) => inbox.addRequest({ key, repositoryId: '1', thread: 't', payload: [key, AWKWARD] });
    expect([await add('b'), await add('a'), await add('b')]).toEqual([true, true, false]);
    const [{ id }] = await inbox.pendingRequests('t');
    expect([await inbox.finishRequest(id), await inbox.finishRequest(id)]).toEqual([true, false]);
    expect(await inbox.pendingRequests('t')).toMatchObject([{ payload: ['a', AWKWARD] }]);
  });

  test("a thread's lock lets one of several transactions start a task", async () => {
    const start = async (store) => {
      await store.inbox.lockThread('contested');
      if ((await store.tasks.inThread('contested')).length === 0) await createTask(store, { thread: 'contested' });
    };
    await Promise.all([1, 2, 3, 4].map(() => held.store.transaction(start)));
    expect(await held.store.tasks.inThread('contested')).toHaveLength(1);
  });
});

describe('the ledger', () => {
  const usage = (usd) => ({ inputTokens: 100, cachedTokens: 40, outputTokens: 10, usd });

  test('bills by stage and model; an unknown price is null, never 0', async () => {
    const { ledger } = held.store;
    const task = await createTask(held.store);
    await ledger.chargeCall(task, 'triage', 'priced', usage(0.25));
    await ledger.chargeCall(task, 'triage', 'priced', usage(0.5));
    await ledger.chargeTime(task, 90_000.4);
    expect(await ledger.bill(task.id)).toMatchObject({
      usd: 0.75,
      tokens: 220,
      cachedTokens: 80,
      calls: 2,
      minutes: 1.5,
    });

    await ledger.chargeCall(task, 'code', 'local', usage(null));
    const lines = [
      { stage: 'triage', usd: 0.75 },
      { stage: 'code', model: 'local', usd: null, tokens: 110 },
    ];
    expect(await ledger.bill(task.id)).toMatchObject({ usd: null, lines });
    // Against the limit, each call's 40 cached tokens count as 4.
    expect((await ledger.used(task)).task).toEqual({ usd: 0.75, tokens: 222, minutes: 1.5 });
  });

  test("counts a task's round, a repository's month and an account's day", async () => {
    const { ledger, db } = held.store;
    const task = await createTask(held.store);
    const neighbour = await createTask(held.store, { accountId: task.accountId });
    await ledger.chargeCall(task, 'code', 'm', usage(8));
    await db
      .updateTable('charges')
      .set({ at: sql`now() - interval '32 days'` })
      .where('task_id', '=', task.id)
      .execute();
    await ledger.chargeCall(task, 'code', 'm', usage(1));
    await ledger.chargeCall(withState(task, { round: 2 }), 'code', 'm', usage(2));
    await ledger.chargeCall(neighbour, 'code', 'm', usage(4));
    expect(await ledger.used(withState(task, { round: 2 }))).toMatchObject({
      task: { usd: 2 },
      repository: { usd: 3 },
      installation: { usd: 7 },
    });
  });
});

test("a repository's newest baselines are kept, for it alone", async () => {
  const { baselines } = held.store;
  const run = { command: 'npm test', level: 'test', exitCode: 0, failureType: null, incomplete: null, output: AWKWARD };
  const baseline = { ...run, tests: [], loadFailures: [], rewrites: [], seconds: 1.5 };
  await baselines.set('quiet', 'old', baseline);
  for (let i = 0; i < 25; i++) await baselines.set('busy', `${i}`, baseline);
  expect([await baselines.get('busy', '24'), await baselines.get('quiet', 'old')]).toEqual([baseline, baseline]);
  expect([await baselines.get('busy', '0'), await baselines.get('quiet', '24')]).toEqual([null, null]);
});

const refusal = (code) => Object.assign(new pg.DatabaseError('No.', 0, 'error'), { code });
const failingQuery = (error) => async () => ({ query: () => Promise.reject(error), release() {} });
const ask = (connect) => sql`select 1`.execute(new Kysely({ dialect: new OutageAwareDialect({ connect }) }));

test.each([
  ['no connection', () => Promise.reject(new Error('connect ECONNREFUSED'))],
  ['a broken connection', failingQuery(new Error('Connection terminated unexpectedly'))],
  ['a shutdown', failingQuery(refusal('57P01'))],
  ['a full disk', failingQuery(refusal('53100'))],
])('%s is an outage', (_, connect) => expect(ask(connect)).rejects.toBeInstanceOf(DatabaseLost));

test('a query error is not an outage', () =>
  expect(ask(failingQuery(refusal('23505')))).rejects.toBeInstanceOf(pg.DatabaseError));

function heldWrites() {
  const writes = [];
  const add = inBatches((items) => {
    writes.push({ items: [...items], ...Promise.withResolvers() });
    return writes.at(-1).promise;
  });
  return { add, writes };
}

test('items that arrive during a write share the next, and each settles as its own write does', async () => {
  const { add, writes } = heldWrites();
  const first = add('a');
  await turn();
  const outcomes = Promise.allSettled([first, add('b'), add('c')]);
  writes[0].reject(new Error('Down'));
  await turn();
  writes[1].resolve();

  expect((await outcomes).map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
  expect(writes.map(({ items }) => items)).toEqual([['a'], ['b', 'c']]);
});

test('the next write is under way before the items of the last one settle', async () => {
  const order = [];
  const add = inBatches(async ([item]) => {
    await new Promise(process.nextTick);
    order.push(`write ${item}`);
    if (item === 'a') void add('b');
  });
  await add('a');
  expect(order).toEqual(['write a', 'write b']);
});

test('a write that hangs does not block the next one for ever', async () => {
  const add = inBatches(([item]) => (item === 'hangs' ? new Promise(() => {}) : Promise.resolve()));
  void add('hangs');
  await turn();
  await expect(add('next')).resolves.toBeUndefined();
});

test('a burst is written in order, in batches of a limited size', async () => {
  const batches = [];
  const add = inBatches(async (items) => void batches.push(items));
  const items = Array.from({ length: 70 }, (_, i) => i);
  await Promise.all(items.map(add));
  expect([batches.flat(), batches.map(({ length }) => length)]).toEqual([items, [32, 32, 6]]);
});

test('a recipe is replaced, a failed set-up expires, and a purge takes both from one repository', async () => {
  const { recipes, repositories, db } = held.store;
  for (const id of ['gone', 'kept']) {
    await recipes.set(id, 'test: old');
    await recipes.set(id, 'test: new');
    await recipes.addFailure(id, 'key', 'It needs a browser.');
  }
  const storedOf = (id) => Promise.all([recipes.get(id), recipes.failure(id, 'key')]);

  await repositories.purge('gone');
  expect(await storedOf('gone')).toEqual([null, null]);
  expect(await storedOf('kept')).toEqual(['test: new', 'It needs a browser.']);

  await sql`update failed_setups set at = at - interval '8 days'`.execute(db);
  expect(await storedOf('kept')).toEqual(['test: new', null]);
});
