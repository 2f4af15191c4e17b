import { posix } from 'node:path';
import type { TreeFile, TreeFiles } from '../lib/files.ts';
import { CACHEABLE, type Git } from './git.ts';

/** One `cat-file` call reads about this much. */
const BATCH_BYTES = 8 * 1024 * 1024;
/** Every stage reads the same few manifests. A larger batch is source code, which would push them out of the cache. */
const MAX_CACHED_BATCH_BYTES = 1024 * 1024;
const MAX_LINKED_PATHS = 5000;
/** Linux gives up after this many links, which is also how a loop ends. */
const MAX_LINKS_IN_PATH = 40;
const MAX_LINK_BYTES = 1024;
const LINK_MODE = '120000';
const ENTRY = /^(\d{6}) (blob|commit) (\w+) +(\d+|-)\t(.+)$/s;

export interface Submodule {
  readonly path: string;
  readonly commit: string;
}

interface Listing {
  /** The paths of all three kinds, in git's order. */
  readonly paths: readonly string[];
  readonly regular: readonly TreeFile[];
  readonly links: readonly TreeFile[];
  readonly submodules: readonly Submodule[];
}

export function listTree(git: Git, tree: string): Promise<Listing> {
  return git.remember(`listing ${tree}`, async () => {
    const [paths, regular, links, submodules]: [string[], TreeFile[], TreeFile[], Submodule[]] = [[], [], [], []];
    for (const entry of await git.fields(['ls-tree', '-r', '-l', '-z', tree], CACHEABLE)) {
      const [, mode, type, id, size, path] = ENTRY.exec(entry) ?? [];
      if (!id || !path) continue;
      paths.push(path);
      if (type === 'commit') submodules.push({ path, commit: id });
      else (mode === LINK_MODE ? links : regular).push({ path, blob: id, size: Number(size) });
    }
    return { paths, regular, links, submodules };
  });
}

export function readTree(git: Git, tree: string): Promise<TreeFiles> {
  return git.remember(`files ${tree}`, async () => filesOf(git, await listTree(git, tree)));
}

async function filesOf(git: Git, { regular, links }: Listing): Promise<TreeFiles> {
  const entries = links.length === 0 ? regular : [...regular, ...(await linkedFiles(git, regular, links))];
  const byPath = new Map(entries.map((file) => [file.path, file]));
  return {
    entries,
    read: async (path) => {
      const file = byPath.get(path);
      return file ? git.bytes(['cat-file', 'blob', file.blob], CACHEABLE) : null;
    },
    readMany: (files) => readBlobs(git, files),
  };
}

/** Lists the files that links lead to, under the links' paths. At the limit, the deepest paths are dropped first. */
async function linkedFiles(git: Git, regular: readonly TreeFile[], links: readonly TreeFile[]): Promise<TreeFile[]> {
  const depthOf = ({ path }: TreeFile): number => path.split('/').length;
  const followed = links
    .filter(({ size }) => size <= MAX_LINK_BYTES)
    .sort((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_LINKED_PATHS);
  const targets = new Map<string, string>();
  for await (const { file, bytes } of readBlobs(git, followed)) targets.set(file.path, bytes.toString());
  const files = new Map(regular.map((file) => [file.path, file]));
  const folders = namesByFolder([...files.keys(), ...targets.keys()]);

  const found: TreeFile[] = [];
  // `parents` holds the real folders that a path has come through. A link back to one of them is a loop.
  const queue = followed.map(({ path }) => ({ path, real: path, parents: [posix.dirname(path)] }));
  for (const { path, real, parents } of queue) {
    const target = await resolveLinks(real, (link) => targets.get(link) ?? null);
    if (!target || parents.some((parent) => `${parent}/`.startsWith(`${target}/`))) continue;
    const file = files.get(target);
    if (file) found.push({ ...file, path, isLinked: true });
    for (const name of folders.get(target) ?? []) {
      if (queue.length >= MAX_LINKED_PATHS) break;
      queue.push({ path: `${path}/${name}`, real: `${target}/${name}`, parents: [...parents, target] });
    }
  }
  return found;
}

function namesByFolder(paths: readonly string[]): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  for (let path of paths) {
    for (let isNew = true; isNew && path.includes('/'); path = posix.dirname(path)) {
      const names = folders.get(posix.dirname(path)) ?? new Set();
      isNew = names.size === 0;
      folders.set(posix.dirname(path), names.add(posix.basename(path)));
    }
  }
  return folders;
}

async function* readBlobs(git: Git, files: readonly TreeFile[]): AsyncIterable<{ file: TreeFile; bytes: Buffer }> {
  for (const batch of batches(files)) {
    const input = batch.map(({ blob }) => `${blob}\n`).join('');
    const isSmall = batch.reduce((sum, { size }) => sum + size, 0) <= MAX_CACHED_BATCH_BYTES;
    const output = await git.bytes(['cat-file', '--batch'], { ...(isSmall && CACHEABLE), input });
    let offset = 0;
    for (const file of batch) {
      const start = output.indexOf('\n', offset) + 1;
      yield { file, bytes: output.subarray(start, start + file.size) };
      offset = start + file.size + 1;
    }
  }
}

function* batches(files: readonly TreeFile[]): Iterable<TreeFile[]> {
  let batch: TreeFile[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.size;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/**
 * The path that a repository's path leads to once its symbolic links are followed, whether or not anything is there.
 * Null for a loop, and for a link that leaves the repository. `readLink` returns null for anything but a link.
 */
export async function resolveLinks(
  path: string,
  readLink: (path: string) => string | null | Promise<string | null>,
): Promise<string | null> {
  const resolved: string[] = [];
  const pending = path.split('/');
  let followed = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (resolved.pop() === undefined) return null;
      continue;
    }
    const target = await readLink([...resolved, name].join('/'));
    if (target === null) resolved.push(name);
    else if (target.startsWith('/') || target.length > MAX_LINK_BYTES || ++followed > MAX_LINKS_IN_PATH) return null;
    else pending.unshift(...target.split('/'));
  }
  return resolved.join('/');
}
