// GitHub is eventually consistent: a token, a ref or a record can be unknown to the server that gets the next request.
// So an answer that contradicts a webhook or an earlier write is believed only after one of these bounds.
import { setTimeout as sleep } from 'node:timers/promises';

/** How long a request is repeated in place after "Not Found", and how long a write may be missing from a list. */
export const SHORT_LAG_MS = 5000;
/** How long anything may lag. Work that waits this long for a webhook's subject is requeued meanwhile. */
export const LONG_LAG_MS = 30_000;
const PAUSE_MS = { first: 250, longest: 2000 };

/** Spread this into a request whose "Not Found" is an ordinary answer, so that it is not waited out. */
export const MAY_BE_ABSENT = { request: { mayBeAbsent: true } } as const;

/** What the work is about cannot be seen yet. The catcher has it done again at `until`. */
export class TooEarly extends Error {
  override readonly name = 'TooEarly';
  readonly until: Date;

  constructor(delayMs = PAUSE_MS.longest) {
    super('GitHub does not show the latest change yet.');
    this.until = new Date(Date.now() + delayMs);
  }
}

type Time = Date | string | null;

export function isRecent(time: Time): boolean {
  return time !== null && Date.now() - new Date(time).getTime() < LONG_LAG_MS;
}

/** Call this when GitHub does not show what happened at `time`. It throws `TooEarly` while lag can explain that. */
export function deferIfRecent(time: Time): void {
  if (isRecent(time)) throw new TooEarly();
}

/** Repeats a refused request, which had no effect, until one sent after `believedFrom(error)` is refused too. */
export async function outwaitLag<T>(send: () => Promise<T>, believedFrom: (error: unknown) => number): Promise<T> {
  for (let pauseMs = PAUSE_MS.first; ; pauseMs = Math.min(pauseMs * 2, PAUSE_MS.longest)) {
    const sentAt = Date.now();
    try {
      return await send();
    } catch (error) {
      const deadline = believedFrom(error);
      if (sentAt >= deadline) throw error;
      await sleep(Math.max(Math.min(pauseMs, deadline - Date.now()), 1));
    }
  }
}
