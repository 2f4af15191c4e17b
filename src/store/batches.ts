import { setImmediate as nextLoopTurn } from 'node:timers/promises';

const MAX_BATCH_ITEMS = 32;
/** A query that hangs delays the next one by at most this long. A query that is only slow should finish within it. */
const MAX_WAIT_MS = 1000;

interface Batch<T, R> {
  readonly items: T[];
  readonly result: Promise<R>;
}

/**
 * Returns a function that takes one item, and settles as the query for its batch does. That query runs at once if none
 * is in progress. Items that arrive during a query are batched into the next one, in order.
 */
export function inBatches<T, R>(query: (items: readonly T[]) => Promise<R>): (item: T) => Promise<R> {
  let openBatch: Batch<T, R> | null = null;
  let lastQuery: Promise<unknown> = Promise.resolve();

  const startBatch = (): Batch<T, R> => {
    const items: T[] = [];
    const result = endedOrOverdue(lastQuery).then(() => {
      if (openBatch?.items === items) openBatch = null;
      return query(items);
    });
    lastQuery = result.catch(() => {});
    // The next query starts before these items settle, so that the database works while their callers go on.
    return { items, result: result.then((value) => (openBatch ? nextLoopTurn(value) : value)) };
  };

  return (item) => {
    if (!openBatch || openBatch.items.length === MAX_BATCH_ITEMS) openBatch = startBatch();
    openBatch.items.push(item);
    return openBatch.result;
  };
}

async function endedOrOverdue(query: Promise<unknown>): Promise<void> {
  const overdue = Promise.withResolvers<void>();
  using _timer = setTimeout(overdue.resolve, MAX_WAIT_MS);
  await Promise.race([query, overdue.promise]);
}
