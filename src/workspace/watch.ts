import type { Shell } from '../sandbox/types.ts';
import { WATCH_BEGIN, WATCH_CHANGES, WATCH_UNDO } from './checkout-scripts.ts';
import { GitError } from './git.ts';

const TIMEOUT_MS = 5 * 60_000;
const MAX_LIST_BYTES = 16 * 2 ** 20;

/** Lists and undoes the writes to a checkout since a checkpoint. It does not see untracked files that git ignores. */
export class Watch {
  readonly #shell: Shell;

  private constructor(shell: Shell) {
    this.#shell = shell;
  }

  /** Sets the first checkpoint. New files at the `ignored` paths are from now on ignored, here and in every capture. */
  static async begin(shell: Shell, ignored: readonly string[]): Promise<Watch> {
    const watch = new Watch(shell);
    await watch.#git(WATCH_BEGIN, ignored.map((path) => `/${path}\n`).join(''));
    return watch;
  }

  /** Returns the paths that were written, created or removed since the checkpoint, and sets a new one. */
  async changes(): Promise<string[]> {
    return (await this.#git(WATCH_CHANGES)).split('\0').slice(0, -1);
  }

  /** Reverts some of the paths that the last `changes` returned. */
  async undo(paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await this.#git(WATCH_UNDO, paths.join('\0'));
  }

  async #git(script: string, stdin = ''): Promise<string> {
    const { exitCode, stdout, stderr, truncated } = await this.#shell.run({
      argv: ['sh', '-ec', script],
      stdin,
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: MAX_LIST_BYTES,
    });
    if (exitCode === 0 && !truncated) return stdout.toString();
    throw new GitError(`The checkout could not be watched for writes: ${stderr.toString().trim() || 'too many files'}`);
  }
}
