import { createHash, randomUUID } from 'node:crypto';
import { chown, glob, mkdir, readFile, readlink, rename, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Cache, CacheEntry } from '../lib/cache.ts';
import { UsageError } from '../lib/usage-error.ts';
import { nullOn, removeTree, sizeOfTree, syncTree } from './host-files.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Image, type Isolation, type Volume } from './isolation.ts';
import type { SnapshotKey } from './types.ts';

const SNAPSHOT_NAME = /^[A-Za-z0-9-]{1,200}$/;
const TOOLCHAIN_ID_DIGITS = 24;
/** The entries of a volume's folder: its files, a link to the snapshot that it uses, and a snapshot's size and note. */
const FILES_FOLDER = 'files';
const CLAIM_LINK = 'claim';
const SIZE_FILE = 'bytes';
const NOTE_FILE = 'note';
/** A snapshot that was used this recently is not evicted, since a restore may be about to claim it. */
const GRACE_MS = 60_000;

/**
 * Creates volumes and stores snapshots of them. Each volume is in a folder of its own that commands cannot reach;
 * renaming that folder makes taking and removing a snapshot atomic.
 */
export class Volumes {
  readonly cache: Cache;
  readonly #isolation: Isolation;
  readonly #scratch: string;
  readonly #snapshots: string;

  /** Both folders are on one file system; `scratch` is this process's alone. */
  constructor(isolation: Isolation, scratch: string, snapshots: string) {
    this.#isolation = isolation;
    this.#scratch = scratch;
    this.#snapshots = snapshots;
    this.cache = snapshotCache(snapshots, scratch);
  }

  async create(imageName: string | null = null): Promise<Volume> {
    const volume = await this.#emptyVolume(await this.#findImage(imageName));
    for (const name of [CHECKOUT, HOME]) await this.#makeOwnedFolder(path.join(volume.files, name));
    return volume;
  }

  remove(volume: Volume): Promise<void> {
    return removeTree(path.dirname(volume.files));
  }

  /** Saves the volume as a snapshot. Afterwards the volume cannot be used, but must still be removed. */
  async snapshot(volume: Volume, key: SnapshotKey, note: string, signal: AbortSignal): Promise<void> {
    const snapshot = await this.#snapshotFolder(key, volume.image);
    if (!this.#isolation.overlays) await this.#makeCopyable(volume, signal);
    const flatVolume = volume.overlay ? await this.#copy(volume, signal) : volume;
    try {
      await mkdir(path.dirname(snapshot), { recursive: true, mode: 0o700 });
      // Create the size file now: creating it later would change the folder's time, which counts as a use.
      await writeFile(path.join(path.dirname(flatVolume.files), SIZE_FILE), '');
      await writeFile(path.join(path.dirname(flatVolume.files), NOTE_FILE), note);
      // Sync first, or a power cut could leave a snapshot with empty files, which later tasks would use.
      await syncTree(flatVolume.files);
      await rename(path.dirname(flatVolume.files), snapshot).catch(nullOn('ENOTEMPTY', 'EEXIST'));
      await touchSnapshot(snapshot);
    } finally {
      if (flatVolume !== volume) await this.remove(flatVolume);
    }
  }

  async noteOf(key: SnapshotKey, imageName: string | null = null): Promise<string | null> {
    const snapshot = await this.#snapshotFolder(key, await this.#findImage(imageName));
    return readFile(path.join(snapshot, NOTE_FILE), 'utf8').catch(nullOn('ENOENT'));
  }

  async restore(key: SnapshotKey, signal: AbortSignal, imageName: string | null = null): Promise<Volume | null> {
    const image = await this.#findImage(imageName);
    const snapshot = await this.#snapshotFolder(key, image);
    if (!(await touchSnapshot(snapshot))) return null;
    const files = path.join(snapshot, FILES_FOLDER);
    const claimant = this.#isolation.overlays ? await this.overlay(files) : await this.#emptyVolume();
    // No process evicts the snapshot while this link exists.
    await symlink(snapshot, path.join(path.dirname(claimant.files), CLAIM_LINK));
    // An overlay needs the snapshot for as long as it exists, and a copy only while it is made.
    return claimant.overlay ? claimant : this.#copy({ files, image }, signal).finally(() => this.remove(claimant));
  }

  async overlay(snapshot: string): Promise<Volume> {
    const { files } = await this.#emptyVolume();
    const work = path.join(path.dirname(files), 'work');
    await mkdir(work);
    return { files, overlay: { snapshot, work } };
  }

  /** Returns the same files in a volume that several commands can mount at once. An overlay is removed. */
  async flatten(volume: Volume, signal: AbortSignal): Promise<Volume> {
    if (!volume.overlay) return volume;
    const flatVolume = await this.#copy(volume, signal);
    await this.remove(volume);
    return flatVolume;
  }

  forget(repositoryId: string): Promise<void> {
    return removeAtomically(this.#repositoryFolder(repositoryId), this.#scratch);
  }

  async toolchainId(imageName: string | null = null): Promise<string> {
    return this.#toolchainIdOf(await this.#findImage(imageName));
  }

  async #toolchainIdOf(image: Image | undefined): Promise<string> {
    const id = image?.id ?? (await this.#isolation.hostToolchainId?.()) ?? '';
    return `${this.#isolation.kind}-${id.slice(-TOOLCHAIN_ID_DIGITS)}`;
  }

  async #findImage(name: string | null): Promise<Image | undefined> {
    const { findImage } = this.#isolation;
    if (findImage || name === null) return findImage?.(name);
    throw new UsageError(
      '`image` needs the container sandbox. Remove it, or have the operator set AGENT_SANDBOX=container.',
    );
  }

  async #emptyVolume(image?: Image): Promise<Volume> {
    const files = path.join(this.#scratch, randomUUID(), FILES_FOLDER);
    await this.#makeOwnedFolder(files);
    return { files, image };
  }

  async #makeOwnedFolder(folder: string): Promise<void> {
    const { owner } = this.#isolation;
    await mkdir(folder, { recursive: true });
    if (owner !== null) await chown(folder, owner, owner);
  }

