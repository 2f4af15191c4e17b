import { setImmediate as nextLoopTurn } from 'node:timers/promises';

const MAX_BATCH_ITEMS = 32;
/** A write that hangs delays the next one by at most this long. A write that is only slow should finish within it. */
const MAX_WAIT_MS = 1000;

interface Batch<T> {
  readonly items: T[];
  readonly written: Promise<void>;
}

/**
 * Returns a function that writes one item, and settles when that write does. An item is written at once if no write is
 * in progress. Items that arrive during a write are batched into the next one, in order.
 */
export function inBatches<T>(write: (items: readonly T[]) => Promise<void>): (item: T) => Promise<void> {
  let openBatch: Batch<T> | null = null;
  let lastWrite: Promise<unknown> = Promise.resolve();

  const startBatch = (): Batch<T> => {
    const items: T[] = [];
    const written = endedOrOverdue(lastWrite).then(() => {
      if (openBatch?.items === items) openBatch = null;
      return write(items);
    });
    lastWrite = written.catch(() => {});
    // The next write starts before these items settle, so that the database works while their callers go on.
    return { items, written: written.then(() => (openBatch ? nextLoopTurn() : undefined)) };
  };

  return (item) => {
    if (!openBatch || openBatch.items.length === MAX_BATCH_ITEMS) openBatch = startBatch();
    openBatch.items.push(item);
    return openBatch.written;
  };
}

async function endedOrOverdue(write: Promise<unknown>): Promise<void> {
  const overdue = Promise.withResolvers<void>();
  using _timer = setTimeout(overdue.resolve, MAX_WAIT_MS);
  await Promise.race([write, overdue.promise]);
}
