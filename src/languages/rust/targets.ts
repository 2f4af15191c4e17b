import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { quote } from '../shell-line.ts';
import { type Manifest, readManifest } from './manifest.ts';

const INTEGRATION_TEST = /^tests\/([\w-]+)(?:\/main)?\.rs$/;

/** The layout of a tree's packages, by their manifests and Cargo's conventions. */
export class Targets {
  readonly #paths: ReadonlySet<string>;
  /** By the package's folder. */
  readonly #manifests: ReadonlyMap<string, Manifest>;

  constructor(paths: ReadonlySet<string>, manifests: ReadonlyMap<string, Manifest>) {
    this.#paths = paths;
    this.#manifests = manifests;
  }

  static async of(files: TreeFiles, paths: readonly string[]): Promise<Targets> {
    const manifests = new Map<string, Manifest>();
    for (const path of paths) manifests.set(posix.dirname(path), await readManifest(files, path));
    return new Targets(new Set(files.entries.map(({ path }) => path)), manifests);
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

  /** The folder of the package that a file belongs to. */
  #packageOf(file: string): string {
    let folder = posix.dirname(file);
    while (folder !== posix.dirname(folder) && !this.#paths.has(`${folder}/Cargo.toml`)) folder = posix.dirname(folder);
    return folder;
  }

  #flagsFor(file: string): string[] {
    const folder = this.#packageOf(file);
    const manifest = this.#manifests.get(folder);
    if (!manifest) return [];
    const path = folder === '.' ? file : file.slice(folder.length + 1);
    const name = integrationTestAt(path, manifest);
    if (name !== null) return [quote(`--test=${name}`)];
    const isConventional = [manifest.lib, ...manifest.bin].every((it) => !('path' in it) && it.test !== false);
    if (!path.startsWith('src/') || !isConventional) return [];
    const has = (root: string): boolean => this.#paths.has(posix.join(folder, root));
    const hasProgram = has('src/main.rs') || path.startsWith('src/bin/');
    return [...(has('src/lib.rs') ? ['--lib'] : []), ...(hasProgram ? ['--bins'] : [])];
  }
}

/** The name of the test target with this root file. Null for one that a plain `cargo test` might leave out. */
function integrationTestAt(path: string, { package: settings, test: declared }: Manifest): string | null {
  const usual = INTEGRATION_TEST.exec(path)?.[1] ?? null;
  const target = declared.find((it) =>
    typeof it.path === 'string' ? posix.normalize(it.path) === path : it.name === usual,
  );
  if (target) {
    const isAlwaysRun = target.test !== false && !('required-features' in target);
    return isAlwaysRun && typeof target.name === 'string' ? target.name : null;
  }
  // In the 2015 edition, declaring one test ends the search for others.
  const isSearched = settings.autotests ?? (declared.length === 0 || (settings.edition ?? '2015') !== '2015');
  return isSearched && !declared.some(({ name }) => name === usual) ? usual : null;
}
