import type { StepResult } from '../languages/project.ts';
import { refused } from '../languages/session.ts';
import type { Shell } from '../sandbox/types.ts';

const TIMEOUT_MS = 10 * 60_000;
const MAX_MEGABYTES = 512;
const MARKER = '"$HOME/.redgreen-marker"';
/** Lists the current folder without git's files and Redgreen's own, which belong to one sandbox. */
const FIND = "find . -mindepth 1 '(' -path ./.git -o -path './.redgreen*' ')' -prune -o";
const FOLDERS = ['root', 'home'] as const;

/**
 * Runs a step in `source`. If it succeeds, what it wrote and removed in the checkout and home is applied to `target`.
 */
export async function copyingChanges(
  source: Shell,
  target: Shell,
  step: () => Promise<StepResult>,
): Promise<StepResult> {
  const list = async (folder: string): Promise<Set<string>> =>
    new Set((await run(source, folder, `${FIND} -print0`)).toString().split('\0'));
  try {
    await run(source, source.home, `touch ${MARKER}`);
    const before = { root: await list(source.root), home: await list(source.home) };
    const result = await step();
    if (!result.ok) return result;
    for (const folder of FOLDERS) {
      const removed = before[folder].difference(await list(source[folder]));
      // A package manager may keep an archive's modification times, so this goes by change times.
      const pack = `${FIND} -cnewer ${MARKER} -print0 | tar -cf - --no-recursion --null -T - | gzip -1`;
      const archive = await run(source, source[folder], pack);
      await run(target, target[folder], 'xargs -0r rm -rf --', [...removed].join('\0'));
      await run(target, target[folder], 'tar -xzf -', archive);
    }
    return result;
  } catch (error) {
    if (error instanceof CopyError) return refused('install', `The packages could not be copied. ${error.message}`);
    throw error;
  }
}

class CopyError extends Error {}

async function run(shell: Shell, folder: string, script: string, stdin?: string | Buffer): Promise<Buffer> {
  const { exitCode, stdout, stderr, truncated } = await shell.run({
    argv: ['sh', '-c', `cd "$1" && ${script}`, 'sh', folder],
    stdin,
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MAX_MEGABYTES * 2 ** 20,
  });
  if (truncated) throw new CopyError(`They are larger than ${MAX_MEGABYTES} MB.`);
  if (exitCode !== 0) throw new CopyError(stderr.toString('utf8', 0, 1000));
  return stdout;
}
