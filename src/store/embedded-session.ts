import { Duplex } from 'node:stream';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';

/** Only these gain from being prepared, and a text with several statements cannot be. */
const ONE_PLANNED_STATEMENT = /^\s*(select|insert|update|delete|with)\b[^;]*$/i;
/** Each prepared statement holds memory, so any further one is planned every time. */
const MAX_PREPARED = 300;
/** A plan that suits a small table is slow on a large one, so all plans are made again after this many turns. */
const REPLAN_EVERY_TURNS = 250;

/**
 * The embedded database's only session. Its users take turns, each for one statement or one transaction. It goes through
 * `pg`, because PGlite's own client cannot prepare a statement, and planning one costs more than running it.
 */
export class EmbeddedSession {
  readonly #pglite: PGlite;
  readonly #client: pg.Client;
  /** The names of the prepared statements, by their text. */
  readonly #names = new Map<string, string>();
  readonly #waiting = { urgent: [] as (() => void)[], other: [] as (() => void)[] };
  #isTaken = false;
  #turns = 0;
  #syncsCommits = true;

  private constructor(pglite: PGlite) {
    this.#pglite = pglite;
    const stream = (): Duplex => socketTo(pglite);
    this.#client = new pg.Client({ user: 'postgres', database: 'postgres', ssl: false, stream });
  }

  static async start(pglite: PGlite): Promise<EmbeddedSession> {
    const session = new EmbeddedSession(pglite);
    await session.#client.connect();
    return session;
  }

  /** The session as Kysely takes it. A commit returns only once it is on disk. */
  asPool({ isUrgent }: { isUrgent: boolean }): PostgresPool {
    const query = this.#query.bind(this) as unknown as PostgresPoolClient['query'];
    const connect = async (): Promise<PostgresPoolClient> => {
      await this.#takeTurn({ isUrgent, syncsCommits: true });
      return { query, release: () => this.#passTurn() };
    };
    return { connect, end: () => this.close(), options: {} };
  }

  /** What this commits reaches the disk with the next synced commit, and is lost in a crash before that. */
  async runUnsynced(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    await this.#takeTurn({ isUrgent: false, syncsCommits: false });
    try {
      return await this.#query(text, values);
    } catch (error) {
      // The text may have begun a transaction, which must not reach the next user.
      await this.#client.query('rollback');
      throw error;
    } finally {
      this.#passTurn();
    }
  }

  /** Those who already wait get their turns first. Any later query fails. */
  async close(): Promise<void> {
    await this.#takeTurn({ isUrgent: false, syncsCommits: true });
    try {
      await this.#client.end();
      await this.#pglite.close();
    } finally {
      this.#passTurn();
    }
  }

  async #takeTurn({ isUrgent, syncsCommits }: { isUrgent: boolean; syncsCommits: boolean }): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#waiting[isUrgent ? 'urgent' : 'other'].push(resolve);
      if (!this.#isTaken) this.#passTurn();
    });
    try {
      if (++this.#turns % REPLAN_EVERY_TURNS === 0) await this.#client.query('discard plans');
      if (syncsCommits !== this.#syncsCommits) await this.#client.query(`set synchronous_commit = ${syncsCommits}`);
      this.#syncsCommits = syncsCommits;
    } catch (error) {
      this.#passTurn();
      throw error;
    }
  }

  /** PGlite never waits for I/O, so the event loop must turn here, or no webhook is read until a series of queries ends. */
  #passTurn(): void {
    this.#isTaken = true;
    void nextLoopTurn().then(() => {
      const next = this.#waiting.urgent.shift() ?? this.#waiting.other.shift();
      this.#isTaken = next !== undefined;
      next?.();
    });
  }

  #query(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED && ONE_PLANNED_STATEMENT.test(text))
      this.#names.set(text, `statement_${this.#names.size}`);
    return this.#client.query({ text, values, name: this.#names.get(text) });
  }
}

/** As much of a socket as `pg` uses. */
function socketTo(pglite: PGlite): Duplex {
  const socket = new Duplex({
    read(): void {},
    writev(messages, done): void {
      const reply: Uint8Array[] = [];
      const onRawData = (bytes: Uint8Array): number => reply.push(bytes.slice());
      pglite.execProtocolRawStream(Buffer.concat(messages.map(({ chunk }) => chunk)), { onRawData }).then(() => {
        done();
        socket.push(Buffer.concat(reply));
      }, done);
    },
  });
  socket.on('finish', () => socket.destroy());
  return Object.assign(socket, { setNoDelay: () => {}, connect: () => queueMicrotask(() => socket.emit('connect')) });
}
