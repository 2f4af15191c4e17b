import { createHash, randomUUID } from 'node:crypto';
import { chown, mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import type { Cache } from '../lib/cache.ts';
import { UsageError } from '../lib/usage-error.ts';
import { nullOn, removeTree } from './host-files.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Image, type Isolation, type Volume } from './isolation.ts';
import { claimSnapshot, prepareSnapshot, snapshotCache, touchSnapshot } from './snapshot-cache.ts';
import type { SnapshotKey } from './types.ts';

const SNAPSHOT_NAME = /^[A-Za-z0-9-]{1,200}$/;
const DIGEST_DIGITS = 24;
const FILES = 'files';

/**
 * Makes volumes and keeps snapshots of them. Each volume lies in a folder of its own that commands cannot reach;
 * renaming that folder is what makes freezing and forgetting atomic.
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
    const volume = await this.#bare(await this.#findImage(imageName));
    for (const name of [CHECKOUT, HOME]) await this.#makeOwnedFolder(path.join(volume.files, name));
    return volume;
  }

  remove(volume: Volume): Promise<void> {
    return removeTree(path.dirname(volume.files));
  }

  /** The volume is of no further use, but must still be removed. */
  async snapshot(volume: Volume, key: SnapshotKey, signal: AbortSignal): Promise<void> {
    const snapshot = await this.#snapshotFolder(key, volume.image);
    if (!this.#isolation.overlays) await this.#makeCopyable(volume, signal);
    const whole = volume.overlay ? await this.#copy(volume, signal) : volume;
    try {
      await mkdir(path.dirname(snapshot), { recursive: true, mode: 0o700 });
      await prepareSnapshot(path.dirname(whole.files));
      // Otherwise a power cut could leave a snapshot with empty files, which later tasks would use.
      await execa('sync', ['-f', whole.files]);
      await rename(path.dirname(whole.files), snapshot).catch(nullOn('ENOTEMPTY', 'EEXIST'));
      await touchSnapshot(snapshot);
    } finally {
      if (whole !== volume) await this.remove(whole);
    }
  }

  async restore(key: SnapshotKey, signal: AbortSignal, imageName: string | null = null): Promise<Volume | null> {
    const image = await this.#findImage(imageName);
    const snapshot = await this.#snapshotFolder(key, image);
    if (!(await touchSnapshot(snapshot))) return null;
    const files = path.join(snapshot, FILES);
    const claimant = this.#isolation.overlays ? await this.overlay(files) : await this.#bare();
    await claimSnapshot(snapshot, path.dirname(claimant.files));
    // An overlay reads the snapshot all its life, and a copy only while it is made.
    return claimant.overlay ? claimant : this.#copy({ files, image }, signal).finally(() => this.remove(claimant));
  }

  async overlay(snapshot: string): Promise<Volume> {
    const { files } = await this.#bare();
    const work = path.join(path.dirname(files), 'work');
    await mkdir(work);
    return { files, overlay: { snapshot, work } };
  }

  /** The same files in a volume that several commands can mount at once. An overlay is used up by this. */
  async flatten(volume: Volume, signal: AbortSignal): Promise<Volume> {
    if (!volume.overlay) return volume;
    const whole = await this.#copy(volume, signal);
    await this.remove(volume);
    return whole;
  }

  async forget(repositoryId: string): Promise<void> {
    const doomed = path.join(this.#scratch, randomUUID());
    await rename(this.#repositoryFolder(repositoryId), doomed).catch(nullOn('ENOENT'));
    await removeTree(doomed);
  }

  async toolchainId(imageName: string | null = null): Promise<string> {
    return this.#toolchainIdOf(await this.#findImage(imageName));
  }

  async #toolchainIdOf(image: Image | undefined): Promise<string> {
    const id = image?.id ?? (await this.#isolation.hostToolchainId?.()) ?? '';
    return `${this.#isolation.kind}-${id.slice(-DIGEST_DIGITS)}`;
  }

  async #findImage(name: string | null): Promise<Image | undefined> {
    const { findImage } = this.#isolation;
    if (findImage || name === null) return findImage?.(name);
    throw new UsageError(
      '`image` needs the container sandbox. Remove it, or have the operator set AGENT_SANDBOX=container.',
    );
  }

  async #bare(image?: Image): Promise<Volume> {
    const files = path.join(this.#scratch, randomUUID(), FILES);
    await this.#makeOwnedFolder(files);
    return { files, image };
  }

  async #makeOwnedFolder(folder: string): Promise<void> {
    const { owner } = this.#isolation;
    await mkdir(folder, { recursive: true });
    if (owner !== null) await chown(folder, owner, owner);
  }

  /** One unreadable file would make every later thaw fail. */
  async #makeCopyable(volume: Volume, signal: AbortSignal): Promise<void> {
    const argv = ['chmod', '-R', 'u+rX', this.#isolation.mountPoint(volume)];
    await this.#isolation.run(volume, { argv, timeoutMs: COPY_TIMEOUT_MS }, signal);
  }

  async #copy(source: Volume, signal: AbortSignal): Promise<Volume> {
    const target = await this.#bare(source.image);
    try {
      const { exitCode, stderr } = await this.#isolation.copy(source, target.files, signal);
      if (exitCode === 0) return target;
      throw new Error(`Could not copy a box: ${stderr.toString().split('\n')[0] || 'it took too long'}`);
    } catch (error) {
      await this.remove(target);
      throw error;
    }
  }

  #repositoryFolder(repositoryId: string): string {
    return path.join(this.#snapshots, createHash('sha256').update(repositoryId).digest('hex'));
  }

  /** What one toolchain installed does not serve another: native modules, file owners and embedded paths differ. */
  async #snapshotFolder({ repositoryId, name }: SnapshotKey, image: Image | undefined): Promise<string> {
    if (!SNAPSHOT_NAME.test(name)) throw new RangeError("A snapshot's name is 1 to 200 letters, digits and dashes");
    return path.join(this.#repositoryFolder(repositoryId), `${await this.#toolchainIdOf(image)}-${name}`);
  }
}
