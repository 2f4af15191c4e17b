import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import type { InFolder } from '../folders.ts';
import type { Word } from '../shell-line.ts';
import { anyOf, splitArguments } from './arguments.ts';
import { DEPENDENCY_KEYS, isManifest, type Manifest, readManifest } from './manifest.ts';

const MAX_PACKAGES = 500;
const MAX_YAML_CHARS = 200_000;
/** Few stars keep a hostile pattern cheap to match. */
const PLAIN_PATTERN = /^!?[\w@./{},-]{0,200}(?:\*{1,2}(?!\*)[\w@./{},-]{0,100}){0,3}$/;

const patterns = z.array(z.string()).max(200);
const patternsSchema = z.union([patterns, z.object({ packages: patterns }).transform((it) => it.packages)]).catch([]);

export interface Package extends InFolder {
  readonly manifest: Manifest;
}

/** A command that runs one script in many packages. */
export interface FanOut {
  readonly script: string;
  /** Patterns for names or folders. None means every package. */
  readonly filters: readonly string[];
}

const isFilter = anyOf('-w --workspace -F --filter --scope --include');
const isExclusion = anyOf('--exclude --ignore');
const isTarget = anyOf('-t --target --targets');
const meansAll = anyOf('-ws --ws --workspaces -r --recursive');
/** Linters are no tests, and the builds that tests need are found apart. */
const BESIDE_TESTS = /^(?:build|lint|type-?check|check-types)$/;
const VERB = /^(?:run|run-script|recursive|workspaces|foreach|run-many)$/;

/** The workspace's packages, each after those that it depends on. */
export async function findPackages(files: TreeFiles, root: Manifest): Promise<Package[]> {
  const pnpmWorkspace = parsePnpmWorkspace((await files.read('pnpm-workspace.yaml'))?.toString() ?? '');
  const globs = [...patternsSchema.parse(root.workspaces), ...patternsSchema.parse(pnpmWorkspace)];
  if (globs.length === 0) return [];
  const isMember = matcher(globs);
  const folders = files.entries.flatMap(({ path }) => (isManifest(path) ? [posix.dirname(path)] : []));
  const packages: Package[] = [];
  for (const folder of folders.filter((it) => it !== '.' && isMember([it])).slice(0, MAX_PACKAGES)) {
    const manifest = await readManifest(files, `${folder}/package.json`);
    if (manifest) packages.push({ folder, manifest });
  }
  return inBuildOrder(packages);
}

export function dependsOn({ manifest }: Package, { manifest: { name } }: Package): boolean {
  return typeof name === 'string' && DEPENDENCY_KEYS.some((key) => manifest[key].has(name));
}

/** Reads the forms of npm, pnpm, yarn, lerna, turbo and nx. Null for any other command. */
export function fanOutOf(command: readonly Word[]): FanOut | null {
  const dashes = command.findIndex(({ text }) => text === '--');
  const [program, ...words] = dashes === -1 ? command : command.slice(0, dashes);
  const { options, operands } = splitArguments(words, (flag) => isFilter(flag) || isExclusion(flag) || isTarget(flag));
  const values = (matches: (flag: string) => boolean): string[] =>
    options
      .filter(({ flag }) => matches(flag))
      .map(({ flag, words: [first, second] }) => second?.text ?? first?.text.slice(flag.length + 1) ?? '');
  const filters = [...values(isFilter), ...values(isExclusion).map((name) => `!${name}`)];
  const verbs = operands.map(({ text }) => text);

  const isOrchestrator = /^(?:lerna|turbo)$/.test(program?.text ?? '') || verbs[0] === 'run-many';
  const isRecursive = verbs[0] === 'workspaces' || filters.length > 0 || options.some(({ flag }) => meansAll(flag));
  if (!isOrchestrator && !(/^(?:npm|pnpm|yarn|bun)$/.test(program?.text ?? '') && isRecursive)) return null;
  const targets = [...values(isTarget).flatMap((it) => it.split(',')), ...verbs.filter((verb) => !VERB.test(verb))];
  const [script, ...more] = targets.length > 1 ? targets.filter((it) => !BESIDE_TESTS.test(it)) : targets;
  const isPlain = more.length === 0 && filters.every((it) => PLAIN_PATTERN.test(it) && !it.includes('...'));
  return script && isPlain ? { script, filters } : null;
}

/** The packages in which a fan-out runs its script. */
export function reachedBy({ script, filters }: FanOut, packages: readonly Package[]): Package[] {
  const isChosen = matcher(filters);
  return packages.filter(
    ({ folder, manifest }) => manifest.scripts.has(script) && isChosen([folder, String(manifest.name)]),
  );
}

/** Returns a predicate for a package's names. If all patterns are negated, it matches whatever they do not exclude. */
function matcher(globs: readonly string[]): (names: readonly string[]) => boolean {
  const compile = (glob: string): picomatch.Matcher =>
    picomatch(posix.join(glob.replace(/^!/, ''), '.').replace(/\/$/, '') || '.');
  const plain = globs.filter((glob) => PLAIN_PATTERN.test(glob));
  const excluded = plain.filter((glob) => glob.startsWith('!')).map(compile);
  const included = plain.filter((glob) => !glob.startsWith('!')).map(compile);
  const takesAll = globs.every((glob) => glob.startsWith('!'));
  return (names) => {
    const hits = (matches: picomatch.Matcher): boolean => names.some((name) => matches(name));
    return (takesAll || included.some(hits)) && !excluded.some(hits);
  };
}

/** Returns null for a file that is too large or does not parse. pnpm reports such a file itself. */
export function parsePnpmWorkspace(text: string): unknown {
  try {
    return text.length > MAX_YAML_CHARS ? null : (parse(text, { logLevel: 'error' }) ?? {});
  } catch {
    return null;
  }
}

function inBuildOrder(packages: readonly Package[]): Package[] {
  const ordered: Package[] = [];
  const seen = new Set<Package>();
  const visit = (member: Package): void => {
    if (seen.has(member)) return;
    seen.add(member);
    for (const other of packages) if (dependsOn(member, other)) visit(other);
    ordered.push(member);
  };
  for (const member of packages) visit(member);
  return ordered;
}
