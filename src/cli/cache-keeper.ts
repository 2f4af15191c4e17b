import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Cache, trimCaches } from '../domain/cache.ts';

const TRIM_EVERY_MS = 2 * 60_000;

/** Keeps the caches within their size, from now until it is disposed of. */
export function keepCaches(caches: readonly Cache[], maxBytes: number, log: Logger): AsyncDisposable {
  const done = new AbortController();
  const keeping = (async (): Promise<void> => {
    do {
      try {
        const bytes = await trimCaches(caches, maxBytes);
        if (bytes > maxBytes) log.warn({ bytes, maxBytes }, 'The caches in use are larger than AGENT_CACHE_GB');
      } catch (error) {
        log.warn({ err: error }, 'The caches could not be trimmed');
      }
    } while (await sleep(TRIM_EVERY_MS, true, { signal: done.signal, ref: false }).catch(() => false));
  })();
  return {
    [Symbol.asyncDispose]: (): Promise<void> => {
      done.abort();
      return keeping;
    },
  };
}
