import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Mirror } from '../../workspace/mirror.ts';
import { declaredSubmodules } from '../../workspace/submodules.ts';
import type { Tag } from '../../workspace/tags.ts';
import type { ReplayCase } from './types.ts';

type Commits = Pick<ReplayCase, 'base' | 'fix'>;

/** Fills an empty mirror with the base, its ancestors, their tags and its submodules, and with no other object. */
export async function copyPast(source: Mirror, { base, fix }: Commits, target: Mirror): Promise<void> {
  await target.fetchCommit({ url: source.git.dir }, base, await tagsBefore(source, { base, fix }));
  for (const submodule of await presentSubmodules(source, base)) await target.fetchSubmodule(source.git.dir, submodule);
}

/** Lets an empty mirror read the source's objects through git alternates. Its writes never reach the source. */
export async function borrowObjects(source: Mirror, { base, fix }: Commits, target: Mirror): Promise<void> {
  await mkdir(target.git.dir, { recursive: true, mode: 0o700 });
  await target.git.bytes(['init', '--bare', '--quiet', '--template=']);
  await writeFile(join(target.git.dir, 'objects/info/alternates'), `${resolve(source.git.dir, 'objects')}\n`);
  await writeFile(
    join(target.git.dir, 'shallow'),
    (await source.ancestry.shallowCommits()).map((sha) => `${sha}\n`),
  );
  await target.tags.set(await tagsBefore(source, { base, fix }));
  for (const treeish of [base, fix]) {
    for (const commit of await presentSubmodules(source, treeish)) {
      await target.git.bytes(['update-ref', `refs/fetched/${commit}`, commit]);
    }
  }
}

/** Leaves out tags made after the fix, which may describe it. Lightweight tags have no date or message, and stay. */
async function tagsBefore({ git, tags }: Mirror, { base, fix }: Commits): Promise<Tag[]> {
  const fixedAt = Number(await git.line(['log', '-1', '--format=%ct', fix, '--']));
  const format = '--format=%(refname) %(taggerdate:unix)';
  const lines = (await git.line(['for-each-ref', format, `--merged=${base}`, 'refs/tags'])).split('\n');
  const past = new Set(
    lines.map((line) => line.split(' ')).flatMap(([ref, at = 0]) => (Number(at) < fixedAt ? ref : [])),
  );
  return (await tags.list()).filter(({ ref }) => past.has(ref));
}

async function presentSubmodules(mirror: Mirror, treeish: string): Promise<string[]> {
  const present: string[] = [];
  for (const { commit } of await declaredSubmodules(mirror.git, await mirror.trees.of(treeish))) {
    if (await mirror.history.has(commit)) present.push(commit);
  }
  return present;
}
