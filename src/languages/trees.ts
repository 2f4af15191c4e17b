import { createHash } from 'node:crypto';
import type { TreeFiles } from '../lib/files.ts';

type PathTest = (path: string) => boolean;

export function hashOf(...values: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex');
}

/** Changes exactly when one of the matching files is added, removed or edited. */
export function hashFiles(files: TreeFiles, matches: PathTest = () => true): string {
  return hashOf([...blobs(files, matches)].map(([path, blob]) => `${blob} ${path}`).sort());
}

/** The matching files that were added, removed or edited, sorted. */
export function changedPaths(before: TreeFiles, after: TreeFiles, matches: PathTest): string[] {
  const [old, current] = [blobs(before, matches), blobs(after, matches)];
  return [...new Set([...old.keys(), ...current.keys()])].filter((path) => old.get(path) !== current.get(path)).sort();
}

function blobs(files: TreeFiles, matches: PathTest): Map<string, string> {
  return new Map(files.entries.filter(({ path }) => matches(path)).map(({ path, blob }) => [path, blob]));
}
