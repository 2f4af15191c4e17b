// Tells one of the repository's own commands from one that a model made up.
import { posix } from 'node:path';
import { readManifest, scriptCalls } from '../../../languages/node/manifest.ts';
import { escapePattern } from '../../../languages/selection.ts';
import { executedPaths, lineOf, parseLine, type Word } from '../../../languages/shell-line.ts';
import type { TreeFiles } from '../../../lib/files.ts';
import { isSettingsFile } from '../settings.ts';

const MAX_FILES = 200;
const MAX_FILE_BYTES = 256 * 1024;
const GUIDE = /(?:^|\/)(?:README|CONTRIBUTING|DEVELOP\w*|AGENTS|CLAUDE)[^/]*$/i;
/** What only finds an installed program. The sandbox has those on its path. */
const LAUNCHER = /^(?:npx|bunx|(?:pnpm|yarn) exec|(?:uv|poetry|pdm|pipenv|hatch) run|python3? -m) /;

/** `texts` are the request and the commands that Redgreen detected. */
export async function isOwnCommand(files: TreeFiles, command: string, texts: readonly string[]): Promise<boolean> {
  const written = [...texts, ...(await documents(files))];
  if (isWrittenIn(written, command)) return true;
  const parts = parseLine(command.replace(/^\((.*)\)$/s, '$1')) ?? [];
  let folder = '.';
  for (const words of parts) {
    if (words[0]?.text === 'cd' && words.length === 2) folder = posix.join(folder, words[1]?.text ?? '');
    else if (!isWrittenIn(written, lineOf(words)) && !(await runsScript(files, folder, words))) return false;
  }
  return parts.length > 0;
}

/** The command must stand whole: `eslint .` is no check of a repository that runs `eslint . --max-warnings 0`. */
function isWrittenIn(texts: readonly string[], command: string): boolean {
  const escaped = escapePattern(command.replace(LAUNCHER, ''));
  const whole = new RegExp(
    `(?<![\\w./-])${escaped}(?=[ \\t]*(?:$|["'\`;&|)#]|\\.(?:\\s|$)|,\\s|(?:fails|is|and|on)\\b))`,
    'm',
  );
  return texts.some((text) => whole.test(text));
}

async function runsScript(files: TreeFiles, folder: string, words: readonly Word[]): Promise<boolean> {
  const manifest = await readManifest(files, posix.join(folder, 'package.json'));
  const calls = manifest && scriptCalls(words, manifest.scripts);
  if (calls) return calls.every(({ args }) => args.length === 0);
  const paths = executedPaths(lineOf(words)).map((path) => posix.join(folder, path));
  return words.length <= 2 && files.entries.some(({ path }) => paths.includes(path));
}

async function documents(files: TreeFiles): Promise<string[]> {
  const chosen = files.entries
    .filter(({ path, size }) => size <= MAX_FILE_BYTES && (isSettingsFile(path) || GUIDE.test(path)))
    .toSorted((a, b) => a.path.split('/').length - b.path.split('/').length)
    .slice(0, MAX_FILES);
  return Array.fromAsync(files.readMany(chosen), ({ bytes }) => bytes.toString());
}
