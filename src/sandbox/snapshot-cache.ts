import { randomUUID } from 'node:crypto';
import { glob, readFile, readlink, rename, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Cache, CacheEntry } from '../lib/cache.ts';
import { nullOn, removeTree, sizeOfTree } from './host-files.ts';

/** Covers the moments between a freeze and its thaw, and between a thaw's look at a snapshot and its claim. */
const GRACE_MS = 60_000;
const CLAIM = 'claim';
const SIZE = 'bytes';

/** Marks a snapshot as used now. False if there is none. */
export async function touchSnapshot(snapshot: string): Promise<boolean> {
  const now = new Date();
  return (await utimes(snapshot, now, now).catch(nullOn('ENOENT'))) !== null;
}

/** Keeps every process from evicting the snapshot for as long as the volume's folder is among the boxes. */
export function claimSnapshot(snapshot: string, volumeFolder: string): Promise<void> {
  return symlink(snapshot, path.join(volumeFolder, CLAIM));
}

/** The snapshots of all processes that share the sandbox's folder. `scratch` is this one's, beside the others'. */
export function snapshotCache(snapshots: string, scratch: string): Cache {
  async function isClaimed(snapshot: string): Promise<boolean> {
    const cwd = path.dirname(scratch);
    for await (const claim of glob(`*/*/${CLAIM}`, { cwd })) {
      if ((await readlink(path.join(cwd, claim)).catch(nullOn('ENOENT', 'EINVAL'))) === snapshot) return true;
    }
    return false;
  }

  async function evict(snapshot: string): Promise<boolean> {
    if (await isClaimed(snapshot)) return false;
    const found = await stat(snapshot).catch(nullOn('ENOENT'));
    if (found && Date.now() - found.mtimeMs < GRACE_MS) return false;
    const doomed = path.join(scratch, randomUUID());
    await rename(snapshot, doomed).catch(nullOn('ENOENT'));
    await removeTree(doomed);
    return true;
  }

  async function entry(snapshot: string): Promise<CacheEntry> {
    return { usedAt: (await stat(snapshot)).mtimeMs, bytes: await sizeOf(snapshot), evict: () => evict(snapshot) };
  }

  return {
    async survey(): Promise<CacheEntry[]> {
      const entries: (CacheEntry | null)[] = [];
      for await (const name of glob('*/*', { cwd: snapshots })) {
        entries.push(await entry(path.join(snapshots, name)).catch(nullOn('ENOENT')));
      }
      return entries.filter((found) => found !== null);
    },
  };
}

/** Made ahead of freezing, so that writing the size later does not count as a use. */
export function prepareSnapshot(volumeFolder: string): Promise<void> {
  return writeFile(path.join(volumeFolder, SIZE), '');
}

/** A snapshot never changes, so it is measured once. */
async function sizeOf(snapshot: string): Promise<number> {
  const file = path.join(snapshot, SIZE);
  const known = Number(await readFile(file, 'utf8').catch(nullOn('ENOENT')));
  if (known > 0) return known;
  const bytes = await sizeOfTree(snapshot);
  await writeFile(file, String(bytes));
  return bytes;
}
