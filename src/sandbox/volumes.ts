import { createHash, randomUUID } from 'node:crypto';
import { access, chown, mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import type { SnapshotKey } from '../domain/sandbox.ts';
import { nullOn, removeTree } from './host-files.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, type Volume } from './isolation.ts';

const SNAPSHOT_NAME = /^[A-Za-z0-9-]{1,200}$/;
const FILES = 'files';

/**
 * Makes volumes and keeps snapshots of them. Each volume lies in a folder of its own that commands cannot reach;
 * renaming that folder is what makes freezing and forgetting atomic.
 */
export class Volumes {
  readonly #isolation: Isolation;
  readonly #scratch: string;
  readonly #snapshots: string;

  /** Both folders are on one file system; `scratch` is this process's alone. */
  constructor(isolation: Isolation, scratch: string, snapshots: string) {
    this.#isolation = isolation;
    this.#scratch = scratch;
    this.#snapshots = snapshots;
  }

  async create(): Promise<Volume> {
    const volume = await this.#bare();
    for (const name of [CHECKOUT, HOME]) await this.#makeOwnedFolder(path.join(volume.files, name));
    return volume;
  }

  remove(volume: Volume): Promise<void> {
    return removeTree(path.dirname(volume.files));
  }

  /** The volume is of no further use, but must still be removed. */
  async freeze(volume: Volume, key: SnapshotKey, signal: AbortSignal): Promise<void> {
    const snapshot = this.#snapshotFolder(key);
    if (!this.#isolation.overlays) await this.#makeCopyable(volume, signal);
    const whole = volume.overlay ? await this.#copy(volume, signal) : volume;
    try {
      await mkdir(path.dirname(snapshot), { recursive: true, mode: 0o700 });
      await rename(path.dirname(whole.files), snapshot).catch(nullOn('ENOTEMPTY', 'EEXIST'));
    } finally {
      if (whole !== volume) await this.remove(whole);
    }
  }

  async thaw(key: SnapshotKey, signal: AbortSignal): Promise<Volume | null> {
    const snapshot = path.join(this.#snapshotFolder(key), FILES);
    if ((await access(snapshot).catch(nullOn('ENOENT'))) === null) return null;
    return this.#isolation.overlays ? this.overlay(snapshot) : this.#copy({ files: snapshot }, signal);
  }

  async overlay(snapshot: string): Promise<Volume> {
    const { files } = await this.#bare();
    const work = path.join(path.dirname(files), 'work');
    await mkdir(work);
    return { files, overlay: { snapshot, work } };
  }

  async forget(repositoryId: string): Promise<void> {
    const doomed = path.join(this.#scratch, randomUUID());
    await rename(this.#repositoryFolder(repositoryId), doomed).catch(nullOn('ENOENT'));
    await removeTree(doomed);
  }

  async #bare(): Promise<Volume> {
    const files = path.join(this.#scratch, randomUUID(), FILES);
    await this.#makeOwnedFolder(files);
    return { files };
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
    const target = await this.#bare();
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

  /** Kinds keep apart, since their files differ in owner and in the paths written into them. */
  #snapshotFolder({ repositoryId, name }: SnapshotKey): string {
    if (!SNAPSHOT_NAME.test(name)) throw new RangeError("A snapshot's name is 1 to 200 letters, digits and dashes");
    return path.join(this.#repositoryFolder(repositoryId), `${this.#isolation.kind}-${name}`);
  }
}
