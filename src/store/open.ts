import { sql } from 'kysely';
import { type Connection, connectEmbedded, connectServer, lockDataDir } from './connect.ts';
import { migrate } from './migrate.ts';
import { Store } from './store.ts';

/** The embedded database has no autovacuum. */
const VACUUM_EVERY_MS = 3_600_000;
/** Nor has it a checkpointer, and without checkpoints its WAL grows until it is closed. This is PostgreSQL's interval. */
const CHECKPOINT_EVERY_MS = 300_000;

export interface OpenStore extends AsyncDisposable {
  readonly store: Store;
  readonly connection: Connection;
}

/** With no URL it is the embedded database. A process that keeps nothing on disk has no data folder. */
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
  const held = resources.move();
  return { store: new Store(connection.db), connection, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

function connect({ dataDir, databaseUrl, onError }: StoreOptions): Promise<Connection> {
  if (dataDir === null) return connectServer(databaseUrl, onError);
  return databaseUrl ? connectServer(databaseUrl, onError) : connectEmbedded(dataDir);
}
