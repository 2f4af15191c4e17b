import fs from 'node:fs';
import path from 'node:path';
import { isWithin } from '../host-files.ts';

export interface TreeLimits {
  readonly bytes: number;
  readonly entries: number;
}

/**
 * Writes archives' entries into a folder, and never outside it, whatever their names and links are. Everybody may
 * read the result, and only its owner may write it. The calls block, so it is for a worker thread.
 */
export class Tree {
  #bytes = 0;
  #entries = 0;
  readonly #root: string;
  readonly #limits: TreeLimits;
  /** The real path of each folder that was entered. No folder is ever replaced, so these stay inside the root. */
  readonly #folders = new Map<string, string>();

  /** `root` is a real path that does not exist yet. */
  constructor(root: string, limits: TreeLimits) {
    this.#root = root;
    this.#limits = limits;
    this.#folders.set('.', this.#enter(root));
  }

  addFolder(name: string): string {
    const normal = this.#normal(name);
    const real =
      this.#folders.get(normal) ?? this.#enter(path.join(this.addFolder(path.dirname(normal)), path.basename(normal)));
    this.#folders.set(normal, real);
    return real;
  }

  async addFile(
    name: string,
    content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    { mode = 0, mtime }: { readonly mode?: number; readonly mtime?: Date },
  ): Promise<string> {
    const file = this.#vacate(name);
    const descriptor = fs.openSync(file, 'wx');
    try {
      for await (const chunk of content) {
        this.#count(chunk.length, 0);
        fs.writeFileSync(descriptor, chunk);
      }
      fs.fchmodSync(descriptor, mode & 0o111 ? 0o755 : 0o644);
      // Python uses a compiled module only if its source has the time that it had in the build.
      if (mtime) fs.futimesSync(descriptor, mtime, mtime);
    } finally {
      fs.closeSync(descriptor);
    }
    return file;
  }

  addHardLink(name: string, existing: string): void {
    fs.linkSync(this.regularFile(existing), this.#vacate(name));
  }

  /** As in conda, a folder that another package has filled stays. A link to the build machine's files is left out. */
  addSymbolicLink(name: string, target: string): void {
    const link = this.#locate(name);
    const isFolder = fs.lstatSync(link, { throwIfNoEntry: false })?.isDirectory();
    const staysInside = !path.isAbsolute(target) && isWithin(this.#root, path.resolve(path.dirname(link), target));
    if (staysInside && !isFolder) fs.symlinkSync(target, this.#vacate(name));
  }

  /** Returns the real path of a file that was added. */
  regularFile(name: string): string {
    const file = this.#locate(name);
    if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) throw new RangeError(`${name} is not a file in it`);
    return file;
  }

  /** Removes an earlier file or link of that name, so that nothing is written through it. */
  #vacate(name: string): string {
    this.#count(0, 1);
    const file = this.#locate(name);
    if (fs.lstatSync(file, { throwIfNoEntry: false })) fs.unlinkSync(file);
    return file;
  }

  #locate(name: string): string {
    const normal = this.#normal(name);
    return path.join(this.addFolder(path.dirname(normal)), path.basename(normal));
  }

  #normal(name: string): string {
    if (path.isAbsolute(name) || name.split('/').includes('..')) throw new RangeError(`${name} is outside its folder`);
    return path.join(name, '.').replace(/\/$/, '');
  }

  #enter(folder: string): string {
    if (!fs.lstatSync(folder, { throwIfNoEntry: false })) {
      this.#count(0, 1);
      fs.mkdirSync(folder);
      fs.chmodSync(folder, 0o755);
    }
    const real = fs.realpathSync.native(folder);
    const isFolderInside = isWithin(this.#root, real) && fs.statSync(real).isDirectory();
    if (!isFolderInside) throw new RangeError(`${path.relative(this.#root, folder)} is not a folder inside it`);
    return real;
  }

  #count(bytes: number, entries: number): void {
    this.#bytes += bytes;
    this.#entries += entries;
    if (this.#bytes > this.#limits.bytes || this.#entries > this.#limits.entries) {
      throw new RangeError(`the packages hold more than ${this.#limits.bytes} bytes or ${this.#limits.entries} files`);
    }
  }
}
