import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `work` now and again after each pause, until it is disposed of. Disposing waits for a run in progress. */
export function every(pauseMs: number, work: () => Promise<void>, onError: (error: unknown) => void): AsyncDisposable {
  const done = new AbortController();
  const loop = (async (): Promise<void> => {
    do await work().catch(onError);
    while (await sleep(pauseMs, true, { signal: done.signal }).catch(() => false));
  })();
  return {
    [Symbol.asyncDispose]: (): Promise<void> => {
      done.abort();
      return loop;
    },
  };
}
