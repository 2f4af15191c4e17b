import { sql } from 'kysely';
import { Queue } from '../../src/store/queue.ts';
import { deleteExpired } from '../../src/store/retention.ts';
import { AWKWARD, createTask, useStore } from './database.ts';

const held = useStore();
const RETENTION = { transcriptDays: 30, deliveryDays: 14 };
const LONG_AGO = new Date('2020-01-01');

beforeAll(async () => {
  await (await Queue.start(held.connection, () => {})).stop();
});

test('a transcript is read in order and in pages, whatever its text', async () => {
  const { store } = held;
  const { id } = await createTask(store);
  const entries = ['a', AWKWARD, 'c'].map((message) => ({ type: 'fault', model: 'm', message }));
  await store.transcripts.add(
    id,
    entries.map((entry) => ({ stage: 'code', at: new Date(), entry })),
  );

  const page = await store.transcripts.of(id, { limit: 2 });
  const rest = await store.transcripts.of(id, { after: page[1].id });
  expect([...page, ...rest].map(({ entry }) => entry)).toEqual(entries);
});

test('only a task that ended long ago loses its transcript', async () => {
  const { store } = held;
  const taskWith = async (status, updatedAt) => {
    const { id } = await createTask(store);
    await store.db.updateTable('tasks').set({ status, updated_at: updatedAt }).where('id', '=', id).execute();
    const entries = Array(2001).fill({ stage: 'code', at: LONG_AGO, entry: { type: 'began' } });
    await store.transcripts.add(id, entries);
    return id;
  };
  const ids = [
    await taskWith('failed', LONG_AGO),
    await taskWith('waiting', LONG_AGO),
    await taskWith('failed', new Date()),
  ];

  await deleteExpired(store.db, RETENTION);
  const kept = await Promise.all(ids.map(async (id) => (await store.transcripts.of(id, { limit: 3000 })).length));
  expect(kept).toEqual([0, 2001, 2001]);
});

test('an old delivery stays only while a job waits to read it', async () => {
  const { db } = held.store;
  const row = (id, payload, received_at) => ({ id, event: 'issues', payload, received_at });
  const rows = [
    row('read', null, LONG_AGO),
    row('given-up', '{}', LONG_AGO),
    row('queued', '{}', LONG_AGO),
    row('new', null, new Date()),
  ];
  await db.insertInto('deliveries').values(rows).execute();
  await sql`insert into pgboss.job (name, data) values ('intake', '{"key": "queued"}')`.execute(db);

  await deleteExpired(db, RETENTION);
  expect(await db.selectFrom('deliveries').select('id').orderBy('id').execute()).toEqual([
    { id: 'new' },
    { id: 'queued' },
  ]);
});

test('the first pause and the first admin token are kept', async () => {
  const { controls } = held.store;
  for (const name of ['first', 'second']) {
    await controls.pause(name);
    await controls.offerAdminDigest(name);
  }
  expect([(await controls.paused()).by, await controls.adminDigest()]).toEqual(['first', 'first']);
  await controls.resume();
  await controls.forgetAdminDigest();
  expect([await controls.paused(), await controls.adminDigest()]).toEqual([null, null]);
});
