import { existsSync } from 'node:fs';
import { serverVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { UsageError } from '../lib/usage-error.ts';
import { copyDatabase } from '../store/copy.ts';
import { embeddedDir, openStore } from '../store/open.ts';
import { Queue } from '../store/queue.ts';

/** The embedded database is left as it is, so a failed or unwanted move loses nothing. */
export async function moveDatabase(): Promise<number> {
  const { dataDir, databaseUrl } = readEnvironment(serverVariables(process.env, process.cwd()));
  const folder = embeddedDir(dataDir);
  if (!databaseUrl)
    throw new UsageError('DATABASE_URL is not set. Set it to the empty PostgreSQL database to move to.');
  if (!existsSync(folder))
    throw new UsageError(
      `There is no embedded database in ${dataDir}. Set AGENT_DATA_DIR to the server's data folder.`,
    );

  const onError = (error: Error): void => console.error(error.message);
  await using source = await openStore({ dataDir, databaseUrl: null, onError });
  await using target = await openStore({ dataDir: null, databaseUrl, onError });
  await using stopping = new AsyncDisposableStack();
  // Starting a queue brings its schema up to date.
  await (await Queue.start(source.connection, onError)).stop();
  const queue = stopping.adopt(await Queue.start(target.connection, onError), (it) => it.stop());

  const { tasks, rows, jobs } = await copyDatabase(source.store.db, target.store.db, queue);
  console.log(`Copied to PostgreSQL. Rows: ${rows}; tasks: ${tasks}; waiting jobs: ${jobs}.`);
  console.log(`Keep DATABASE_URL set from now on. Once Redgreen runs well on it, you can delete ${folder}.`);
  return 0;
}
