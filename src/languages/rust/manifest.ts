import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { quoted } from '../output.ts';
import type { DependencyChange } from '../project.ts';
import { changedPaths, hashOf } from '../trees.ts';

const MAX_MANIFEST_BYTES = 1024 * 1024;

const table = z.record(z.string(), z.unknown()).catch({});
const targets = z.array(table).catch([]);
const dependencyTables = {
  dependencies: table,
  'dev-dependencies': table,
  'build-dependencies': table,
};
const manifestSchema = z.object({
  ...dependencyTables,
  package: table,
  workspace: table,
  features: table,
  profile: table,
  patch: table,
  replace: table,
  lib: table,
  bin: targets,
  test: targets,
  target: z.record(z.string(), z.object(dependencyTables)).catch({}),
});
export type Manifest = z.infer<typeof manifestSchema>;

const ORIGIN_KEYS = ['package', 'path', 'git', 'rev', 'tag', 'branch', 'registry'];
const TARGET_SWITCHES = ['test', 'doctest', 'harness', 'required-features'];

/** The parts of a manifest that decide which tests are built, and what counts as their failure. */
const HARNESS: Readonly<Record<string, (manifest: Manifest) => unknown>> = {
  'package.autotests': (it) => it.package.autotests,
  'workspace.default-members': (it) => it.workspace['default-members'],
  'workspace.exclude': (it) => it.workspace.exclude,
  'profile.dev': (it) => it.profile.dev,
  'profile.test': (it) => it.profile.test,
  lib: (it) => switchesOf([it.lib]),
  bin: (it) => switchesOf(it.bin),
  test: (it) => switchesOf(it.test),
};

export function isManifest(path: string): boolean {
  return posix.basename(path) === 'Cargo.toml';
}

/** A manifest that is missing or broken reads as empty. It is left to cargo, which reports the error. */
export async function readManifest(files: TreeFiles, path: string): Promise<Manifest> {
  const bytes = await files.read(path);
  return parseManifest(bytes && bytes.length <= MAX_MANIFEST_BYTES ? bytes.toString() : '');
}

export function parseManifest(text: string): Manifest {
  try {
    return manifestSchema.parse(parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return manifestSchema.parse({});
  }
}

/** Each dependency's name with where it comes from: a version, or a table. */
function dependenciesOf(manifest: Manifest): [string, unknown][] {
  const sections = [manifest, ...Object.values(manifest.target)];
  const tables = [
    ...sections.flatMap((it) => [it.dependencies, it['dev-dependencies'], it['build-dependencies']]),
    table.parse(manifest.workspace.dependencies),
    ...Object.values(manifest.patch).map((patches) => table.parse(patches)),
    manifest.replace,
  ];
  return tables.flatMap((it) => Object.entries(it));
}

export interface Requirement {
  /** The name that the code uses. */
  readonly key: string;
  /** The name in the registry. */
  readonly crate: string;
  readonly version: string;
  /** The keys that choose other code than the registry's crate of that name, as JSON. Null if there are none. */
  readonly origin: string | null;
}

export function requirementsOf(manifest: Manifest): Requirement[] {
  return dependenciesOf(manifest).map(([name, source]) => {
    const details = typeof source === 'string' ? { version: source } : table.parse(source);
    const origin = Object.entries(details).filter(([key]) => ORIGIN_KEYS.includes(key));
    // A key of `[replace]` has a version after the name.
    const key = name.replace(/[:@].*/, '');
    return {
      key,
      crate: String(details.package ?? key),
      version: String(details.version ?? ''),
      origin: origin.length > 0 ? JSON.stringify(Object.fromEntries(origin)) : null,
    };
  });
}

/** Cargo's own settings, which can replace the program that runs the tests, and the choice of compiler. */
export function isCargoSetting(path: string): boolean {
  return /(?:^|\/)(?:\.cargo\/config|rust-toolchain)(?:\.toml)?$/.test(path);
}

export async function harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]> {
  const changes = changedPaths(before, after, isCargoSetting);
  for (const path of changedPaths(before, after, isManifest)) {
    if (!before.entries.some((entry) => entry.path === path)) continue;
    const [old, current] = [await readManifest(before, path), await readManifest(after, path)];
    const keys = Object.entries(HARNESS).filter(([, read]) => hashOf(read(old)) !== hashOf(read(current)));
    changes.push(...keys.map(([key]) => `${path}: ${key}`));
  }
  return changes;
}

function switchesOf(targets: Manifest['test']): unknown[] {
  return targets.flatMap((target) =>
    TARGET_SWITCHES.filter((key) => key in target).map((key) => [target.name, key, target[key]]),
  );
}

export async function dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
  const scripts = changedPaths(before, after, (path) => posix.basename(path) === 'build.rs');
  const changes = scripts.map((path) => ({ path, text: 'Changes a build script.' }));
  for (const path of changedPaths(before, after, isManifest)) {
    const [old, current] = [await readManifest(before, path), await readManifest(after, path)];
    const known = dependenciesOf(old);
    for (const [name, source] of dependenciesOf(current)) {
      const namesakes = known.filter(([other]) => other === name);
      if (namesakes.some(([, other]) => hashOf(other) === hashOf(source))) continue;
      const verb = namesakes.length > 0 ? 'Changes' : 'Adds';
      changes.push({ path, text: `${verb} the dependency ${name} = ${quoted(source)}.` });
    }
    if (old.package.build !== current.package.build) changes.push({ path, text: 'Changes which build script runs.' });
  }
  return changes;
}
