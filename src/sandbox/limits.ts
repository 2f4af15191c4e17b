import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { sandboxFailure } from './command.ts';
import { sizeOfTree } from './host-files.ts';
import type { CommandResult } from './types.ts';

export interface Limits {
  /** The largest file that a command may write. */
  readonly fileBytes: number;
  /** The size of a sandbox's files, not counting a snapshot under an overlay. */
  readonly diskBytes: number;
  /** A command's processes and threads. */
  readonly processes: number;
  /** How much a command may print. Only a small part of it is stored. */
  readonly outputBytes: number;
  /**
   * A container's memory; under bubblewrap, the writable memory of each process. A limit on address space would break
   * WebAssembly and the JVM.
   */
  readonly memoryBytes: number;
  /** The size of `/tmp` and of `/dev/shm`, which live in memory. */
  readonly temporaryBytes: number;
  /** Only containers have this limit. */
  readonly cpus: number;
}

const GIB = 1024 ** 3;
/**
 * The kernel's process limit is this far above `Limits.processes`, which is only checked periodically. Under
 * bubblewrap, when Redgreen runs as root, the kernel counts all sandboxes together.
 */
export const PROCESS_HEADROOM = 1024;
/** The exit code of a command that was killed at a limit, as a shell reports SIGKILL. */
export const KILLED = 137;
const MIN_INTERVAL_MS = 1000;
/** A large sandbox is measured less often, so that measuring takes at most a tenth of the time. */
const PAUSE_PER_MEASURING_TIME = 9;
/** Disk space that stays free for the database, whatever the quota, and even if a command hides files from `du`. */
const RESERVE_BYTES = 1024 ** 3;

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 4 * GIB,
  diskBytes: 10 * GIB,
  processes: 4096,
  outputBytes: GIB,
  memoryBytes: 8 * GIB,
  temporaryBytes: 2 * GIB,
  cpus: 4,
};

export function gigabytes(bytes: number): number {
  return Number((bytes / GIB).toPrecision(3));
}

/**
 * Kills a command that fills its sandbox or the disk. It measures from outside, since a file system's own quotas need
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
    const freeBytes = await this.#freeBytes().catch((cause: unknown) => {
      throw new Error('The sandbox did not start: its folder cannot be read.', { cause });
    });
    const minFreeBytes = Math.min(RESERVE_BYTES, freeBytes / 2);
    const [exceeded, ended] = [new AbortController(), new AbortController()];
    const watching = this.#watch(minFreeBytes, ended.signal).then(
      (reason) => reason && exceeded.abort(reason),
      (error) => exceeded.abort(error),
    );
    try {
      return await run(AbortSignal.any([signal, exceeded.signal]));
    } catch (error) {
      if (error !== exceeded.signal.reason || typeof error !== 'string') throw error;
      return sandboxFailure(KILLED, `No space left on device: ${error}`);
    } finally {
      ended.abort();
      await watching;
    }
  }

  async #watch(minFreeBytes: number, signal: AbortSignal): Promise<string | null> {
    while (await sleep(Math.max(0, this.#dueAt - performance.now()), true, { signal }).catch(() => false)) {
      const [start, previousBytes] = [performance.now(), this.#bytes];
      this.#bytes = await sizeOfTree(this.#folder);
      const now = performance.now();
      this.#dueAt = now + Math.max(MIN_INTERVAL_MS, (now - start) * PAUSE_PER_MEASURING_TIME);
      // Kill only if the size grew, because a command over the limit that adds nothing may be cleaning up.
      if (this.#bytes > Math.max(this.#maxBytes, previousBytes)) {
        return `the command was ended at the limit of ${gigabytes(this.#maxBytes)} GB. The operator can raise AGENT_BOX_GB.`;
      }
      if ((await this.#freeBytes()) < minFreeBytes) return 'the command was ended because the disk is nearly full.';
    }
    return null;
  }

  async #freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.#folder);
    return bavail * bsize;
  }
}
