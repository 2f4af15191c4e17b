import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { glob, mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Environment } from '../config/environment.ts';
import type { Cache, CacheEntry } from '../lib/cache.ts';
import { Ancestry } from './ancestry.ts';
import { createGitCache, Git, type GitCache, GitError } from './git.ts';
import { History } from './history.ts';
import { fetchWithSizeLimit, sizeOfMirror, sweepMirror } from './mirror-disk.ts';
import { fetchableSubmodules } from './submodules.ts';
import { parseTags, type Tag, Tags } from './tags.ts';
import { Trees } from './trees.ts';

export interface Remote {
  readonly url: string;
  /** Where an HTTP `Authorization` header is needed, this runs a command with its value, and again if that is refused. */
  authorize?<T>(run: (header: string) => Promise<T>): Promise<T>;
}

export type PushResult =
  | { readonly status: 'pushed' }
  /** The branch is not at the expected commit. */
  | { readonly status: 'moved' }
  | { readonly status: 'refused'; readonly reason: string };

/** The locks that a fetch takes. Those of temporary indexes are not among them. */
const FETCH_LOCKS = ['{config,HEAD,shallow,packed-refs}.lock', 'refs/fetched/*.lock'];

/** A mirror that was used this recently is not evicted: a report, or `doctor` in another process, takes no hold. */
const GRACE_MS = 60 * 60_000;

/** A bare copy of one repository, which only the host touches. */
export class Mirror {
  readonly git: Git;
  readonly trees: Trees;
  readonly history: History;
  readonly tags: Tags;
  readonly ancestry: Ancestry;
  readonly #maxBytes: number;
  /** Two fetches at once would compete for the refs' locks. */
  readonly #fetchLock = pLimit(1);
  #isInitialised = false;

  constructor(dir: string, gitCache?: GitCache, maxBytes: number = Number.POSITIVE_INFINITY) {
    this.#maxBytes = maxBytes;
    this.git = new Git(dir, gitCache);
    this.trees = new Trees(this.git);
    this.history = new History(this.git);
    this.tags = new Tags(this.git);
    this.ancestry = new Ancestry(this.git, this.trees, this.tags);
  }

  /** Fetches the refs and the tags in their history, and returns the commit of each one that the remote has. */
  fetch(remote: Remote, refs: readonly string[]): Promise<Map<string, string>> {
    return this.#fetchLock(() => this.#fetch(remote, refs));
  }

  /** Fetches a commit and its ancestors, whether or not a ref of the remote names it. `tags` replace the remote's. */
  async fetchCommit(remote: Remote, commit: string, tags?: readonly Tag[]): Promise<void> {
    await this.#fetchLock(() => this.#fetch(remote, [], commit, tags));
  }

  /** The names of the remote's branches. */
  async branches(remote: Remote): Promise<string[]> {
    const listing = await authorized(remote, (config) =>
      this.git.line(['ls-remote', '--heads', '--', remote.url], { config }),
    );
    return [...refsIn(listing).keys()].map((ref) => ref.slice('refs/heads/'.length));
  }

  /** Fetches the commits' submodules with no credential. One that is private or gone stays empty, as in a plain clone. */
  async fetchSubmodules(origin: string, commits: readonly string[]): Promise<void> {
    for (const tip of new Set(commits)) {
      for (const { url, commit } of await fetchableSubmodules(this.git, await this.trees.of(tip), origin)) {
        await this.fetchSubmodule(url, commit);
      }
    }
  }

