import { sql } from 'kysely';
import { Baselines } from './baselines.ts';
import { type Connection, connectEmbedded, connectServer, lockDataDir } from './connect.ts';
import { RepositoryFacts } from './facts.ts';
import { Inbox } from './inbox.ts';
import { LearningSpend } from './learning-spend.ts';
import { Ledger } from './ledger.ts';
import { Lessons } from './lessons.ts';
import { migrate } from './migrate.ts';
import { Milestones } from './milestones.ts';
import { Occasions } from './occasions.ts';
import { OpenChecks } from './open-checks.ts';
import { Publications } from './publications.ts';
import { Repositories } from './repositories.ts';
import { Specialists } from './specialists.ts';
import type { Database } from './tables.ts';
import { Tasks } from './tasks.ts';
import { TextIndex } from './text-index.ts';
import { Trajectories } from './trajectories.ts';
import { Trials } from './trials.ts';
import { Value } from './value.ts';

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
  readonly lessons: Lessons;
  readonly occasions: Occasions;
  readonly specialists: Specialists;
  readonly trials: Trials;
  readonly learningSpend: LearningSpend;
  readonly facts: RepositoryFacts;
  readonly value: Value;
  readonly milestones: Milestones;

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
    this.lessons = new Lessons(db);
    this.occasions = new Occasions(db);
    this.specialists = new Specialists(db);
    this.trials = new Trials(db);
    this.learningSpend = new LearningSpend(db);
    this.facts = new RepositoryFacts(db);
    this.value = new Value(db);
    this.milestones = new Milestones(db);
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
