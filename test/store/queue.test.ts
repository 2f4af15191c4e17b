import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { PgBoss } from 'pg-boss';
import { countWork, Queue } from '../../src/store/queue.ts';
import { SERVER_URL, useStore } from './database.ts';

const held = useStore();
const start = () => Queue.start(held.connection, held.place.options.onError);
let queue: Queue;

beforeEach(async () => {
  queue = await start();
});
afterEach(async () => {
  await queue.stop();
  await sql`delete from pgboss.job`.execute(held.store.db);
  expect(held.place.errors).toEqual([]);
});

async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition}`);
  }
}
const failLate = () => sleep(300).then(() => Promise.reject(new Error('Down')));
const drained = () => until(async () => (await queue.pending()) === 0);

/** Runs the jobs, of which those before the last stay busy until the last has started. Returns the order of starts. */
async function overtake(jobs, options) {
  const started = [];
  for (const job of jobs) await queue.send('threads', job);
  await queue.work('threads', options, async (key) => {
    started.push(key);
    await until(() => started.includes(jobs.at(-1).key));
    await sleep(200);
    started.push(`${key} done`);
  });
  await drained();
  return started;
}

test('a delivery and its job commit or roll back together', async () => {
  const receive = (id, after) =>
    held.store.transaction(async (store) => {
      await store.inbox.insertDeliveries([{ id, event: 'issues', payload: '{}' }]).execute();
      await queue.send('intake', { key: id }, store.db);
      await after();
    });
  await Promise.allSettled([receive('lost', failLate), receive('kept', () => {})]);
  expect([await held.store.inbox.delivery('lost'), await queue.pending()]).toEqual([null, 1]);

  const handled = [];
  await queue.work('intake', { concurrency: 1 }, async (id) => handled.push(await held.store.inbox.delivery(id)));
  await drained();
  expect(handled).toMatchObject([{ id: 'kept' }]);
});

test('a row and its job are stored together or not at all, and a row that exists gets no second job', async () => {
  const { inbox } = held.store;
  const send = (ids, job = {}) =>
    queue.sendWithRows(
      'intake',
      ids.map((key) => ({ key, accountId: '1', ...job })),
      inbox.insertDeliveries(ids.map((id) => ({ id, event: 'issues', payload: `"$1 '${id}"` }))),
    );
  await Promise.all([send(['x']), send(['y', 'x']), send(['x'])]);
  await expect(send(['z'], { at: new Date(-8e15) })).rejects.toThrow();

  const { rows } = await sql`select data ->> 'key' as key from pgboss.job order by 1`.execute(held.store.db);
  expect(rows).toEqual([{ key: 'x' }, { key: 'y' }]);
  expect([await inbox.delivery('y'), await inbox.delivery('z')]).toMatchObject([{ payload: `"$1 'y"` }, null]);
});

test("a rollback does not take the queue's own writes with it", async () => {
  const handled = [];
  await queue.send('intake', { key: 'a' });
  const rollback = Promise.withResolvers();
  await queue.work('intake', { concurrency: 1 }, async (key) => {
    handled.push(key);
    const isOpen = Promise.withResolvers();
    const doomed = held.store.transaction(() => {
      isOpen.resolve();
      return failLate();
    });
    doomed.catch(rollback.resolve);
    await isOpen.promise;
  });
  await rollback.promise;
  await drained();
  expect(handled).toEqual(['a']);
});

test('a job is stored exactly as pg-boss would store it', async () => {
  const at = new Date('2040-01-02T03:04:05.678Z');
  await queue.send('intake', { key: 'a "key"', lane: 'a, {lane}', accountId: '1', at });
  const boss = await new PgBoss({ ...held.connection.boss, schedule: false, supervise: false }).start();
  await boss.send('intake', { key: 'a "key"' }, { singletonKey: 'a, {lane}', group: { id: '1' }, startAfter: at });
  await boss.stop({ close: false });

  const { rows } = await sql`select to_jsonb(job) - 'id' - 'created_on' as job from pgboss.job`.execute(held.store.db);
  expect(rows).toEqual([rows[0], rows[0]]);
});

const embeddedTest = SERVER_URL ? test.skip : test;

embeddedTest("a webhook's statement goes ahead of those that wait, but never into a transaction", async () => {
  const { db, urgentDb } = held.connection;
  const order = [];
  const ask = (name, database) => sql`select 1`.execute(database).then(() => order.push(name));
  const asked = await db.transaction().execute(async (trx) => {
    const waiting = [ask('other', db), ask('urgent 1', urgentDb), ask('urgent 2', urgentDb)];
    await sleep(5);
    await ask('transaction', trx);
    return waiting;
  });
  await Promise.all(asked);
  expect(order).toEqual(['transaction', 'urgent 1', 'urgent 2', 'other']);
});

test("a failure in one of the queue's transactions does not reach the next query", async () => {
  const { db, boss } = held.connection;
  const results = await Promise.allSettled([
    boss.db.executeSql('begin; select 1 / 0; commit'),
    sql`select 1 / ${0}::integer as value`.execute(db),
    sql`select 1 / ${1}::integer as value`.execute(db),
  ]);
  const failure = { reason: { message: 'division by zero' } };
  expect(results).toMatchObject([failure, failure, { value: { rows: [{ value: 1 }] } }]);
});

test('jobs with one key run one at a time, and hold up no other', async () => {
  const order = await overtake([{ key: 'a' }, { key: 'a' }, { key: 'b' }], { concurrency: 3 });
  expect(order.filter((step) => step.startsWith('a'))).toEqual(['a', 'a done', 'a', 'a done']);
});

test('jobs in one lane run one at a time and in order, and each is known by its own key', async () => {
  await queue.send('threads', { key: 'a1', lane: 'a' });
  await queue.ensure('threads', 'a1');
  const order = await overtake([{ key: 'a2', lane: 'a' }, { key: 'b' }], { concurrency: 3 });
  expect(order.filter((step) => step.startsWith('a'))).toEqual(['a1', 'a1 done', 'a2', 'a2 done']);
});

test('accounts take turns, and a newcomer gets no head start on an old backlog', async () => {
  const send = async (...keys) => {
    for (const key of keys) await queue.send('threads', { key, accountId: key[0] });
  };
  const order = [];
  await send('a1', 'a2', 'a3', 'a4', 'a5', 'b1');
  await queue.work('threads', { concurrency: 1 }, async (key) => {
    order.push(key);
    if (key === 'a3') await send('c1', 'c2', 'c3');
  });
  await drained();
  expect(order).toEqual(['a1', 'b1', 'a2', 'a3', 'a4', 'c1', 'a5', 'c2', 'c3']);
});

test('jobs that are sent together take their turns as if they had come one by one', async () => {
  await queue.send('threads', { key: 'a1', accountId: 'a' });
  const jobs = ['a2', 'b1', 'a3', 'a4'].map((key) => ({ key, accountId: key[0] }));
  await queue.sendWithRows('threads', jobs, sql`select unnest(${jobs.map(({ key }) => key)}::text[]) as id`);
  const order = [];
  await queue.work('threads', { concurrency: 1 }, async (key) => order.push(key));
  await drained();
  expect(order).toEqual(['a1', 'b1', 'a2', 'a3', 'a4']);
});

test('ensure queues a job again once the earlier one has finished', async () => {
  const handled = [];
  await queue.work('learning', { concurrency: 1 }, async (key) => handled.push(key));
  for (const _ of ['first', 'second']) {
    await queue.ensure('learning', 'a');
    queue.nudge();
    await drained();
  }
  expect(handled).toEqual(['a', 'a']);
});

test('a lone account has every worker', async () => {
  const jobs = ['a1', 'a2', 'a3'].map((key) => ({ key, accountId: 'a' }));
  const order = await overtake(jobs, { concurrency: 3 });
  expect(order.slice(0, 3).sort()).toEqual(['a1', 'a2', 'a3']);
});

test('a job is tried again when its handler throws, and not before its time', async () => {
  const tries = [];
  await queue.send('threads', { key: 'later', at: new Date(Date.now() + 3_600_000) });
  await queue.send('threads', { key: 'now' });
  await queue.work('threads', { concurrency: 1 }, async (key) => {
    if (tries.push(key) === 1) throw new Error('Down');
  });
  await drained();
  expect(tries).toEqual(['now', 'now']);
});

test('a job is requeued after its worker died', async () => {
  await queue.send('threads', { key: 'orphan' });
  await queue.stop();
  // A server must go by the heartbeat. The embedded database has one process, so it need not wait for that.
  const lastSeen = SERVER_URL ? sql`now() - interval '1 minute'` : sql`now() + interval '1 hour'`;
  await sql`update pgboss.job set state = 'active', started_on = now(), heartbeat_on = ${lastSeen}`.execute(
    held.store.db,
  );

  const handled = [];
  queue = await start();
  if (!SERVER_URL) expect((await countWork(held.store.db)).queues).toMatchObject([{ due: 1, retrying: 0 }]);
  await queue.work('threads', { concurrency: 1 }, async (key) => handled.push(key));
  await drained();
  expect(handled).toEqual(['orphan']);
});
