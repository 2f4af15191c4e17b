// Follows a command to the repository's files that it runs.
import { posix } from 'node:path';
import { isManifest, reachableScripts, readManifest } from '../../../languages/node/manifest.ts';
import { executedPaths } from '../../../languages/shell-line.ts';
import type { TreeFiles } from '../../../lib/files.ts';

const MAX_MANIFESTS = 200;
const MAX_LINES = 2_000;
const MAKE_RULE = /^([^\s:=#][^:=#\n]*):(?!=)(.*)\n((?:[ \t].*\n?|\n)*)/gm;
const CALLS_MAKE = /(?:^|[\s;&|(@])(?:make|just|\$\(MAKE\))(?=\s|$)([^;&|\n]*)/g;

interface Line {
  readonly folder: string;
  readonly text: string;
}

/** The tracked files that the command may run, through package scripts, Makefiles and shell scripts. */
export async function executedBy(files: TreeFiles, command: string): Promise<Set<string>> {
  const tracked = new Set(files.entries.map(({ path }) => path));
  const folder = /\bcd ([\w./@-]+)/.exec(command)?.[1] ?? '.';
  const lines: Line[] = [{ folder, text: command }];
  const executed = new Set<string>();
  const seen = new Set<string>();
  for (const line of lines) {
    const key = JSON.stringify(line);
    if (seen.has(key) || seen.size >= MAX_LINES) continue;
    seen.add(key);
    const paths = executedPaths(line.text).map((path) => posix.join(line.folder, path));
    for (const path of paths.filter((each) => tracked.has(each))) {
      executed.add(path);
      const called = linesRunIn(path, String(await files.read(path)), line.text);
      lines.push(...called.map((text) => ({ folder: line.folder, text })));
    }
    lines.push(...(await packageScripts(files, line)));
  }
  return executed;
}

/** A workspace's root passes a script on to its members, so every manifest under the folder counts. */
async function packageScripts(files: TreeFiles, { folder, text }: Line): Promise<Line[]> {
  if (!/\b(?:p?npm|yarn|bun|turbo|lerna|nx)\b/.test(text)) return [];
  const isInside = (path: string): boolean => !posix.relative(folder, path).startsWith('..');
  const lines: Line[] = [];
  for (const { path } of files.entries
    .filter(({ path }) => isManifest(path) && isInside(path))
    .slice(0, MAX_MANIFESTS)) {
    const scripts = (await readManifest(files, path))?.scripts ?? new Map<string, string>();
    const reached = reachableScripts([text], scripts).flatMap((name) => scripts.get(name) ?? []);
    lines.push(...reached.map((script) => ({ folder: posix.dirname(path), text: script })));
  }
  return lines;
}

function linesRunIn(path: string, content: string, caller: string): string[] {
  const text = content.replaceAll('\r\n', '\n');
  if (/(?:make|just)file$/i.test(path))
    return [...caller.matchAll(CALLS_MAKE)].flatMap(([, rest = '']) => recipes(text, rest));
  return /\.(?:ba)?sh$/.test(path) || /^#!.*\b(?:ba|z)?sh\b/.test(text) ? text.split('\n') : [];
}

/** The recipes of the targets that a call of make names, or of its first. Prerequisites become further calls. */
function recipes(makefile: string, args: string): string[] {
  const targets = args.split(/\s+/).filter((word) => /^\w[^=]*$/.test(word));
  const rules = [...makefile.matchAll(MAKE_RULE)].filter(([, names]) => !names?.startsWith('.'));
  const named = rules.filter(([, names = '']) => names.split(/\s+/).some((name) => targets.includes(name)));
  return (targets.length > 0 ? named : rules.slice(0, 1)).flatMap(([, , prerequisites = '', recipe = '']) => [
    ...(prerequisites.trim() ? [`make ${prerequisites}`] : []),
    ...recipe
      .split('\n')
      .map((line) =>
        line.replace(/^\s*[@+-]*/, '').replace(/^\$\((PYTHON|NODE|MAKE)\)/, (_, name) => name.toLowerCase()),
      ),
  ]);
}
