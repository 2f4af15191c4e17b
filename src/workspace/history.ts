import type { PastChange } from '../codemap/types.ts';
import type { Commit } from '../core/task/change.ts';
import { CACHEABLE, type Git, GitError } from './git.ts';

const SCRATCH_AUTHOR = { name: 'Redgreen', email: 'redgreen@localhost' };
const MAX_SEARCH_HITS = 8;
const RECENT_COMMITS = 1000;

export interface Merged {
  readonly tree: string;
  /** Paths that did not merge. In the tree, their text holds conflict markers. */
  readonly conflicts: string[];
}

/** Reads and makes commits in a mirror. */
export class History {
  readonly #git: Git;

  constructor(git: Git) {
    this.#git = git;
  }

  has(object: string): Promise<boolean> {
    return this.#git.has(object);
  }

  /** Null when the two share no history. */
  async mergeBase(a: string, b: string): Promise<string | null> {
    const { exitCode, stdout, stderr } = await this.#git.attempt(['merge-base', a, b]);
    if (exitCode === 0) return stdout.toString().trim();
    if (exitCode === 1) return null;
    throw new GitError(`git merge-base failed: ${stderr.trim()}`);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.has(ancestor)) && (await this.mergeBase(commit, ancestor)) === ancestor;
  }

  /** The same fields always give the same commit. */
  commit({ tree, parents, message, author, time }: Omit<Commit, 'sha'>): Promise<string> {
    const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, author.name],
      [`GIT_${role}_EMAIL`, author.email],
      [`GIT_${role}_DATE`, `@${time} +0000`],
    ]);
    const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
    return this.#git.line(args, { input: message, env: Object.fromEntries(identity), isCacheable: true });
  }

  /** Wraps a tree in a commit, for git commands that need one. */
  scratch(tree: string, parents: string[] = []): Promise<string> {
    return this.commit({ tree, parents, message: 'Checkout\n', author: SCRATCH_AUTHOR, time: 0 });
  }

  async merge(ours: string, theirs: string): Promise<Merged> {
    const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
    const { exitCode, stdout, stderr } = await this.#git.attempt(args);
    const [tree, ...conflicts] = stdout.toString().split('\0').filter(Boolean);
    if (!tree || (exitCode !== 0 && exitCode !== 1)) throw new GitError(`git merge-tree failed: ${stderr.trim()}`);
    return { tree, conflicts };
  }

  /** Applies the changes between `from` and `to` to `onto`. All three are trees. */
  async replay(from: string, to: string, onto: string): Promise<Merged> {
    const ancestor = await this.scratch(from);
    return this.merge(await this.scratch(to, [ancestor]), await this.scratch(onto, [ancestor]));
  }

  /** The latest commits up to `tip`, newest first. Merges and first commits, which change everything, are left out. */
  async recent(tip: string): Promise<PastChange[]> {
    const format = ['-z', '--format=%x00%H %s', '--name-only', '--no-renames', '--no-show-signature'];
    const args = ['log', '--min-parents=1', '--max-parents=1', `--max-count=${RECENT_COMMITS}`, ...format, tip, '--'];
    const records = (await this.#git.bytes(args, CACHEABLE)).toString().slice(1).split('\0\0').filter(Boolean);
    return records.map((record) => {
      const [heading = '', ...paths] = record.replace('\0\n', '\0').split('\0').filter(Boolean);
      const [sha = '', ...words] = heading.split(' ');
      return { sha, subject: words.join(' '), paths };
    });
  }

  /** The latest commits up to `tip` whose message holds the text, each with the files that it changed. */
  search(tip: string, text: string): Promise<string> {
    const matching = [`--grep=${text.replaceAll('\0', '')}`, '--fixed-strings', '--regexp-ignore-case', '--no-merges'];
    const format = ['--format=%n%h %as %s%n%b', '--name-only', `--max-count=${MAX_SEARCH_HITS}`];
    return this.#git.line(['log', ...matching, ...format, tip, '--']);
  }
}
