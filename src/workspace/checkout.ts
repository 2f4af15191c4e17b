import { PassThrough, Readable } from 'node:stream';
import type { Pins } from '../core/task/change.ts';
import { turnToSpawn } from '../lib/turn-to-spawn.ts';
import type { Command, Sandbox } from '../sandbox/types.ts';
import {
  CAPTURE,
  CHECKOUT,
  IGNORED,
  NO_HISTORY,
  SUBMODULE_CHECKOUT,
  SUBMODULE_HEAD,
  UNTRACKED,
} from './checkout-scripts.ts';
import { GitError } from './git.ts';
import type { Mirror } from './mirror.ts';
import { fetchedSubmodules } from './submodules.ts';
import type { Submodule } from './tree-files.ts';

const GIT_TIMEOUT_MS = 10 * 60_000;
const MAX_PATCH_MEGABYTES = 20;

type Chunks = AsyncIterable<Buffer> | Iterable<string>;

/** The checkout's changes cannot be captured, for a reason that their author can fix. */
export class CaptureError extends Error {
  override readonly name = 'CaptureError';
}

/** A tree's files in a sandbox. Git objects go in on standard input, and nothing but a patch comes out. */
export class Checkout implements AsyncDisposable {
  readonly sandbox: Sandbox;
  readonly #mirror: Mirror;
  readonly #pins: Pick<Pins, 'base' | 'start'> | null;
  #tree: string | null = null;

  /** The pins say which commit's history git shows in the checkout. */
  constructor(sandbox: Sandbox, mirror: Mirror, pins: Pick<Pins, 'base' | 'start'> | null = null) {
    this.#pins = pins;
    this.sandbox = sandbox;
    this.#mirror = mirror;
  }

  /** Returns a checkout whose first command calls `fill`, which must check the tree out. Every command waits for that. */
  deferring(tree: string, fill: () => Promise<unknown>): Checkout {
    const { sandbox } = this;
    let filling: Promise<unknown> | undefined;
    const filled = (): Promise<unknown> => (filling ??= fill());
    const waiting: Sandbox = {
      ...sandbox,
      run: (command) => filled().then(() => sandbox.run(command)),
      start: (command) => filled().then(() => sandbox.start(command)),
      snapshot: (key, note) => filled().then(() => sandbox.snapshot(key, note)),
    };
    const deferred = new Checkout(waiting, this.#mirror, this.#pins);
    deferred.#tree = tree;
    return deferred;
  }

  /** The tree that was last checked out. */
  get tree(): string {
    if (!this.#tree) throw new Error('Nothing is checked out.');
    return this.#tree;
  }

  /** Sets every tracked file to its content in the tree. Other files, such as installed ones, stay. */
  async switchTo(tree: string): Promise<void> {
    const { history, trees, ancestry } = this.#mirror;
    const commit = await history.scratch(tree);
    const tip = this.#pins && (await ancestry.tipFor(tree, this.#pins));
    const tipTree = await trees.of(tip ?? tree);
    const targetTree = await trees.of(tree);
    const reportedTree = Promise.withResolvers<string>();
    const revisions = reportedTree.promise.then((reported) => this.#missing([commit, tipTree], reported));
    await using archive = tip ? await ancestry.open(tip) : null;
    await this.#send(revisions, CHECKOUT, [commit, tip ?? '', targetTree === tipTree ? '' : targetTree], {
      before: archive?.createReadStream() ?? [NO_HISTORY],
      onOutput: (chunk) => reportedTree.resolve(chunk.toString().trim()),
    });
    for (const submodule of await fetchedSubmodules(this.#mirror.git, tree)) await this.#fillSubmodule(submodule);
    this.#tree = tree;
  }

  /** Replaces the content of a tracked file, until the next switch. */
  async write(path: string, content: Buffer): Promise<void> {
    await this.#git('cat >"./$1"', [path], { stdin: content });
  }

  /** Stores the tracked files and the listed new files as a tree in the mirror, and returns its id. */
  async capture(listedPaths: readonly string[] = []): Promise<string> {
    if (listedPaths.some((path) => path.includes('\0'))) throw new CaptureError('A listed path holds a NUL character.');
    try {
      const patch = await this.#git(CAPTURE, [this.tree, ...listedPaths], {
        maxOutputBytes: MAX_PATCH_MEGABYTES * 2 ** 20,
      });
      return await this.#mirror.trees.apply(this.tree, patch);
    } catch (error) {
      throw error instanceof GitError ? new CaptureError(error.message) : error;
    }
  }

  /** The new files that the last capture left out. */
  leftOut(): Promise<string[]> {
    return this.#list(UNTRACKED, []);
  }

  /** The files in these listed folders that the last capture left out because git ignores them. */
  ignoredIn(folders: readonly string[]): Promise<string[]> {
    return this.#list(IGNORED, folders);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.sandbox.close();
  }

  async #list(script: string, args: readonly string[]): Promise<string[]> {
    const { stdout } = await this.sandbox.run({ argv: ['sh', '-c', script, 'sh', ...args], timeoutMs: GIT_TIMEOUT_MS });
    return stdout.toString().split('\0').slice(0, -1);
  }

  async #fillSubmodule({ path, commit }: Submodule): Promise<void> {
    const { history, trees } = this.#mirror;
    const wanted = await history.scratch(await trees.of(commit));
    const currentHead = (await this.#git(SUBMODULE_HEAD, [path], {})).toString().trim();
    if (currentHead !== wanted) await this.#send(Promise.resolve(`${wanted}\n`), SUBMODULE_CHECKOUT, [path, wanted]);
  }

  /** Runs a script with `before` and a pack on its standard input. The revisions may depend on what it prints first. */
  async #send(
    revisions: Promise<string>,
    script: string,
    args: readonly string[],
    { before = [], onOutput }: Pick<Command, 'onOutput'> & { before?: Chunks } = {},
  ): Promise<void> {
    await turnToSpawn();
    const pack = this.#mirror.git.stream(['pack-objects', '--revs', '--stdout', '-q']);
    void revisions.then((text) => pack.stdin.end(text));
    // Buffer the pack, because unread output is thrown away, and the sandbox may be slow to start reading.
    const stdin = Readable.from(joined(before, pack.stdout.pipe(new PassThrough())));
    try {
      await this.#git(script, args, { stdin, onOutput });
    } finally {
      pack.stdout.destroy();
      pack.kill();
      await pack;
    }
  }

  /** Lists the revisions that a sandbox lacks. The tree that it reports is trusted only if the mirror has that tree. */
  async #missing(wanted: readonly string[], reportedTree: string): Promise<string> {
    const isKnown = /^[0-9a-f]{40}$/.test(reportedTree) && (await this.#mirror.history.has(reportedTree));
    return [...wanted, ...(isKnown ? [`^${reportedTree}`] : []), ''].join('\n');
  }

  async #git(
    script: string,
    args: readonly string[],
    options: Pick<Command, 'stdin' | 'maxOutputBytes' | 'onOutput'>,
  ): Promise<Buffer> {
    const { exitCode, stdout, stderr, truncated } = await this.sandbox.run({
      ...options,
      argv: ['sh', '-ec', script, 'sh', ...args],
      timeoutMs: GIT_TIMEOUT_MS,
    });
    if (exitCode !== 0) throw new GitError(`git failed in the checkout: ${stderr.toString().trim()}`);
    if (truncated) throw new GitError(`The change is larger than ${MAX_PATCH_MEGABYTES} MB.`);
    return stdout;
  }
}

async function* joined(...parts: readonly Chunks[]): AsyncIterable<Buffer | string> {
  for (const part of parts) yield* part;
}
