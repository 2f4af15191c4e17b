import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { AGENT_FILE_PATHS, type AgentFile } from '../../config/agent-file.ts';
import type { Commit } from '../../core/task/change.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { chooseBranch } from '../../workspace/branch-name.ts';
import { Git } from '../../workspace/git.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { declaredSubmodules, webOrigin } from '../../workspace/submodules.ts';
import { readTree } from '../../workspace/tree-files.ts';

/** The user's own repository. Its checked-out files and its index are never read or written, and its hooks never run. */
export class LocalRepository {
  readonly gitDir: string;
  /** The commit that was checked out when the repository was opened. */
  readonly head: string;
  /** The same for every work tree of one repository. */
  readonly id: string;
  readonly #git: Git;
  readonly #commonDir: string;
  readonly #folder: string;

  private constructor(folder: string, gitDir: string, commonDir: string, head: string) {
    this.#folder = folder;
    this.#commonDir = commonDir;
    this.gitDir = gitDir;
    this.head = head;
    this.id = `local-${createHash('sha256').update(commonDir).digest('hex').slice(0, 16)}`;
    this.#git = new Git(gitDir);
  }

  static async open(folder: string): Promise<LocalRepository> {
    const dir = resolve(folder);
    const args = ['-C', dir, 'rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
    const found = await execa('git', args, { reject: false });
    const [gitDir, commonDir] = found.exitCode === 0 ? found.stdout.split('\n') : [];
    if (!gitDir || !commonDir) throw new UsageError(`${dir} is not in a git repository. Name one with --repo.`);
    const head = await new Git(gitDir).attempt(['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']);
    if (head.exitCode !== 0) throw new UsageError(`${dir} has no commits yet. Commit the code first.`);
    return new LocalRepository(dir, gitDir, commonDir, head.stdout.toString().trim());
  }

  /** Reads the committed settings, as the task reads every other file. */
  async agentFiles(commit: string = this.head): Promise<AgentFile[]> {
    const files = await readTree(this.#git, commit);
    for (const wanted of AGENT_FILE_PATHS) {
      const name = files.entries.find(({ path }) => path.toLowerCase() === wanted)?.path;
      if (name) return [{ name, text: String(await files.read(name)) }];
      if (await this.#git.has(`${commit}:${wanted}`))
        throw new UsageError(`${wanted} is not a file, or a link to a file inside the repository. Make it one.`);
    }
    return [];
  }

  files(): Promise<TreeFiles> {
    return readTree(this.#git, this.head);
  }

  /** Copies the head into the mirror, with its submodules and those of some ancestors. Returns false if the head moved and is no longer reachable. */
  async copyTo(mirror: Mirror, ...ancestors: string[]): Promise<boolean> {
    await mirror.fetch({ url: this.gitDir }, ['HEAD']);
    if (!(await mirror.history.has(this.head))) return false;
    const commits = [this.head, ...ancestors];
    const submodules = [];
    for (const tip of commits) submodules.push(...(await declaredSubmodules(mirror.git, await mirror.trees.of(tip))));
    if (submodules.length === 0) return true;
    for (const { name, path, commit } of submodules) {
      for (const clone of await this.#clonesOf(name, path)) await mirror.fetchSubmodule(clone, commit);
    }
    const origin = webOrigin(await this.#setting('remote.origin.url'));
    if (origin) await mirror.fetchSubmodules(origin, commits);
    return true;
  }

  async author(): Promise<Commit['author']> {
    return {
      name: (await this.#setting('user.name')) || 'Redgreen',
      email: (await this.#setting('user.email')) || 'redgreen@localhost',
    };
  }

  /** Returns the branch's name, which differs from `name` if that conflicts with another branch. */
  async addBranch(name: string, { sha, parents }: Commit, mirror: Mirror): Promise<string> {
    const revisions = [sha, ...parents.map((parent) => `^${parent}`), ''].join('\n');
    await this.#git.bytes(['unpack-objects', '-q'], {
      input: await mirror.git.bytes(['pack-objects', '--revs', '--stdout', '-q'], { input: revisions }),
    });
    const { free, passedOver } = chooseBranch(name, await this.#branches());
    const atCommit = await this.#branches(`--points-at=${sha}`);
    const earlier = passedOver.find((branch) => atCommit.includes(branch));
    if (!earlier) await this.#git.bytes(['update-ref', `refs/heads/${free}`, sha, '']);
    return earlier ?? free;
  }

  /** The folder that a new branch needs and this user cannot write to, if there is one. */
  async readOnlyFolder(): Promise<string | null> {
    for (const folder of ['objects', 'refs'].map((name) => join(this.#commonDir, name))) {
      if (await access(folder, constants.W_OK).catch(() => true)) return folder;
    }
    return null;
  }

  async #branches(...filters: string[]): Promise<string[]> {
    const listing = await this.#git.line(['for-each-ref', '--format=%(refname:lstrip=2)', ...filters, 'refs/heads']);
    return listing.split('\n').filter(Boolean);
  }

  /** Finds a submodule's clones: under its name in the git folder, or in the work tree if cloned there first. */
  async #clonesOf(name: string, path: string): Promise<string[]> {
    const top = await execa('git', ['-C', this.#folder, 'rev-parse', '--show-toplevel'], { reject: false });
    const staysInside = (part: string): boolean => part !== '' && !part.split(/[/\\]/).includes('..');
    const inGitDir = staysInside(name) ? [this.gitDir, this.#commonDir].map((dir) => join(dir, 'modules', name)) : [];
    const inWorkTree = top.exitCode === 0 && staysInside(path) ? [join(top.stdout, path, '.git')] : [];
    return [...new Set([...inGitDir, ...inWorkTree])].filter((clone) => existsSync(clone));
  }

  async #setting(key: string): Promise<string> {
    return (await execa('git', ['--git-dir', this.gitDir, 'config', key], { reject: false })).stdout;
  }
}
