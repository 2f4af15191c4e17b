import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LocalRepository } from '../../../hosts/terminal/local-repository.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import type { Instance } from './instances.ts';

const GITHUB = 'https://github.com';

/** Copies an instance's base commit, with its history and submodules, into the mirror of its repository. */
export type Source = (instance: Instance, mirror: Mirror) => Promise<void>;

/** The mirror is kept, so each instance downloads only the commits that no earlier one needed. */
export const fromGitHub: Source = async ({ repo, base_commit }, mirror) => {
  if (!(await mirror.history.has(`refs/fetched/${base_commit}`))) {
    await mirror.fetchCommit({ url: `${GITHUB}/${repo}.git` }, base_commit);
  }
  await mirror.fetchSubmodules(`${GITHUB}/${repo}`, [base_commit]);
};

/** Throws at once if the folder lacks a clone that one of the instances needs. */
export function fromClones(folder: string, instances: readonly Instance[]): Source {
  for (const repo of new Set(instances.map(({ repo }) => repo))) findClone(folder, repo);
  return async ({ repo, base_commit }, mirror) => {
    const clone = await LocalRepository.open(findClone(folder, repo));
    await mirror.fetchCommit({ url: clone.gitDir }, base_commit);
    await clone.copyTo(mirror, base_commit);
  };
}

function findClone(folder: string, repo: string): string {
  const names = [repo, repo.replace('/', '__')];
  const clone = names
    .flatMap((name) => [resolve(folder, name), resolve(folder, `${name}.git`)])
    .find((dir) => ['.git', 'HEAD'].some((entry) => existsSync(join(dir, entry))));
  if (clone) return clone;
  throw new UsageError(`${folder} has no clone at ${names.join(' or ')}. Clone it there, or leave out --clones.`);
}
