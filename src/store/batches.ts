const MAX_BATCH = 32;
/** A write that hangs holds up the next for no longer than this. A merely slow one must not split the batches. */
const MAX_WAIT_MS = 1000;

interface Batch<T> {
  readonly items: T[];
  readonly written: Promise<void>;
}

/**
 * Gives a function that writes one item, and settles as its write does. An item that comes alone is written at once.
 * Those that come while a write is under way share the next, in the order of their coming.
 */
export function inBatches<T>(write: (items: readonly T[]) => Promise<void>): (item: T) => Promise<void> {
  let filling: Batch<T> | null = null;
  let last: Promise<unknown> = Promise.resolve();

  const open = (): Batch<T> => {
    const items: T[] = [];
    const written = endedOrOverdue(last).then(() => {
      if (filling?.items === items) filling = null;
      return write(items);
    });
    last = written.catch(() => {});
    return { items, written };
  };

  return (item) => {
    if (!filling || filling.items.length === MAX_BATCH) filling = open();
    filling.items.push(item);
    return filling.written;
  };
}

async function endedOrOverdue(write: Promise<unknown>): Promise<void> {
  const overdue = Promise.withResolvers<void>();
  using _timer = setTimeout(overdue.resolve, MAX_WAIT_MS);
  await Promise.race([write, overdue.promise]);
}
