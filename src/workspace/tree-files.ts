import type { TreeFile, TreeFiles } from '../domain/files.ts';
import { FIXED, type Git } from './git.ts';

/** One `cat-file` call reads about this much. */
const BATCH_BYTES = 8 * 1024 * 1024;
const ENTRY = /^100\d{3} blob (\w+) +(\d+)\t(.+)$/s;

/** Git's line for each file, link and submodule. */
export function listTree(git: Git, tree: string): Promise<string[]> {
  return git.fields(['ls-tree', '-r', '-l', '-z', tree], FIXED);
}

export async function readTree(git: Git, tree: string): Promise<TreeFiles> {
  const entries = (await listTree(git, tree)).flatMap((entry): TreeFile[] => {
    const [, blob, size, path] = ENTRY.exec(entry) ?? [];
    return blob && path ? [{ path, blob, size: Number(size) }] : [];
  });
  const byPath = new Map(entries.map((file) => [file.path, file]));
  return {
    entries,
    read: async (path) => {
      const file = byPath.get(path);
      return file ? git.bytes(['cat-file', 'blob', file.blob], FIXED) : null;
    },
    readMany: (files) => readBlobs(git, files),
  };
}

async function* readBlobs(git: Git, files: readonly TreeFile[]): AsyncIterable<{ file: TreeFile; bytes: Buffer }> {
  for (const batch of batches(files)) {
    const output = await git.bytes(['cat-file', '--batch'], { input: batch.map(({ blob }) => `${blob}\n`).join('') });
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
