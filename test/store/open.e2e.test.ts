import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { UsageError } from '../../src/lib/usage-error.ts';
import { lockDataDir, openStore } from '../../src/store/open.ts';
import { Queue } from '../../src/store/queue.ts';
import { createTask, emptyPlace, SERVER_URL } from './database.ts';

let place: Awaited<ReturnType<typeof emptyPlace>>;
beforeEach(async () => {
  place = await emptyPlace();
});
afterEach(() => place.remove());

async function withStore(use, options = {}) {
  const opened = await openStore({ ...place.options, ...options });
  try {
    return await use(opened);
  } finally {
    await opened[Symbol.asyncDispose]();
  }
}

test("survives a killed first start and a restart, and refuses a later release's database", async () => {
  await mkdir(join(place.options.dataDir, 'database.new'));
  await writeFile(join(place.options.dataDir, 'database.new', 'PG_VERSION'), '');
  const task = await withStore(({ store }) => createTask(store));
  await withStore(async ({ store }) => {
    expect(await store.tasks.get(task.id)).toMatchObject(task);
    await sql`insert into kysely_migration values ('999-later', '2999-01-01T00:00:00.000Z')`.execute(store.db);
  });
  await expect(openStore(place.options)).rejects.toThrow('later release');
});

test('a second process on one data folder is refused, until the first dies', async () => {
  const module = JSON.stringify(new URL('../../src/store/open.ts', import.meta.url));
  const script = `globalThis.lock = await (await import(${module})).lockDataDir(process.argv[1]);
    console.log('Locked');
    process.stdin.resume();`;
  const first = spawn(process.execPath, ['--input-type=module', '-e', script, place.options.dataDir]);
  try {
    await once(first.stdout, 'data');
    await expect(openStore(place.options)).rejects.toThrow('Another Redgreen process');
  } finally {
    first.kill('SIGKILL');
    await once(first, 'exit');
  }
  (await lockDataDir(place.options.dataDir))[Symbol.dispose]();
});

test('a data folder that cannot be made is named', async () => {
  const dataDir = join(place.options.dataDir, 'file');
  await writeFile(dataDir, '');
  await expect(openStore({ ...place.options, dataDir })).rejects.toThrow('Set AGENT_DATA_DIR');
});

test.each([
  ['with no server', (dir) => `postgres://me:canary@localhost/db?host=${dir}`],
  ['that is malformed', () => 'postgres://me:canary@localhost:port/db'],
])('an address %s is refused without its password', async (_, url) => {
  const opening = openStore({ ...place.options, databaseUrl: url(place.options.dataDir) });
  await expect(opening).rejects.toThrow(UsageError);
  await expect(opening).rejects.toThrow(/^DATABASE_URL(?!.*canary)/);
});

if (SERVER_URL) {
  test('several processes may start at once on an empty database', async () => {
    const start = async ({ store, connection }) => {
      await (await Queue.start(connection, place.options.onError)).stop();
      return store.tasks.open();
    };
    const starts = ['a', 'b', 'c', 'd'].map((name) => withStore(start, { dataDir: join(place.options.dataDir, name) }));
    expect(await Promise.all(starts)).toEqual([[], [], [], []]);
    expect(place.errors).toEqual([]);
  });

  test('a connection that is lost during a transaction fails that transaction, not the process', () =>
    withStore(async ({ store }) => {
      const cutOff = store.transaction(async ({ db, tasks }) => {
        const { rows } = await sql`select pg_backend_pid() as pid`.execute(db);
        await sql`select pg_terminate_backend(${rows[0].pid}, 10000)`.execute(store.db);
        await tasks.open();
      });
      await expect(cutOff).rejects.toThrow(/connection/i);
      expect(await store.tasks.open()).toEqual([]);
    }));
}
