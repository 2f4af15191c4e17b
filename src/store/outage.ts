import { setTimeout as sleep } from 'node:timers/promises';
import { type CompiledQuery, type DatabaseConnection, PostgresDialect, PostgresDriver, type QueryResult } from 'kysely';
import pg from 'pg';

const TRY_AGAIN_MS = 500;
/** A broken connection, a lack of disk or memory, a shutdown, and a standby that does not take writes yet. */
const OUTAGE_CODE = /^(08|53|57P|25006)/;

/** The database could not be asked, or its answer was lost. A write may or may not have taken effect. */
export class DatabaseLost extends Error {
  override readonly name = 'DatabaseLost';
}

/** Tries what is safe to repeat until the database is back, or the signal aborts. */
export async function retryWhileDbDown<T>(signal: AbortSignal, act: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await act();
    } catch (error) {
      if (!(error instanceof DatabaseLost) || signal.aborted) throw error;
      await sleep(TRY_AGAIN_MS);
    }
  }
}

/** Throws `DatabaseLost` in an outage. Further up, the error of its socket would look like any other socket's or file's. */
export class OutageAwareDialect extends PostgresDialect {
  readonly #pool: pg.Pool;

  constructor(pool: pg.Pool) {
    super({ pool });
    this.#pool = pool;
  }

  override createDriver(): PostgresDriver {
    return new OutageAwareDriver({ pool: this.#pool, onCreateConnection: async (connection) => guard(connection) });
  }
}

class OutageAwareDriver extends PostgresDriver {
  override acquireConnection(): Promise<DatabaseConnection> {
    return super.acquireConnection().catch(lost);
  }
}

function guard(connection: DatabaseConnection): void {
  const execute = connection.executeQuery.bind(connection);
  connection.executeQuery = <Row>(query: CompiledQuery): Promise<QueryResult<Row>> =>
    execute<Row>(query).catch((error: unknown) => {
      const isAnswer = error instanceof pg.DatabaseError && !OUTAGE_CODE.test(error.code ?? '');
      if (isAnswer) throw error;
      return lost(error);
    });
}

function lost(cause: unknown): never {
  throw new DatabaseLost(`The database is lost: ${cause instanceof Error ? cause.message : cause}`, { cause });
}
