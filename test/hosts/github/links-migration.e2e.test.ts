// Opens the first release's database, whose `publications` table also held every link.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { copyDatabase } from '../../../src/store/copy.ts';
import { Links } from '../../../src/store/links.ts';
import { openStore } from '../../../src/store/open.ts';
import { deleteExpired } from '../../../src/store/retention.ts';
import { useStore } from '../../store/database.ts';

const SAMPLE = new URL('../../samples/format-1/database.sql', import.meta.url);
const REPOSITORY = '1006';
const TASK = 'e606953b-73a7-40d9-8715-af1e4e80e2a7';
const SHA = '1f71e85c38687cabc4a41974b0a449b0182a06d7';
const TIME = '2026-12-25T20:50:00.123Z';
/** The kinds of row that the sample lacks, as that release wrote them. */
const MORE_ROWS = `insert into public.publications values
  ('1006', 'pull:5', '4', 'open'), ('1006', 'signed:abc', 'def', null), ('1006', 'place:deleted-task', null, null),
  ('1006', 'labelled:4', 'agent:fix', '${TIME}'), ('1006', 'labelled:6', null, null),
  ('1006', 'comment:unanswered', null, '${TIME}')`;

const target = useStore();
const resources = new AsyncDisposableStack();
let store = null;

beforeAll(async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'redgreen-links-'));
  resources.defer(() => rm(dataDir, { recursive: true }));
  const database = await PGlite.create(join(dataDir, 'database'));
  await database.exec(await readFile(SAMPLE, 'utf8'));
  await database.exec(MORE_ROWS);
  await database.close();
  ({ store } = resources.use(await openStore({ dataDir, databaseUrl: null, onError: () => {} })));
});
afterAll(() => resources.disposeAsync());

async function expectEveryLink({ db, inbox, publications }) {
  const links = new Links({ db }, REPOSITORY);
  expect([await links.threadOf(3), await links.openPulls()]).toEqual(['1006#2', [{ pull: 5, issue: 4 }]]);
  expect(await links.commit(SHA)).toEqual({ pull: 3, pushedBy: TASK, signedSha: null });
  expect((await links.commit('abc')).signedSha).toBe('def');
  expect((await links.triggerLabel(4)).addedAt.toISOString()).toBe(TIME);
  expect([await links.triggerLabel(6), await links.hasPullSlot(TASK)]).toEqual([undefined, true]);
  expect(await inbox.deliveriesCheckedUntil()).toBe('2026-12-25T20:50:07.528Z');

  const posted = { remoteId: '1024', contentHash: expect.stringMatching(/^65fef68c/), reservedUntil: null };
  expect(await publications.get(REPOSITORY, `comment:status:${TASK}`)).toEqual(posted);
  const reserved = await publications.get(REPOSITORY, 'comment:unanswered');
  expect([reserved.contentHash, reserved.reservedUntil.toISOString()]).toEqual([null, TIME]);
  expect(await publications.get(REPOSITORY, 'pull:3')).toBeNull();
}

test('every kind of record moves to its own table, and does not expire', async () => {
  await deleteExpired(store.db, { transcriptDays: 0, deliveryDays: 0 });
  await expectEveryLink(store);
});

test('moving the database copies them, and purging the repository deletes them', async () => {
  await copyDatabase(store.db, target.store.db, { send: async () => {} });
  await expectEveryLink(target.store);

  await target.store.repositories.purge(REPOSITORY);
  for (const table of ['publications', 'own_pulls', 'commits', 'trigger_labels', 'pull_slots'])
    expect(await target.store.db.selectFrom(table).selectAll().execute()).toEqual([]);
});
