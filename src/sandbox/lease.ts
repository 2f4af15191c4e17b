import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { removeTree } from './host-files.ts';

/** A folder that this process owns until it releases it or dies. */
export interface Lease {
  readonly folder: string;
  release(): Promise<void>;
}

/** Leases a new folder in `parent`, and removes those of processes that have died. */
export async function takeLease(parent: string, warn: (message: string) => void): Promise<Lease> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  for (const entry of await readdir(parent, { withFileTypes: true })) {
    const abandoned = entry.isDirectory() ? tryLease(path.join(parent, entry.name)) : null;
    await abandoned?.release().catch((error: Error) => warn(`Could not remove ${abandoned.folder}: ${error.message}`));
  }
  // Lock before creating the folder, so that no other process finds it unlocked and removes it.
  const lease = tryLease(path.join(parent, randomUUID()));
  if (!lease) throw new Error(`Could not lock a file in ${parent}`);
  await mkdir(lease.folder, { mode: 0o700 });
  return lease;
}

/**
 * Returns null if the folder's lock is held. It uses SQLite's file lock, which is released when its holder dies and,
 * unlike a process id, works across containers.
 */
function tryLease(folder: string): Lease | null {
  const file = `${folder}.lock`;
  const lock = new DatabaseSync(file);
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch {
    lock.close();
    return null;
  }
  return {
    folder,
    async release(): Promise<void> {
      await removeTree(folder).finally(() => lock.close());
      await rm(file, { force: true });
    },
  };
}
