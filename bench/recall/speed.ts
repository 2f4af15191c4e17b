// `npm run bench -- recall-speed DIR`: the search for related tasks among 10,000 and 100,000, on the database in
// TEST_DATABASE_URL's server. The tasks are spliced from the real issues in DIR.

import { sql } from 'kysely';
import { findRelated } from '../../src/features/learning/related.ts';
import { vectorOf } from '../../src/features/learning/text-index.ts';
import { insertTrajectory } from '../../src/features/learning/trajectories.ts';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
import { removeDir, tempDir } from '../../test/support/shell.ts';
import { createDatabase } from '../../test/support/story/postgres.ts';
import { type Row, readRows } from '../locate/rows.ts';
import { asFinishedTask } from './past-task.ts';

const SIZES = [10_000, 100_000];
const MAX_RATIO = 3;
const MAX_MS = 100;
const QUERIES = 50;
const BATCH = 1000;
const BODY_CHARACTERS = 600;
const REPOSITORY = 'bench';

export async function run([dataDir]: string[]): Promise<boolean> {
  const server = process.env.TEST_DATABASE_URL;
  if (!dataDir || !server) throw new Error('Usage: TEST_DATABASE_URL=postgres://… npm run bench -- recall-speed DIR');
  const all = await readRows(dataDir, 'python');
  const isQuery = (_: Row, index: number): boolean => index % Math.floor(all.length / QUERIES) === 0;
  const [queries, rows] = [all.filter(isQuery), all.filter((row, index) => !isQuery(row, index))];

  await using resources = new AsyncDisposableStack();
  const database = resources.adopt(await createDatabase(server), (made) => made.drop());
  const options = { dataDir: resources.adopt(tempDir('redgreen-bench-'), removeDir), databaseUrl: database.url };
  const { store } = resources.use(await openStore({ ...options, onError: console.error }));

  const results = [];
  for (const [index, size] of SIZES.entries()) {
    for (let at = SIZES[index - 1] ?? 0; at < size; at += BATCH) await addBatch(store, rows, at);
    await sql`vacuum analyze`.execute(store.db);
    results.push({ tasks: size, ...(await time(store, queries)) });
  }
  console.log(
    `Milliseconds for one search (at most ${MAX_RATIO} times as long among ten times the tasks, and under ${MAX_MS})`,
  );
  console.table(results);
  const [few, many] = results.map(({ median }) => median) as [number, number];
  return many <= MAX_RATIO * few && many < MAX_MS;
}

/** Each has one issue's title and files, and a part of another's body. The index is filled in bulk, to save time. */
async function addBatch(store: Store, rows: readonly Row[], first: number): Promise<void> {
  await store.transaction(async ({ db }) => {
    const [terms, positions, weights]: [string[], number[], number[]] = [[], [], []];
    for (let number = first; number < first + BATCH; number++) {
      const round = Math.floor(number / rows.length);
      const [one, other] = [rows[number % rows.length], rows[(number + round) % rows.length]] as [Row, Row];
      const start = (number * 97) % Math.max(other.body.length - BODY_CHARACTERS, 1);
      const task = asFinishedTask({ ...one, body: other.body.slice(start, start + BODY_CHARACTERS) }, REPOSITORY);
      const position = (await insertTrajectory(db, task)) ?? 0;
      for (const [term, weight] of vectorOf(task)) {
        terms.push(term);
        positions.push(position);
        weights.push(weight);
      }
    }
    await sql`insert into postings select ${REPOSITORY}, *
      from unnest(${terms}::text[], ${positions}::integer[], ${weights}::real[])`.execute(db);
    await sql`insert into term_counts select ${REPOSITORY}, term, count(*)
      from unnest(${[...terms, ...Array(BATCH).fill('')]}::text[]) as term group by term
      on conflict (repository_id, term) do update set count = term_counts.count + excluded.count`.execute(db);
  });
}

async function time(store: Store, queries: readonly Row[]): Promise<Record<'median' | 'slowest' | 'found', number>> {
  const times: number[] = [];
  let found = 0;
  for (const { title, body } of [...queries, ...queries]) {
    const start = performance.now();
    const subject = { title, body, labels: [], paths: [] };
    found += (await findRelated({ store, repositoryId: REPOSITORY, before: null, warn: console.warn }, subject)).length;
    times.push(Number((performance.now() - start).toFixed(1)));
  }
  // The first round warms the process and the database's cache.
  const warm = times.slice(queries.length).sort((a, b) => a - b);
  return { median: warm[warm.length >> 1] ?? 0, slowest: warm.at(-1) ?? 0, found: found / times.length };
}
