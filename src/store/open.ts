import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import type { ConstructorOptions } from 'pg-boss';
import { UsageError } from '../lib/usage-error.ts';
import { EmbeddedSession } from './embedded-session.ts';
import { migrate } from './migrate.ts';
import { OutageAwareDialect } from './outage.ts';
import { Store } from './store.ts';
import type { Database, Tables } from './tables.ts';

/** The embedded database has no autovacuum, so it is vacuumed on a timer. */
const VACUUM_EVERY_MS = 3_600_000;
/** It has no checkpointer either, so its WAL would grow until it is closed. This is PostgreSQL's default interval. */
const CHECKPOINT_EVERY_MS = 300_000;
const CONNECT_TIMEOUT_MS = 10_000;

export interface Connection {
  readonly db: Database;
  /** The same database, for what a webhook's answer waits for. On the embedded one it goes ahead of other queries. */
  readonly urgentDb: Database;
  /** How pg-boss reaches the same database. */
  readonly boss: ConstructorOptions;
  /** When true, no other process can be using the database. */
  readonly isEmbedded: boolean;
  close(): Promise<void>;
}

export interface OpenStore extends AsyncDisposable {
  readonly store: Store;
  readonly connection: Connection;
}

/** Without a URL, the embedded database is used. A process that stores nothing on disk has no data folder. */
export type StoreOptions = { readonly onError: (error: Error) => void } & (
  | { readonly dataDir: string; readonly databaseUrl: string | null }
  | { readonly dataDir: null; readonly databaseUrl: string }
);

/** Locks the data folder, connects, and brings the schema up to date. */
export async function openStore(options: StoreOptions): Promise<OpenStore> {
  await using resources = new AsyncDisposableStack();
  if (options.dataDir !== null) resources.use(await lockDataDir(options.dataDir));
  const connection = await connect(options);
  resources.defer(() => connection.close());
  await migrate(connection.db);
  if (connection.isEmbedded) {
    const vacuum = (): Promise<unknown> => sql`vacuum analyze`.execute(connection.db).catch(options.onError);
    resources.use(setInterval(vacuum, VACUUM_EVERY_MS).unref());
    const checkpoint = (): Promise<unknown> => sql`checkpoint`.execute(connection.db).catch(options.onError);
    resources.use(setInterval(checkpoint, CHECKPOINT_EVERY_MS).unref());
  }
  const owned = resources.move();
  return { store: new Store(connection.db), connection, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

function connect({ dataDir, databaseUrl, onError }: StoreOptions): Promise<Connection> {
  if (dataDir === null) return connectServer(databaseUrl, onError);
  return databaseUrl ? connectServer(databaseUrl, onError) : connectEmbedded(dataDir);
}

export async function connectServer(url: string, onError: (error: Error) => void): Promise<Connection> {
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  pool.on('error', onError);
  // The pool listens only to idle connections. Listen to busy ones too, so a break fails the query without a crash.
  pool.on('connect', (client) => client.on('error', () => {}));
  try {
    await pool.query('select 1');
  } catch (error) {
    await pool.end();
    const cause = error instanceof Error ? error.message || ('code' in error ? error.code : error.name) : error;
    throw new UsageError(`DATABASE_URL could not be reached (${cause}). Start PostgreSQL, or fix the address.`);
  }
  const db = new Kysely<Tables>({ dialect: new OutageAwareDialect(pool) });
  const boss = { db: { executeSql: (text: string, values?: unknown[]) => pool.query(text, values) } };
  return { db, urgentDb: db, boss, isEmbedded: false, close: () => pool.end() };
}

export function embeddedDir(dataDir: string): string {
  return join(dataDir, 'database');
}

export async function connectEmbedded(dataDir: string): Promise<Connection> {
  const { openEmbedded } = await import('./embedded.ts');
  const session = await EmbeddedSession.start(await openEmbedded(embeddedDir(dataDir)));
  const database = (options: { isUrgent: boolean }): Database =>
    new Kysely<Tables>({ dialect: new PostgresDialect({ pool: session.asPool(options) }) });
  return {
    db: database({ isUrgent: false }),
    urgentDb: database({ isUrgent: true }),
    // A crash that loses pg-boss's own writes only makes a job run again. New jobs are written through `db`.
    boss: { db: { executeSql: (text, values) => session.runUnsynced(text, values) }, backend: 'pglite' },
    isEmbedded: true,
    close: () => session.close(),
  };
}

export async function prepareDataDir(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.W_OK);
  } catch {
    throw new UsageError(`The data folder ${dataDir} cannot be written. Set AGENT_DATA_DIR to one that can.`);
  }
}

/** Keeps out a second process, which would silently corrupt the folder. The lock ends when its process does. */
export async function lockDataDir(dataDir: string): Promise<Disposable> {
  await prepareDataDir(dataDir);
  const lock = new DatabaseSync(join(dataDir, 'lock'));
  try {
    lock.exec('begin exclusive');
  } catch {
    lock.close();
    throw new UsageError(
      `Another Redgreen process is using ${dataDir}. Stop it, or give this one its own AGENT_DATA_DIR.`,
    );
  }
  return { [Symbol.dispose]: () => lock.close() };
}
