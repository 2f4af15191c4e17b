/** Something on disk that can be recreated. */
export interface CacheEntry {
  readonly bytes: number;
  /** In milliseconds since the epoch. */
  readonly usedAt: number;
  /** Removes it, unless it is in use. Returns whether it is gone. */
  evict(): Promise<boolean>;
}

export interface Cache {
  /** Removes what a crash left behind, and lists the rest. */
  scan(): Promise<CacheEntry[]>;
}

/** Evicts the least recently used entries until the rest fit or are all in use. Returns the bytes that remain. */
export async function trimCaches(caches: readonly Cache[], maxBytes: number): Promise<number> {
  const entries = (await Promise.all(caches.map((cache) => cache.scan()))).flat();
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const entry of entries.toSorted((a, b) => a.usedAt - b.usedAt)) {
    if (total <= maxBytes) break;
    if (await entry.evict()) total -= entry.bytes;
  }
  return total;
}