  /** Makes every file readable, because one unreadable file would make every later restore fail. */
  async #makeCopyable(volume: Volume, signal: AbortSignal): Promise<void> {
    const argv = ['chmod', '-R', 'u+rX', this.#isolation.mountPoint(volume)];
    await this.#isolation.run(volume, { argv, timeoutMs: COPY_TIMEOUT_MS }, signal);
  }

  async #copy(source: Volume, signal: AbortSignal): Promise<Volume> {
    const target = await this.#emptyVolume(source.image);
    try {
      const { exitCode, stderr } = await this.#isolation.copy(source, target.files, signal);
      if (exitCode === 0) return target;
      throw new Error(`Could not copy a sandbox: ${stderr.toString().split('\n')[0] || 'it took too long'}`);
    } catch (error) {
      await this.remove(target);
      throw error;
    }
  }

  #repositoryFolder(repositoryId: string): string {
    return path.join(this.#snapshots, createHash('sha256').update(repositoryId).digest('hex'));
  }

  /**
   * The folder's name includes the toolchain, because native modules, file owners and embedded paths differ by
   * toolchain.
   */
  async #snapshotFolder({ repositoryId, name }: SnapshotKey, image: Image | undefined): Promise<string> {
    if (!SNAPSHOT_NAME.test(name)) throw new RangeError("A snapshot's name is 1 to 200 letters, digits and dashes");
    return path.join(this.#repositoryFolder(repositoryId), `${await this.#toolchainIdOf(image)}-${name}`);
  }
}

/** Moves the folder away first, so that no other process finds half of it. */
async function removeAtomically(folder: string, scratch: string): Promise<void> {
  const trash = path.join(scratch, randomUUID());
  const isMissing = (await rename(folder, trash).catch(nullOn('ENOENT'))) === null;
  if (!isMissing) await removeTree(trash);
}

/** Marks a snapshot as used now. Returns false if it does not exist. */
async function touchSnapshot(snapshot: string): Promise<boolean> {
  const now = new Date();
  return (await utimes(snapshot, now, now).catch(nullOn('ENOENT'))) !== null;
}

/** The snapshots of all processes that share the sandbox's folder. Their `scratch` folders are siblings. */
function snapshotCache(snapshots: string, scratch: string): Cache {
  async function isClaimed(snapshot: string): Promise<boolean> {
    const cwd = path.dirname(scratch);
    for await (const claim of glob(`*/*/${CLAIM_LINK}`, { cwd })) {
      if ((await readlink(path.join(cwd, claim)).catch(nullOn('ENOENT', 'EINVAL'))) === snapshot) return true;
    }
    return false;
  }

  async function evict(snapshot: string): Promise<boolean> {
    if (await isClaimed(snapshot)) return false;
    const found = await stat(snapshot).catch(nullOn('ENOENT'));
    if (found && Date.now() - found.mtimeMs < GRACE_MS) return false;
    await removeAtomically(snapshot, scratch);
    return true;
  }

  async function entry(snapshot: string): Promise<CacheEntry> {
    return { usedAt: (await stat(snapshot)).mtimeMs, bytes: await sizeOf(snapshot), evict: () => evict(snapshot) };
  }

  return {
    async scan(): Promise<CacheEntry[]> {
      const entries: (CacheEntry | null)[] = [];
      for await (const name of glob('*/*', { cwd: snapshots })) {
        entries.push(await entry(path.join(snapshots, name)).catch(nullOn('ENOENT')));
      }
      return entries.filter((found) => found !== null);
    },
  };
}

/** A snapshot never changes, so it is measured once. */
async function sizeOf(snapshot: string): Promise<number> {
  const file = path.join(snapshot, SIZE_FILE);
  const cachedBytes = Number(await readFile(file, 'utf8').catch(nullOn('ENOENT')));
  if (cachedBytes > 0) return cachedBytes;
  const bytes = await sizeOfTree(snapshot);
  await writeFile(file, String(bytes));
  return bytes;
}
