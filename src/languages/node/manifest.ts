import { posix } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import type { Word } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import { textsMatching } from './expressions.ts';

const MAX_MANIFEST_BYTES = 1024 * 1024;

/** Like npm, this ignores entries that are not strings. */
const stringMapSchema = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform(
    (record) =>
      new Map(Object.entries(record).flatMap(([key, value]) => (typeof value === 'string' ? [[key, value]] : []))),
  );

const manifestSchema = z.looseObject({
  scripts: stringMapSchema,
  dependencies: stringMapSchema,
  devDependencies: stringMapSchema,
  optionalDependencies: stringMapSchema,
  peerDependencies: stringMapSchema,
});
export type Manifest = z.infer<typeof manifestSchema>;
export type Scripts = ReadonlyMap<string, string>;

export const EMPTY_MANIFEST: Manifest = manifestSchema.parse({});
export const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'] as const;
/** The scripts that `npm install` runs in a checkout. */
export const INSTALL_SCRIPTS = [
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];

export interface ScriptCall {
  readonly name: string;
  /** Appended to the script's last command. */
  readonly args: readonly Word[];
}

const PACKAGE_MANAGER = /^(?:npm|yarn|pnpm)$/;
const SCRIPT_CALLER = /\b(?:p?npm|yarn|bun|deno|run-[sp]|concurrently)\b|--run\b/;
/** pnpm takes `/^test:/` as every script that the expression matches. */
const EXPRESSION = /^\/(.+)\/$/;
const MAX_PATTERN_CHARS = 200;
const SCRIPT_SEQUENCER = /^(?:npm-run-all2?|run-s|run-p)$/;
const HARMLESS_FLAG =
  /^(?:-[slpcn]|--(?:silent|quiet|if-present|serial|sequential|parallel|print-label|print-name|continue-on-error|aggregate-output|no-bail|stream))$/;

/** Returns null when the text is no JSON object. */
export function parseManifest(text: string): Manifest | null {
  return text.length > MAX_MANIFEST_BYTES ? null : parseJson(manifestSchema, text);
}

/** Returns null when the file is missing, too large or broken. */
export async function readManifest(files: TreeFiles, path: string = 'package.json'): Promise<Manifest | null> {
  const entry = files.entries.find((file) => file.path === path);
  const bytes = entry && entry.size <= MAX_MANIFEST_BYTES ? await files.read(path) : null;
  return bytes && parseManifest(bytes.toString());
}

export function isManifest(path: string): boolean {
  return posix.basename(path) === 'package.json';
}

/** The package's scripts that a command runs, in order. Null when it is not plainly such a call. */
export function scriptCalls(command: readonly Word[], scripts: Scripts): ScriptCall[] | null {
  const direct = callWithArguments(command, scripts);
  if (direct) return [direct];
  const dashes = command.findIndex((word) => word.text === '--');
  const args = dashes === -1 ? [] : command.slice(dashes + 1);
  const managerWords = dashes === -1 ? command : command.slice(0, dashes);
  const [program = '', ...words] = managerWords.map((word) => word.text).filter((text) => !HARMLESS_FLAG.test(text));

  let names: string[] = [];
  if (SCRIPT_SEQUENCER.test(program) && args.length === 0) {
    names = words.flatMap((word) => matching(word, scripts));
  } else if (program === 'concurrently') {
    names = words.flatMap((word) => matching(/^(?:p?npm|yarn|bun)(?::| run )(.+)/.exec(word)?.[1] ?? '', scripts));
  } else if (PACKAGE_MANAGER.test(program)) {
    names = scriptNamed(program, words).flatMap((name) => matching(name, scripts));
  } else if (/^(?:node --run|bun run|deno task)$/.test(`${program} ${words[0]}`) && words.length === 2) {
    names = words.slice(1);
  }
  return names.length > 0 && names.every((name) => scripts.has(name)) ? names.map((name) => ({ name, args })) : null;
}

/** Every script that these lines may come to run, with its `pre` and `post` scripts. It errs toward too many. */
export function reachableScripts(lines: readonly string[], scripts: Scripts): string[] {
  const reached = new Set<string>();
  const pending = [...lines];
  for (const line of pending) {
    const callers = line.split(/[;&|]/).filter((part) => SCRIPT_CALLER.test(part));
    const words = callers
      .flatMap((part) => part.split(/[\s'"()]+/))
      .map((word) => word.replace(/^(?:p?npm|yarn|bun):/, ''));
    const expressions = callers.length > 0 ? line.split(/[\s'"]+/).filter((word) => EXPRESSION.test(word)) : [];
    const names = [...words, ...expressions].flatMap((word) => matching(word, scripts));
    for (const name of names.flatMap((it) => [`pre${it}`, it, `post${it}`])) {
      const script = scripts.get(name);
      if (script === undefined || reached.has(name)) continue;
      reached.add(name);
      pending.push(script);
    }
  }
  return [...reached];
}

/** Unlike npm, pnpm and yarn hand a script whatever follows its name. */
function callWithArguments([manager, ...rest]: readonly Word[], scripts: Scripts): ScriptCall | null {
  const [name, ...args] = rest[0]?.text === 'run' ? rest.slice(1) : rest;
  const isCall =
    /^(?:pnpm|yarn)$/.test(manager?.text ?? '') &&
    !args.some(({ text }) => /^(?:--|-r|--recursive|--filter.*)$/.test(text));
  return isCall && name && scripts.has(name.text) ? { name: name.text, args } : null;
}

function scriptNamed(manager: string, [verb = '', ...rest]: readonly string[]): string[] {
  if (verb === 'run' || verb === 'run-script') return rest.length === 1 ? rest : [];
  if (rest.length > 0) return [];
  if (verb === 'test' || verb === 't') return ['test'];
  return manager === 'npm' ? [] : [verb];
}

/** The scripts that a word names. `test:*` matches one more segment, and `test:**` any number. */
function matching(word: string, scripts: Scripts): string[] {
  const [, expression] = EXPRESSION.exec(word) ?? [];
  if (word.length > MAX_PATTERN_CHARS || (expression === undefined && !/[*{]/.test(word))) return [word];
  const names = [...scripts.keys()];
  if (expression !== undefined) return textsMatching(expression, names) ?? [word];
  const asPath = (name: string): string => name.replaceAll(':', '/');
  const paths = textsMatching(picomatch.makeRe(asPath(word)).source, names.map(asPath));
  return names.filter((name) => paths?.includes(asPath(name)) && !word.startsWith(`${name}:`));
}