  /** Does nothing if the commit is here already, or cannot be fetched from that URL. */
  async fetchSubmodule(url: string, commit: string): Promise<void> {
    if (await this.history.has(`refs/fetched/${commit}`)) return;
    await this.#fetchLock(() => this.#fetchRef({ url }, commit)).catch((error) => {
      if (!(error instanceof GitError)) throw error;
    });
  }

  async #fetch(
    remote: Remote,
    refs: readonly string[],
    commit?: string,
    tags?: readonly Tag[],
  ): Promise<Map<string, string>> {
    if (await mkdir(this.git.dir, { recursive: true, mode: 0o700 })) this.#isInitialised = false;
    // Remove stale locks. One process owns the folder and fetches take turns, so only a killed git leaves them.
    for await (const lock of glob(FETCH_LOCKS, { cwd: this.git.dir }))
      await rm(join(this.git.dir, lock), { force: true });
    if (!this.#isInitialised) await this.git.bytes(['init', '--bare', '--quiet', '--template=']);
    this.#isInitialised = true;
    const remoteRefs = await this.#remoteRefs(remote, [...refs, 'refs/tags/*']);
    const tips = new Map<string, string>();
    for (const ref of refs) {
      const sha = remoteRefs.get(ref);
      if (sha) tips.set(ref, (await this.history.has(`refs/fetched/${sha}`)) ? sha : await this.#fetchRef(remote, ref));
    }
    if (commit) await this.#fetchRef(remote, commit);
    await this.tags.update(tags ?? parseTags(remoteRefs), (objects) => this.#download(remote, objects));
    return tips;
  }

  /** The result may hold extra refs, because git also matches names that only end in one of the patterns. */
  async #remoteRefs(remote: Remote, patterns: readonly string[]): Promise<Map<string, string>> {
    const args = ['ls-remote', '--', remote.url, ...patterns];
    return refsIn(await authorized(remote, (config) => this.git.line(args, { config })));
  }

  async #download(remote: Remote, wanted: readonly string[]): Promise<void> {
    const args = ['fetch', '--quiet', '--no-tags', '--update-shallow', '--stdin', '--', remote.url];
    const input = `${wanted.join('\n')}\n`;
    await authorized(remote, (config) =>
      fetchWithSizeLimit(this.git.dir, this.#maxBytes, (signal) =>
        this.git.bytes(args, { config: { ...config, 'fetch.unpackLimit': '1' }, input, signal }),
      ),
    );
  }

  /** The ref is created last, so that a fetch that was killed never looks complete. */
  async #fetchRef(remote: Remote, ref: string): Promise<string> {
    await this.#download(remote, [ref]);
    const sha = await this.git.line(['rev-parse', '--verify', 'FETCH_HEAD^{commit}']);
    await this.git.bytes(['update-ref', `refs/fetched/${sha}`, sha]);
    return sha;
  }

  /** Moves the branch to the commit, but only from `expected`. Null expects that there is no such branch. */
  async push(remote: Remote, sha: string, branch: string, expected: string | null): Promise<PushResult> {
    const ref = `refs/heads/${branch}`;
    const args = [
      'push',
      '--porcelain',
      `--force-with-lease=${ref}:${expected ?? ''}`,
      '--',
      remote.url,
      `${sha}:${ref}`,
    ];
    const send = async (config: GitConfig): Promise<PushResult> => {
      const { exitCode, stdout, stderr } = await this.git.attempt(args, { config });
      if (exitCode === 0) return { status: 'pushed' };
      const rejection = /^!\t.*?\t(.*)/m.exec(stdout.toString())?.[1];
      if (!rejection) throw new GitError(`git push failed: ${stderr.trim()}`);
      return refused(rejection, stderr);
    };
    try {
      const result = await authorized(remote, send);
      if (result.status === 'pushed') return result;
      // Git reports a lost race with the same words as other errors, so this checks where the branch is.
      return ((await this.#remoteRefs(remote, [ref])).get(ref) ?? null) === expected ? result : { status: 'moved' };
    } catch (error) {
      if (!(error instanceof GitError && /error: 403/.test(error.message))) throw error;
      return refused('HTTP 403', error.message);
    }
  }
}

function refused(summary: string, output: string): PushResult {
  return { status: 'refused', reason: [summary, ...(output.match(/\bremote:.*/g) ?? [])].join('\n') };
}

function refsIn(listing: string): Map<string, string> {
  const lines = listing.split('\n').map((line) => line.split('\t'));
  return new Map(lines.flatMap(([sha, ref]) => (sha && ref ? [[ref, sha]] : [])));
}

type GitConfig = Readonly<Record<string, string>>;

function authorized<T>(remote: Remote, run: (config: GitConfig) => Promise<T>): Promise<T> {
  return remote.authorize?.((header) => run({ 'http.extraHeader': `Authorization: ${header}` })) ?? run({});
}

/** The mirrors in one folder, one for each repository. */
export class Mirrors implements Cache {
  readonly #dir: string;
  readonly #maxBytes: number | undefined;
  readonly #gitCache = createGitCache();
  /** The key is the mirror's folder. */
  readonly #open = new Map<string, { readonly mirror: Mirror; usedAt: number; holds: number }>();

  /** `maxBytes` limits each repository's history. */
  constructor(dir: string, maxBytes?: number) {
    this.#dir = dir;
    this.#maxBytes = maxBytes;
  }

  of(repositoryId: string): Mirror {
    return this.#use(repositoryId).mirror;
  }

  /** Prevents the mirror's eviction until the result is disposed of. */
  hold(repositoryId: string): Disposable {
    const use = this.#use(repositoryId);
    use.holds += 1;
    return {
      [Symbol.dispose]: (): void => {
        use.holds -= 1;
        use.usedAt = Date.now();
      },
    };
  }

  async forget(repositoryId: string): Promise<void> {
    const { dir } = this.of(repositoryId).git;
    await rm(dir, { recursive: true, force: true });
    this.#open.delete(dir);
  }

  async scan(): Promise<CacheEntry[]> {
    for await (const name of glob('*.evicted', { cwd: this.#dir })) {
      await rm(join(this.#dir, name), { recursive: true, force: true });
    }
    const entries: CacheEntry[] = [];
    for await (const name of glob('{,.}*.git', { cwd: this.#dir })) {
      const dir = join(this.#dir, name);
      const writtenAt = (await stat(dir).catch(() => null))?.mtimeMs ?? 0;
      await sweepMirror(dir);
      const usedAt = Math.max(writtenAt, this.#open.get(dir)?.usedAt ?? 0);
      entries.push({ usedAt, bytes: await sizeOfMirror(dir), evict: () => this.#evict(dir, usedAt) });
    }
    return entries;
  }

  async #evict(dir: string, usedAtScan: number): Promise<boolean> {
    const { holds = 0, usedAt = 0 } = this.#open.get(dir) ?? {};
    if (holds > 0 || Date.now() - Math.max(usedAt, usedAtScan) < GRACE_MS) return false;
    const trash = join(this.#dir, `${randomUUID()}.evicted`);
    // The rename is synchronous, so that nobody can start using the mirror after the check or find half of it.
    renameSync(dir, trash);
    this.#open.delete(dir);
    await rm(trash, { recursive: true, force: true });
    return true;
  }

  #use(repositoryId: string): { readonly mirror: Mirror; usedAt: number; holds: number } {
    const dir = join(this.#dir, `${encodeURIComponent(repositoryId)}.git`);
    const use = this.#open.get(dir) ?? { mirror: new Mirror(dir, this.#gitCache, this.#maxBytes), usedAt: 0, holds: 0 };
    use.usedAt = Date.now();
    this.#open.set(dir, use);
    return use;
  }
}

export function mirrorsFor({ dataDir, repositoryBytes }: Environment): Mirrors {
  return new Mirrors(join(dataDir, 'mirrors'), repositoryBytes);
}
