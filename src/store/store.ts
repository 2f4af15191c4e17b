import { Audit } from './audit.ts';
import { Baselines } from './baselines.ts';
import { Controls, Purges } from './controls.ts';
import { IgnoredEvents } from './ignored.ts';
import { Inbox } from './inbox.ts';
import { Ledger } from './ledger.ts';
import { OpenChecks, Publications } from './publications.ts';
import { ReadinessReports } from './readiness.ts';
import { Recipes } from './recipes.ts';
import { Repositories } from './repositories.ts';
import { Sessions } from './sessions.ts';
import type { Database } from './tables.ts';
import { Tasks } from './tasks.ts';
import { Transcripts } from './transcripts.ts';
import { Value } from './value.ts';

/** The queries on one database, or inside one transaction. Features keep their own queries, and run them on `db`. */
export class Store {
  readonly db: Database;
  readonly tasks: Tasks;
  readonly ledger: Ledger;
  readonly inbox: Inbox;
  readonly ignored: IgnoredEvents;
  readonly baselines: Baselines;
  readonly recipes: Recipes;
  readonly publications: Publications;
  readonly openChecks: OpenChecks;
  readonly repositories: Repositories;
  readonly value: Value;
  readonly transcripts: Transcripts;
  readonly controls: Controls;
  readonly purges: Purges;
  readonly readiness: ReadinessReports;
  readonly sessions: Sessions;
  readonly audit: Audit;

  constructor(db: Database) {
    this.db = db;
    this.tasks = new Tasks(db);
    this.ledger = new Ledger(db);
    this.inbox = new Inbox(db);
    this.ignored = new IgnoredEvents(db);
    this.baselines = new Baselines(db);
    this.recipes = new Recipes(db);
    this.publications = new Publications(db);
    this.openChecks = new OpenChecks(db);
    this.repositories = new Repositories(db);
    this.value = new Value(db);
    this.transcripts = new Transcripts(db);
    this.controls = new Controls(db);
    this.purges = new Purges(db);
    this.readiness = new ReadinessReports(db);
    this.sessions = new Sessions(db);
    this.audit = new Audit(db);
  }

  /** `work` must use only its own store. The embedded database has one connection, so any other query would hang. */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.db.isTransaction ? work(this) : this.db.transaction().execute((trx) => work(new Store(trx)));
  }
}
