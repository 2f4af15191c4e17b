import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Mirror } from '../workspace/mirror.ts';
import { declaredSubmodules } from '../workspace/submodules.ts';

/** Fills an empty mirror with the commit, its ancestors and its submodules, and with no other object. */
export async function copyPast(source: Mirror, commit: string, target: Mirror): Promise<void> {
  await target.fetchCommit({ url: source.git.dir }, commit);
  for (const submodule of await heldSubmodules(source, commit)) await target.fetchSubmodule(source.git.dir, submodule);
}

/** Lets an empty mirror read all that the source holds. What is written to it stays out of the source. */
export async function borrowObjects(source: Mirror, treeishes: readonly string[], target: Mirror): Promise<void> {
  await mkdir(target.git.dir, { recursive: true, mode: 0o700 });
  await target.git.bytes(['init', '--bare', '--quiet', '--template=']);
  await writeFile(join(target.git.dir, 'objects/info/alternates'), `${resolve(source.git.dir, 'objects')}\n`);
  for (const treeish of treeishes) {
    for (const commit of await heldSubmodules(source, treeish)) {
      await target.git.bytes(['update-ref', `refs/fetched/${commit}`, commit]);
    }
  }
}

async function heldSubmodules(mirror: Mirror, treeish: string): Promise<string[]> {
  const held: string[] = [];
  for (const { commit } of await declaredSubmodules(mirror.git, await mirror.trees.of(treeish))) {
    if (await mirror.history.has(commit)) held.push(commit);
  }
  return held;
}
