import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { initialState, policyFor } from '../../src/core/pipeline/transitions.ts';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { openStore } from '../../src/store/open.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { createDatabase } from '../support/story/postgres.ts';

export const SERVER_URL = process.env.TEST_DATABASE_URL;
/** Text that `jsonb` and `text` columns reject or corrupt. */
export const AWKWARD = "nul \0, lone \ud83d, 表 😀, '); drop table tasks; --";

/** An empty data folder, with a database of its own on the server if there is one. */
export async function emptyPlace() {
  const dataDir = await mkdtemp(join(tmpdir(), 'redgreen-store-'));
  const database = SERVER_URL ? await createDatabase(SERVER_URL) : null;
  const errors = [];
  return {
    options: { dataDir, databaseUrl: database?.url ?? null, onError: (error) => errors.push(error) },
    errors,
    async remove() {
      await database?.drop();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

/** One open store for the tests of a file. */
export function useStore() {
  const held = {};
  beforeAll(async () => {
    held.place = await emptyPlace();
    if (!SERVER_URL) await copyBlankDatabase(join(held.place.options.dataDir, 'database'));
    Object.assign(held, await openStore(held.place.options));
  });
  afterAll(async () => {
    await held[Symbol.asyncDispose]?.();
    await held.place?.remove();
  });
  return held;
}

export async function createTask(store, overrides = {}) {
  const id = crypto.randomUUID();
  const settings = settingsSchema.parse({});
  const policy = policyFor(settings, {
    fromOutsider: false,
    planFirst: false,
    hasFallback: false,
    hasEscalation: false,
  });
  const task = {
    ...{ id, repositoryId: id, accountId: id, thread: id, origin: { note: AWKWARD }, settings },
    brief: {
      title: AWKWARD,
      body: '',
      labels: [],
      discussion: '',
      fromOutsider: false,
      remarks: [],
      ciLog: null,
      tried: null,
      parentKind: null,
    },
    state: initialState({ policy, kind: null, guidance: [AWKWARD], frozen: null }),
    ...overrides,
  };
  await store.tasks.create(task);
  return task;
}

export const withState = (task, changes) => ({ ...task, state: { ...task.state, ...changes } });
