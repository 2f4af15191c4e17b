import { sql } from 'kysely';
import { Baselines } from './baselines.ts';
import { type Connection, connectEmbedded, connectServer, lockDataDir } from './connect.ts';
import { Inbox } from './inbox.ts';
import { Ledger } from './ledger.ts';
import { migrate } from './migrate.ts';
import { OpenChecks } from './open-checks.ts';
import { Publications } from './publications.ts';
import { Repositories } from './repositories.ts';
import type { Database } from './tables.ts';
import { Tasks } from './tasks.ts';
import { TextIndex } from './text-index.ts';
import { Trajectories } from './trajectories.ts';

/** The embedded database has no autovacuum. */
const VACUUM_EVERY_MS = 3_600_000;

/** Every query, on one database or inside one transaction. */
export class Store {
  readonly db: Database;
  readonly tasks: Tasks;
  readonly ledger: Ledger;
  readonly inbox: Inbox;
  readonly baselines: Baselines;
  readonly publications: Publications;
  readonly openChecks: OpenChecks;
  readonly repositories: Repositories;
  readonly trajectories: Trajectories;
  readonly textIndex: TextIndex;

  constructor(db: Database) {
    this.db = db;
    this.tasks = new Tasks(db);
    this.ledger = new Ledger(db);
    this.inbox = new Inbox(db);
    this.baselines = new Baselines(db);
    this.publications = new Publications(db);
    this.openChecks = new OpenChecks(db);
    this.repositories = new Repositories(db);
    this.trajectories = new Trajectories(db);
    this.textIndex = new TextIndex(db);
  }

  /** Use only the store that is handed in: the embedded database has one connection, so any other query would hang. */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.db.isTransaction ? work(this) : this.db.transaction().execute((trx) => work(new Store(trx)));
  }
}

export interface OpenStore extends AsyncDisposable {
  readonly store: Store;
  readonly connection: Connection;
}

export interface StoreOptions {
  readonly dataDir: string;
  /** Null for the embedded database. */
  readonly databaseUrl: string | null;
  readonly onError: (error: Error) => void;
}

/** Locks the data folder, connects, and brings the schema up to date. */
export async function openStore({ dataDir, databaseUrl, onError }: StoreOptions): Promise<OpenStore> {
  await using resources = new AsyncDisposableStack();
  resources.use(await lockDataDir(dataDir));
  const connection = await (databaseUrl ? connectServer(databaseUrl, onError) : connectEmbedded(dataDir));
  resources.defer(() => connection.close());
  await migrate(connection.db);
  if (connection.isEmbedded) {
    resources.use(
      setInterval(() => sql`vacuum analyze`.execute(connection.db).catch(onError), VACUUM_EVERY_MS).unref(),
    );
  }
  const held = resources.move();
  return { store: new Store(connection.db), connection, [Symbol.asyncDispose]: () => held.disposeAsync() };
}
