import { posix } from 'node:path';
import type { TreeFiles } from '../../domain/files.ts';
import { readManifest } from './manifest.ts';

const INTEGRATION_TEST = /^tests\/([\w-]+)(?:\/main)?\.rs$/;

/** The layout of a tree's packages, by Cargo's conventions. */
export class Targets {
  readonly #paths: ReadonlySet<string>;
  /** The folders of the packages whose manifests leave every target where Cargo looks for it. */
  readonly #conventional: ReadonlySet<string>;

  constructor(paths: ReadonlySet<string>, conventional: ReadonlySet<string>) {
    this.#paths = paths;
    this.#conventional = conventional;
  }

  static async of(files: TreeFiles, manifests: readonly string[]): Promise<Targets> {
    const conventional = new Set<string>();
    for (const path of manifests) {
      const { package: settings, lib, bin, test } = await readManifest(files, path);
      const isMoved = [lib, ...bin, ...test].some((target) => 'path' in target || target.test === false);
      if (!isMoved && settings.autotests !== false) conventional.add(posix.dirname(path));
    }
    return new Targets(new Set(files.entries.map(({ path }) => path)), conventional);
  }

  /** The flags that pick the targets with these files' tests. None, so that every test runs, if one is in doubt. */
  flagsFor(files: readonly string[]): string[] {
    const flags = files.map((file) => this.#flagsFor(file));
    return flags.some((theirs) => theirs.length === 0) ? [] : [...new Set(flags.flat())];
  }

  /** The file of the innermost module of a test's name that has one, in the target with this root file. */
  fileOf(root: string, name: string): string {
    let [file, folder] = [root, posix.dirname(root)];
    for (const module of name.split('::').slice(0, -1)) {
      folder = posix.join(folder, module);
      file = [`${folder}.rs`, `${folder}/mod.rs`].find((path) => this.#paths.has(path)) ?? file;
    }
    return file;
  }

  #flagsFor(file: string): string[] {
    let folder = posix.dirname(file);
    while (folder !== posix.dirname(folder) && !this.#paths.has(`${folder}/Cargo.toml`)) folder = posix.dirname(folder);
    if (!this.#conventional.has(folder)) return [];
    const path = folder === '.' ? file : file.slice(folder.length + 1);
    const name = INTEGRATION_TEST.exec(path)?.[1];
    if (name) return [`--test=${name}`];
    if (!path.startsWith('src/')) return [];
    const has = (root: string): boolean => this.#paths.has(posix.join(folder, root));
    const hasProgram = has('src/main.rs') || path.startsWith('src/bin/');
    return [...(has('src/lib.rs') ? ['--lib'] : []), ...(hasProgram ? ['--bins'] : [])];
  }
}
