import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Kysely, PGliteDialect } from 'kysely';
import pg from 'pg';
import { type ConstructorOptions, fromPglite } from 'pg-boss';
import { UsageError } from '../lib/usage-error.ts';
import { OutageAwareDialect } from './outage.ts';
import type { Database, Tables } from './tables.ts';

const CONNECT_TIMEOUT_MS = 10_000;

export interface Connection {
  readonly db: Database;
  /** How pg-boss reaches the same database. */
  readonly boss: ConstructorOptions;
  /** No other process can be using the database. */
  readonly isEmbedded: boolean;
  close(): Promise<void>;
}

export async function connectServer(url: string, onError: (error: Error) => void): Promise<Connection> {
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  pool.on('error', onError);
  // The pool listens only to idle connections. One that is lost while in use fails its query, and must not throw too.
  pool.on('connect', (client) => client.on('error', () => {}));
  try {
    await pool.query('select 1');
  } catch (error) {
    await pool.end();
    const cause = error instanceof Error ? error.message || ('code' in error ? error.code : error.name) : error;
    throw new UsageError(`DATABASE_URL does not lead to a database (${cause}). Start PostgreSQL, or mend the address.`);
  }
  const db = new Kysely<Tables>({ dialect: new OutageAwareDialect(pool) });
  const boss = { db: { executeSql: (text: string, values?: unknown[]) => pool.query(text, values) } };
  return { db, boss, isEmbedded: false, close: () => pool.end() };
}

export function embeddedDir(dataDir: string): string {
  return join(dataDir, 'database');
}

export async function connectEmbedded(dataDir: string): Promise<Connection> {
  const { openEmbedded } = await import('./embedded.ts');
  const pglite = await openEmbedded(embeddedDir(dataDir));
  const db = new Kysely<Tables>({ dialect: new PGliteDialect({ pglite }) });
  return { db, boss: { db: fromPglite(pglite), backend: 'pglite' }, isEmbedded: true, close: () => pglite.close() };
}

export async function prepareDataDir(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.W_OK);
  } catch {
    throw new UsageError(`The data folder ${dataDir} cannot be written. Set AGENT_DATA_DIR to one that can.`);
  }
}

/** Two processes on one folder would corrupt it silently. This lock dies with its process, so none is ever stale. */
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
