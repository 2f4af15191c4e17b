// Opens a database from before ignored events were recorded and deleted lessons were marked.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { Lessons } from '../../src/features/learning/lessons/queries.ts';
import { copyDatabase } from '../../src/store/copy.ts';
import { openStore } from '../../src/store/open.ts';
import { deleteExpired } from '../../src/store/retention.ts';
import { removeDir, tempDir } from '../support/shell.ts';
import { useStore } from './database.ts';
import { unexpected } from './past.ts';

const SAMPLE = new URL('../samples/format-2/database.sql', import.meta.url);
/** Lesson 2 was deleted by a person, and lesson 3 went out of date. */
const MORE_ROWS = `
  insert into public.lessons (repository_id, id, is_rule, strength, terms, record, until)
    select repository_id, copy, is_rule, strength, terms, record, now() from public.lessons, unnest('{2,3}'::int[]) as copy;
  insert into public.actions (repository_id, via, type, data) values
    ('1006', 'dashboard', 'delete-lesson', '{"lesson":2,"before":"\\u0000","after":null}'),
    ('1007', 'github', 'delete-lesson', '{"lesson":3}')`;

const target = useStore();

test('lessons that were deleted before the upgrade stay deleted, and moving the database copies the events that have not expired', async () => {
  await using resources = new AsyncDisposableStack();
  const dataDir = resources.adopt(tempDir('redgreen-ignored-'), removeDir);
  const database = await PGlite.create(join(dataDir, 'database'));
  await database.exec(await readFile(SAMPLE, 'utf8'));
  await database.exec(MORE_ROWS);
  await database.close();
  const { store } = resources.use(await openStore({ dataDir, databaseUrl: null, onError: unexpected }));
  const event = {
    repositoryId: '1006',
    number: 2,
    sender: 'ada',
    reason: 'wrong-label',
    names: ['a', 'b'],
    at: new Date(),
  };
  await store.ignored.add(event);
  await store.ignored.add({ ...event, number: 3, at: new Date(Date.now() - 15 * 86_400_000) });
  await deleteExpired(store.db, { transcriptDays: 30, deliveryDays: 30 });

  await copyDatabase(store.db, target.store.db, { send: async () => {} });
  const lessons = new Lessons({ store: target.store, repositoryId: '1006', warn: unexpected });
  expect([await lessons.all(), await lessons.lastDeleted(9)]).toMatchObject([[{ id: 1 }], [{ id: 2 }]]);
  expect(await target.store.ignored.find({ repositoryIds: null }, { offset: 0, limit: 9 })).toMatchObject([event]);
});
