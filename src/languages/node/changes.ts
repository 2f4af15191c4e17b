import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseIni } from 'ini';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import type { ChangedFile, InstallRules } from '../language.ts';
import type { Naming } from '../naming.ts';
import { quoted } from '../output.ts';
import type { DependencyChange, Setup } from '../project.ts';
import { executedPaths, namedPaths } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import { changedPaths } from '../trees.ts';
import { anyOf } from './arguments.ts';
import { isDenoConfig, scriptSettings } from './deno-config.ts';
import {
  DEPENDENCY_KEYS,
  EMPTY_MANIFEST,
  INSTALL_SCRIPTS,
  isManifest,
  type Manifest,
  parseManifest,
  reachableScripts,
  readManifest,
} from './manifest.ts';
import { parsePnpmWorkspace } from './workspaces.ts';

/** Each can put other code in a dependency's place. pnpm's holds its overrides and patches. */
const OVERRIDE_KEYS = ['overrides', 'resolutions', 'pnpm'];
const RUNNER_KEYS = ['jest', 'mocha', 'vitest', 'ava', 'tap', 'nyc', 'c8'];
const RUNNER_CONFIG =
  /^(?:(?:jest|vitest|ava)\.(?:[\w-]+\.)?(?:config|workspace|projects|setup)\.|vite\.config\.|\.(?:mocha|nyc|c8|tap)rc\b|(?:mocha\.opts|jasmine\.(?:json|[cm]?js)|bunfig\.toml|\.borp\.ya?ml|\.npmrc|node\.config\.json)$)/;
/** A file committed there would replace the installed runner. */
const INSTALLED_FILE = /^node_modules\/|\/node_modules\/\.bin\//;
const IN_FIXTURES = /(?:^|\/)_{0,2}fixtures?_{0,2}\//;

/** An allowlist, since many settings can load code: `pnpmfile`, `configDependencies`, `git`, `node-options`. */
const isHarmlessSetting = anyOf(`
  save-exact save-prefix legacy-peer-deps engine-strict package-lock fund audit strict-peer-dependencies
  auto-install-peers shamefully-hoist node-linker
  packages catalog catalogs overrides packageExtensions patchedDependencies peerDependencyRules allowBuilds
  onlyBuiltDependencies ignoredBuiltDependencies neverBuiltDependencies minimumReleaseAge minimumReleaseAgeExclude`);
/** Package managers build a dependency from git, and Yarn runs an `exec:` one, even with install scripts off. */
const BUILT_SOURCE =
  /\b(?:git\+\w{1,9}|git|github|gitlab|bitbucket|gist|ssh|exec):[^\s"',]{1,500}|\.git#[^\s"',]{1,200}/g;
/** In a manifest, `user/repo` and addresses that end in `.git` name git repositories too. */
const GIT_SHORTHAND =
  /(?<=:")(?:(?:\w[\w.-]{0,100}\/[\w.-]{1,100}|[^\s"]{1,500}\.git)(?:#[^"]{0,200})?|git@[^"]{1,500})(?=")/g;

export const installRules: InstallRules = {
  dependencyFiles:
    /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|bun\.lock|deno\.(?:jsonc?|lock)|pnpm-(?:lock|workspace)\.yaml|\.npmrc)$/,
  inertFiles: /\.(?:patch|tgz|tar\.gz)$/,
  pluginFiles:
    /(?:^|\/)(?:(?:\.?pnpmfile\.[cm]?js|\.yarnrc(?:\.yml)?|\.env\.yarn|bunfig\.toml)$|\.yarn\/(?:plugins|releases)\/)/,
  codeIn,
};

/** `commands` are the lines that start the tests: `npm test`, and those from the settings. */
export async function harnessChanges(
  before: TreeFiles,
  after: TreeFiles,
  commands: readonly string[],
  naming: Naming,
): Promise<string[]> {
  const changes: string[] = [];
  for (const { path, old, current } of await changedManifests(before, after)) {
    if (IN_FIXTURES.test(path)) continue;
    const used = [old, current].flatMap(({ scripts }) => reachableScripts(commands, scripts));
    const scripts = [...new Set(used)].filter((name) => old.scripts.get(name) !== current.scripts.get(name));
    const keys = RUNNER_KEYS.filter((key) => !isDeepStrictEqual(old[key], current[key]));
    changes.push(...[...scripts.map((name) => `scripts.${name}`), ...keys].map((key) => `${path}: ${key}`));
  }

  const { scripts } = (await readManifest(before)) ?? EMPTY_MANIFEST;
  const lines = reachableScripts(commands, scripts).flatMap((name) => scripts.get(name) ?? []);
  const named = new Set([
    ...lines.flatMap(executedPaths).filter((path) => !naming.isRunnableTest(path)),
    ...lines
      .flatMap(namedPaths)
      .filter((path) => /(?:jest|vitest|mocha|jasmine)[^/]{0,100}$|\.opts$/.test(path) && !naming.isRunnableTest(path)),
  ]);
  const controlsRunner = (path: string): boolean =>
    (RUNNER_CONFIG.test(posix.basename(path)) || INSTALLED_FILE.test(path)) && !IN_FIXTURES.test(path);
  return [...changes, ...changedPaths(before, after, (path) => named.has(path) || controlsRunner(path))];
}

