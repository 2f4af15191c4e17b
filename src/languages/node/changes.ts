import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TreeFiles } from '../../lib/files.ts';
import type { Naming } from '../language.ts';
import { quoted } from '../output.ts';
import type { DependencyChange } from '../project.ts';
import { executedPaths, namedPaths } from '../shell-line.ts';
import { changedPaths } from '../trees.ts';
import {
  DEPENDENCY_KEYS,
  EMPTY_MANIFEST,
  INSTALL_SCRIPTS,
  isManifest,
  type Manifest,
  reachableScripts,
  readManifest,
} from './manifest.ts';

/** Each can put other code in a dependency's place. pnpm's holds its overrides and patches. */
const OVERRIDE_KEYS = ['overrides', 'resolutions', 'pnpm'];
const RUNNER_KEYS = ['jest', 'mocha', 'vitest', 'ava', 'tap', 'nyc', 'c8'];
const RUNNER_CONFIG =
  /^(?:(?:jest|vitest|ava)\.(?:[\w-]+\.)?(?:config|workspace|projects|setup)\.|vite\.config\.|\.(?:mocha|nyc|c8|tap)rc\b|(?:mocha\.opts|\.npmrc|node\.config\.json)$)/;
/** Committed there, a file would stand in for the installed runner. */
const INSTALLED = /^node_modules\/|\/node_modules\/\.bin\//;
const IN_FIXTURES = /(?:^|\/)_{0,2}fixtures?_{0,2}\//;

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
      .filter((path) => /(?:jest|vitest|mocha)[^/]{0,100}$|\.opts$/.test(path) && !naming.isRunnableTest(path)),
  ]);
  const steersRunner = (path: string): boolean =>
    (RUNNER_CONFIG.test(posix.basename(path)) || INSTALLED.test(path)) && !IN_FIXTURES.test(path);
  return [...changes, ...changedPaths(before, after, (path) => named.has(path) || steersRunner(path))];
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
