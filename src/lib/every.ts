import { setTimeout as sleep } from 'node:timers/promises';

/** Acts now, and again after each rest, until it is disposed of. Disposing waits for an act under way. */
export function every(restMs: number, act: () => Promise<void>, onError: (error: unknown) => void): AsyncDisposable {
  const done = new AbortController();
  const acting = (async (): Promise<void> => {
    do await act().catch(onError);
    while (await sleep(restMs, true, { signal: done.signal }).catch(() => false));
  })();
  return {
    [Symbol.asyncDispose]: (): Promise<void> => {
      done.abort();
      return acting;
    },
  };
}
