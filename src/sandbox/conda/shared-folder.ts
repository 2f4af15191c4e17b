import { mkdir, readdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { nullOn, removeTree } from '../host-files.ts';

const POLL_MS = 100;
const SQLITE_BUSY = 5;
const LOCKS = 'locks';
const SCRATCH = '.partial';
const BEGIN = {
  shared: 'BEGIN; SELECT 1 FROM sqlite_schema',
  exclusive: 'PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE',
};

/**
 * The entries of a folder that several processes fill, use and evict. Its locks are SQLite's file locks, which are
 * released when their holder dies. A lock's empty file stays, because another process may be about to lock it.
 */
export class SharedFolder {
  readonly dir: string;

  constructor(dir: string) {
    this.dir = dir;
  }

  /** Keeps an entry from eviction, whether or not it exists yet. */
  claim(name: string, signal: AbortSignal): Promise<Disposable> {
    return this.#lock(`${name}.use`, 'shared', signal);
  }

  /**
   * Runs `work` with an empty folder, while nobody else fills the entry. The caller holds a claim. `work` must look
   * whether the entry is still needed, and publish it with one rename.
   */
  async fill<T>(name: string, signal: AbortSignal, work: (scratch: string) => Promise<T>): Promise<T> {
    using _turn = await this.#lock(`${name}.fill`, 'exclusive', signal);
    const scratch = path.join(this.dir, name + SCRATCH);
    await removeTree(scratch);
    await mkdir(scratch, { mode: 0o700 });
    return await work(scratch).finally(() => removeTree(scratch));
  }

  /** Returns false if the entry is claimed. */
  evict(name: string): Promise<boolean> {
    return this.#unlessClaimed(name, async (scratch) => {
      await removeTree(scratch);
      // Move it away first, so that a crash leaves no half of it under its name.
      await rename(path.join(this.dir, name), scratch).catch(nullOn('ENOENT'));
      await removeTree(scratch);
    });
  }

  async names(): Promise<string[]> {
    return (await readdir(this.dir)).filter((name) => name !== LOCKS && !name.endsWith(SCRATCH));
  }

  /** Removes what processes that died were filling or evicting. */
  async sweep(): Promise<void> {
    for (const name of await readdir(this.dir)) {
      if (name.endsWith(SCRATCH)) await this.#unlessClaimed(path.basename(name, SCRATCH), removeTree);
    }
  }

  async #unlessClaimed(name: string, remove: (scratch: string) => Promise<void>): Promise<boolean> {
    using lock = await this.#tryLock(`${name}.use`, 'exclusive');
    if (lock) await remove(path.join(this.dir, name + SCRATCH));
    return lock !== null;
  }

  async #lock(name: string, kind: keyof typeof BEGIN, signal: AbortSignal): Promise<Disposable> {
    for (;;) {
      signal.throwIfAborted();
      const lock = await this.#tryLock(name, kind);
      if (lock) return lock;
      await sleep(POLL_MS);
    }
  }

  async #tryLock(name: string, kind: keyof typeof BEGIN): Promise<Disposable | null> {
    await mkdir(path.join(this.dir, LOCKS), { recursive: true, mode: 0o700 });
    const lock = new DatabaseSync(path.join(this.dir, LOCKS, name));
    try {
      lock.exec(BEGIN[kind]);
      return lock;
    } catch (error) {
      lock.close();
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
      throw error;
    }
  }
}
