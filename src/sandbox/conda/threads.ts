import { extname } from 'node:path';
import { Piscina } from 'piscina';
import { oneLine } from '../../lib/format.ts';
import { shorten } from '../../lib/text.ts';
import type * as jobs from './jobs.ts';

const THREADS = 2;
/** The solver's memory is freed only when its thread ends. */
const IDLE_MS = 2000;
const MAX_REASON_LENGTH = 600;

type Jobs = typeof jobs;
export type RunJob = <Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
  /** Makes the error to throw from the reason for a failure, which is one line. */
  explain: (reason: string) => Error,
) => Promise<Awaited<ReturnType<Jobs[Name]>>>;

/** Jobs run on worker threads, since a blocked event loop would lose its tasks. An idle pool needs no closing. */
export function jobRunner(): RunJob {
  let pool: Piscina | undefined;
  return async (name, input, signal, explain) => {
    const filename = new URL(`jobs${extname(import.meta.url)}`, import.meta.url).href;
    pool ??= new Piscina({ filename, minThreads: 0, maxThreads: THREADS, idleTimeout: IDLE_MS });
    try {
      return await pool.run(input, { name, signal });
    } catch (error) {
      signal.throwIfAborted();
      // rattler throws strings, in which it draws trees.
      const reason = oneLine(String((error as Error).message ?? error).replaceAll(/[│├└─]/g, ''));
      throw explain(shorten(reason.replace(/\.$/, ''), MAX_REASON_LENGTH));
    }
  };
}
