import type { Box, Command } from '../domain/sandbox.ts';
import { GitError } from './git.ts';
import type { Mirror } from './mirror.ts';

const GIT_TIMEOUT_MS = 10 * 60_000;
const MAX_PATCH_MEGABYTES = 20;

/** Inode numbers and change times do not survive the copy of a snapshot, so git must not go by them. */
const INIT = `git init --quiet --template= .
git config core.checkStat minimal
git config core.trustCtime false
git config core.quotePath false
git config user.name Redgreen
git config user.email redgreen@localhost`;

/** The index is set aside, so that whatever a model does with git, a capture starts from the tree that it was given. */
const SWITCH = `git update-ref --no-deref HEAD "$1"
git reset --quiet --hard "$1"
cp -p .git/index "$HOME/.redgreen-index"`;

const CAPTURE = `tree=$1
shift
export GIT_INDEX_FILE="$HOME/.redgreen-capture"
cp -p "$HOME/.redgreen-index" "$GIT_INDEX_FILE"
git add --update
[ $# -eq 0 ] || git ls-files -z --others --exclude-standard -- "$@" | git update-index --add -z --stdin
git diff-index --cached -p --binary --full-index --no-renames --no-ext-diff --no-textconv "$tree"`;

const UNTRACKED = 'GIT_INDEX_FILE="$HOME/.redgreen-capture" git ls-files -z --others --exclude-standard';

/** The checkout's changes cannot be taken, for a reason that whoever made them can mend. */
export class CaptureError extends Error {
  override readonly name = 'CaptureError';
}

/** A tree's files in a box. Git objects go in on standard input, and nothing but a patch comes out. */
export class Checkout implements AsyncDisposable {
  readonly box: Box;
  readonly #mirror: Mirror;
  #tree: string | null = null;

  constructor(box: Box, mirror: Mirror) {
    this.box = box;
    this.#mirror = mirror;
  }

  /** Sets every tracked file to its content in the tree. Other files, such as installed ones, stay. */
  async switchTo(tree: string): Promise<void> {
    const commit = await this.#mirror.history.scratch(tree);
    const present = this.#tree ?? (await this.#presentTree());
    const pack = this.#mirror.git.stream(
      ['pack-objects', '--revs', '--stdout', '-q'],
      `${commit}\n${present ? `^${present}\n` : ''}`,
    );
    try {
      // Loose objects suit the few files of a change, and one pack the many of a first checkout.
      const receive = present ? 'git unpack-objects -q' : `${INIT}\ngit index-pack --stdin`;
      await this.#git(`${receive}\n${SWITCH}`, [commit], { stdin: pack.stdout });
    } finally {
      pack.kill();
      await pack;
    }
    this.#tree = tree;
  }

  /** The tracked files as they now stand, with those new files that are listed, as a tree in the mirror. */
  async capture(listed: readonly string[] = []): Promise<string> {
    if (!this.#tree) throw new Error('Nothing is checked out.');
    try {
      const patch = await this.#git(CAPTURE, [this.#tree, ...listed], {
        maxOutputBytes: MAX_PATCH_MEGABYTES * 2 ** 20,
      });
      return await this.#mirror.trees.apply(this.#tree, patch);
    } catch (error) {
      throw error instanceof GitError ? new CaptureError(error.message) : error;
    }
  }

  /** The new files that the last capture left out. */
  async leftOut(): Promise<string[]> {
    const { stdout } = await this.box.run({ argv: ['sh', '-c', UNTRACKED], timeoutMs: GIT_TIMEOUT_MS });
    return stdout.toString().split('\0').slice(0, -1);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.box.close();
  }

  /** The tree that a thawed box already holds, if the mirror can tell what is in it. */
  async #presentTree(): Promise<string | null> {
    const { stdout } = await this.box.run({
      argv: ['git', 'rev-parse', '--verify', '-q', 'HEAD^{tree}'],
      timeoutMs: GIT_TIMEOUT_MS,
    });
    const tree = stdout.toString().trim();
    return /^[0-9a-f]{40}$/.test(tree) && (await this.#mirror.history.has(tree)) ? tree : null;
  }

  async #git(
    script: string,
    args: readonly string[],
    options: Pick<Command, 'stdin' | 'maxOutputBytes'>,
  ): Promise<Buffer> {
    const { exitCode, stdout, stderr, truncated } = await this.box.run({
      ...options,
      argv: ['sh', '-ec', script, 'sh', ...args],
      env: { GIT_LITERAL_PATHSPECS: '1' },
      timeoutMs: GIT_TIMEOUT_MS,
    });
    if (exitCode !== 0) throw new GitError(`git failed in the checkout: ${stderr.toString().trim()}`);
    if (truncated) throw new GitError(`The change is larger than ${MAX_PATCH_MEGABYTES} MB.`);
    return stdout;
  }
}
