import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { sizeOfTree } from './host-files.ts';
import { gigabytes, KILLED } from './limits.ts';
import type { CommandResult } from './types.ts';

const MIN_INTERVAL_MS = 1000;
/** A large box is measured less often, so that measuring takes at most a tenth of the time. */
const REST_PER_MEASURING_TIME = 9;
/** What is kept for the database, whatever the quota, and whatever a command has hidden from measuring. */
const RESERVE_BYTES = 1024 ** 3;

/**
 * Ends a command that fills its box or the disk. It measures from outside, since a file system's own quotas need
 * root, so a command overshoots by what it writes between two measurements.
 */
export class DiskQuota {
  readonly #folder: string;
  readonly #maxBytes: number;
  /** Carried from one command to the next, so that many short ones are measured too. */
  #dueAt = performance.now() + MIN_INTERVAL_MS;
  #bytes = 0;

  constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
  }

  async guard(signal: AbortSignal, run: (signal: AbortSignal) => Promise<CommandResult>): Promise<CommandResult> {
    const free = await this.#freeBytes().catch((cause: unknown) => {
      throw new Error('The sandbox did not start: its folder cannot be read.', { cause });
    });
    const floor = Math.min(RESERVE_BYTES, free / 2);
    const [exceeded, ended] = [new AbortController(), new AbortController()];
    const watching = this.#watch(floor, ended.signal).then(
      (fault) => fault && exceeded.abort(fault),
      (error) => exceeded.abort(error),
    );
    try {
      return await run(AbortSignal.any([signal, exceeded.signal]));
    } catch (error) {
      if (error !== exceeded.signal.reason || typeof error !== 'string') throw error;
      const stderr = Buffer.from(`sandbox: No space left on device: ${error}\n`);
      return { exitCode: KILLED, stdout: Buffer.alloc(0), stderr, truncated: false, refusedHosts: [] };
    } finally {
      ended.abort();
      await watching;
    }
  }

  async #watch(floor: number, signal: AbortSignal): Promise<string | null> {
    while (await sleep(Math.max(0, this.#dueAt - performance.now()), true, { signal }).catch(() => false)) {
      const [start, before] = [performance.now(), this.#bytes];
      this.#bytes = await sizeOfTree(this.#folder);
      const now = performance.now();
      this.#dueAt = now + Math.max(MIN_INTERVAL_MS, (now - start) * REST_PER_MEASURING_TIME);
      // A command that adds nothing may be the one that clears up.
      if (this.#bytes > Math.max(this.#maxBytes, before)) {
        return `the command was ended at the limit of ${gigabytes(this.#maxBytes)} GB. The operator can raise AGENT_BOX_GB.`;
      }
      if ((await this.#freeBytes()) < floor) return 'the command was ended because the disk is nearly full.';
    }
    return null;
  }

  async #freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.#folder);
    return bavail * bsize;
  }
}
