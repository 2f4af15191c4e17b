import { createHash } from 'node:crypto';
import type { TreeFiles } from '../lib/files.ts';

type PathTest = (path: string) => boolean;

export function hashOf(...values: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex');
}

/** Changes exactly when one of the matching files is added, removed or edited. */
export function hashFiles(files: TreeFiles, matches: PathTest = () => true): string {
  const matching = files.entries.filter(({ path }) => matches(path));
  return hashOf(matching.map(({ path, blob }) => `${blob} ${path}`).sort());
}

/** The matching files that were added, removed or edited, sorted. */
export function changedPaths(before: TreeFiles, after: TreeFiles, matches: PathTest): string[] {
  const old = new Map(before.entries.map(({ path, blob }) => [path, blob]));
  const changed: string[] = [];
  for (const { path, blob } of after.entries) {
    if (old.get(path) !== blob) changed.push(path);
    old.delete(path);
  }
  // Matching costs far more than comparing, so it comes last.
  return [...changed, ...old.keys()].filter((path) => matches(path)).sort();
}