export async function dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
  return (await changedManifests(before, after)).flatMap(({ path, old, current }) =>
    [...newDependencies(old, current), ...newInstallScripts(old, current)].map((text) => ({ path, text })),
  );
}

function newDependencies(old: Manifest, current: Manifest): string[] {
  const known = new Map(DEPENDENCY_KEYS.flatMap((key) => [...old[key]]));
  const sentences = DEPENDENCY_KEYS.flatMap((key) =>
    [...current[key]].flatMap(([name, specifier]) => {
      const was = old[key].get(name) ?? known.get(name);
      if (was === undefined) return [`Adds ${quoted(name)} at ${quoted(specifier)} to ${key}.`];
      return was === specifier
        ? []
        : [`Changes ${quoted(name)} from ${quoted(was)} to ${quoted(specifier)} in ${key}.`];
    }),
  );
  const overrides = OVERRIDE_KEYS.filter((key) => current[key] && !isDeepStrictEqual(old[key], current[key]));
  return [...sentences, ...overrides.map((key) => `Sets ${key} to ${quoted(current[key])}.`)];
}

function newInstallScripts(old: Manifest, current: Manifest): string[] {
  const commands = INSTALL_SCRIPTS.map((name) => `npm run ${name}`);
  return reachableScripts(commands, current.scripts)
    .filter((name) => old.scripts.get(name) !== current.scripts.get(name))
    .map((name) => {
      const verb = old.scripts.has(name) ? 'Changes' : 'Adds';
      return `${verb} the script ${quoted(name)}, which runs ${quoted(current.scripts.get(name))} on install.`;
    });
}

async function changedManifests(
  before: TreeFiles,
  after: TreeFiles,
): Promise<{ path: string; old: Manifest; current: Manifest }[]> {
  const manifests = [];
  for (const path of changedPaths(before, after, isManifest)) {
    const [old, current] = await Promise.all([readManifest(before, path), readManifest(after, path)]);
    manifests.push({ path, old: old ?? EMPTY_MANIFEST, current: current ?? EMPTY_MANIFEST });
  }
  return manifests;
}

function codeIn({ path, before, after }: ChangedFile, setups: readonly Setup[]): string | null {
  if (path.endsWith('.npmrc')) return unsafeSetting(parseIni(before), parseIni(after));
  if (isDenoConfig(path)) return unsafeSetting(scriptSettings(before), scriptSettings(after));
  if (!isManifest(path)) {
    const setting = path.endsWith('pnpm-workspace.yaml')
      ? unsafeSetting(parsePnpmWorkspace(before), parsePnpmWorkspace(after))
      : null;
    return setting ?? newBuiltSource(before, after, BUILT_SOURCE);
  }
  const [old, current] = [parseManifest(before) ?? EMPTY_MANIFEST, parseManifest(after)];
  // A broken manifest is left to the package manager, which reports the error.
  if (!current) return parseJson(z.unknown(), after) ? 'it is too large to check' : null;
  const sources = (it: Manifest): string =>
    JSON.stringify([DEPENDENCY_KEYS.map((key) => Object.fromEntries(it[key])), OVERRIDE_KEYS.map((key) => it[key])]);
  return (
    unsafeSetting(old.pnpm, current.pnpm) ??
    newBuiltSource(sources(old), sources(current), BUILT_SOURCE) ??
    newBuiltSource(sources(old), sources(current).replaceAll(/"patches\/[^"]*"/g, ''), GIT_SHORTHAND) ??
    scriptRunBySetup(old, current, setups)
  );
}

function unsafeSetting(before: unknown, after: unknown): string | null {
  if (after === null) return 'it cannot be read';
  const [key] =
    Object.entries(after ?? {}).find(
      ([name, value]) => !isHarmlessSetting(name) && !isDeepStrictEqual(Object(before)[name], value),
    ) ?? [];
  return key === undefined ? null : `the setting ${quoted(key)} may load code into the package manager`;
}

function newBuiltSource(before: string, after: string, pattern: RegExp): string | null {
  const known = new Set(before.match(pattern));
  const source = after.match(pattern)?.find((it) => !known.has(it));
  return source === undefined ? null : `the dependency ${quoted(source)} is built during the install`;
}

/** npm 10 runs a linked package's `prepare` with scripts off, and a custom command can turn any script back on. */
function scriptRunBySetup(old: Manifest, current: Manifest, setups: readonly Setup[]): string | null {
  const commands = setups.flatMap(({ command, isCustom }) =>
    isCustom ? [command, ...INSTALL_SCRIPTS.map((name) => `npm run ${name}`)] : ['npm run prepare'],
  );
  const run = reachableScripts(commands, current.scripts);
  const name = run.find((it) => old.scripts.get(it) !== current.scripts.get(it));
  return name === undefined ? null : `the setup command may run its script ${quoted(name)}`;
}
