import { type CompiledQuery, type DatabaseConnection, PostgresDialect, PostgresDriver, type QueryResult } from 'kysely';
import pRetry from 'p-retry';
import pg from 'pg';

const RETRY_MS = 500;
/** The SQLSTATE codes for a broken connection, a full disk or memory, a shutdown, and a read-only standby. */
const OUTAGE_CODE = /^(08|53|57P|25006)/;

/** The database could not be reached, or its reply was lost. A write may or may not have taken effect. */
export class DatabaseLost extends Error {
  override readonly name = 'DatabaseLost';
}

/** Retries an idempotent operation until the database is back or the signal aborts. It always makes the first try. */
export function retryWhileDbDown<T>(signal: AbortSignal, operation: () => Promise<T>): Promise<T> {
  return pRetry(() => operation(), {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: RETRY_MS,
    factor: 1,
    shouldRetry: ({ error }) => error instanceof DatabaseLost && !signal.aborted,
  });
}

/** Throws `DatabaseLost` in an outage. Callers could not otherwise tell its socket errors from any other I/O error. */
export class OutageAwareDialect extends PostgresDialect {
  readonly #pool: pg.Pool;

  constructor(pool: pg.Pool) {
    super({ pool });
    this.#pool = pool;
  }

  override createDriver(): PostgresDriver {
    return new OutageAwareDriver({
      pool: this.#pool,
      onCreateConnection: async (connection) => detectOutages(connection),
    });
  }
}

class OutageAwareDriver extends PostgresDriver {
  override acquireConnection(): Promise<DatabaseConnection> {
    return super.acquireConnection().catch(throwLost);
  }
}

function detectOutages(connection: DatabaseConnection): void {
  const execute = connection.executeQuery.bind(connection);
  connection.executeQuery = <Row>(query: CompiledQuery): Promise<QueryResult<Row>> =>
    execute<Row>(query).catch((error: unknown) => {
      const isQueryError = error instanceof pg.DatabaseError && !OUTAGE_CODE.test(error.code ?? '');
      if (isQueryError) throw error;
      return throwLost(error);
    });
}

function throwLost(cause: unknown): never {
  throw new DatabaseLost(`The database is unavailable: ${cause instanceof Error ? cause.message : cause}`, { cause });
}
