import { posix } from 'node:path';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { clausesOf } from './poetry.ts';
import { neededForTests, type Pyproject, parsePyproject, parseToml, readText, testRequirements } from './pyproject.ts';
import { nameOf, normalName, readRequirementFiles } from './requirements.ts';

const MAX_MEMBERS = 100;
export const REQUIREMENTS_FILE = /(?:^|\/)(?:[\w.-]{0,50}requirements[\w.-]{0,50}|requirements\/[\w.-]{1,50})\.txt$/i;
const USUAL_LOCATION = /^(?:(?:tests?|requirements)\/)?[^/]+$/;
const MAIN_PURPOSE = /^(?:|base|common|main|default)$/;
const LOCKFILES = { 'uv.lock': 'uv', 'poetry.lock': 'poetry' } as const;

/** A linter's hook in `.pre-commit-config.yaml`, with its version as the revision or in a `frozen` comment. */
const PINNED_HOOK =
  /\/(?:mirrors-)?(ruff|flake8|mypy)(?:-pre-commit)?(?:\.git)?['"]?\s{1,40}rev: (?:\w{40} {1,9}# frozen: )?['"]?v?(\d{1,4}(?:\.\d{1,4}){1,3})/gi;

const lockSchema = z.object({ package: z.array(z.object({ name: z.string(), version: z.string().optional() })) });

/** What a tree's manifests say about installing it. */
export interface Manifests {
  readonly paths: ReadonlySet<string>;
  readonly pyproject: Pyproject;
  readonly manager: 'pip' | 'uv' | 'poetry';
  /** The requirements files to install. */
  readonly requirementFiles: readonly string[];
  /** The lines of those files and of all that they include, by path. */
  readonly listed: ReadonlyMap<string, readonly string[]>;
  /** From `pyproject.toml`, for the code and its tests, without the workspace's own members. */
  readonly requirements: readonly string[];
  /** The folders of a uv workspace's members. */
  readonly members: readonly string[];
  /** `name==version` for each package that the lockfile has at one version. */
  readonly pins: readonly string[];
  /** The version of each linter that pre-commit runs. */
  readonly hookVersions: ReadonlyMap<string, string>;
  /** The text of `setup.py`, `setup.cfg` and `tox.ini`, whose meaning only their own tools know. */
  readonly legacy: string;
  /** The oldest Python that the project supports, as "3.9". */
  readonly oldestPython: string;
}

export async function readManifests(files: TreeFiles): Promise<Manifests> {
  const read = (path: string): Promise<string> => readText(files, path);
  const paths = new Set(files.entries.map(({ path }) => path));
  const toml = await read('pyproject.toml');
  const pyproject = parsePyproject(toml);
  const [lockfile, locker] = Object.entries(LOCKFILES).find(([path]) => paths.has(path)) ?? [];
  const requirementFiles = chooseRequirementFiles([...paths]);
  const members = toml.includes('workspace') ? await membersOf(files, pyproject) : new Map<string, Pyproject>();
  const local = new Set([pyproject, ...members.values()].map(({ project }) => normalName(project.name ?? '')));
  const isExternal = (requirement: string): boolean => !local.has(nameOf(requirement) ?? '.');
  return {
    paths,
    pyproject,
    manager: locker ?? (pyproject.tool.poetry.name ? 'poetry' : 'pip'),
    requirementFiles,
    listed: await readRequirementFiles(requirementFiles, read),
    requirements: [...new Set([pyproject, ...members.values()].flatMap(testRequirements))].filter(isExternal),
    members: [...members.keys()],
    pins: lockfile ? pinsOf(await read(lockfile)).filter(isExternal) : [],
    hookVersions: new Map(
      Array.from((await read('.pre-commit-config.yaml')).matchAll(PINNED_HOOK), ([, name = '', version = '']) => [
        name.toLowerCase(),
        version,
      ]),
    ),
    legacy: (await Promise.all(['setup.py', 'setup.cfg', 'tox.ini'].map(read))).join('\n'),
    oldestPython: oldestPython(pyproject),
  };
}

function chooseRequirementFiles(paths: readonly string[]): string[] {
  const found = paths.filter((path) => USUAL_LOCATION.test(path) && REQUIREMENTS_FILE.test(path));
  const purposeOf = (path: string): string =>
    /^tests?\//.test(path)
      ? 'test'
      : posix
          .basename(path)
          .toLowerCase()
          .replace(/[-_.]?requirements[-_.]?|\.?txt$/g, '');
  const needed = neededForTests(found.map(purposeOf));
  return [
    ...found.filter((path) => MAIN_PURPOSE.test(purposeOf(path))),
    ...found.filter((path) => needed.includes(purposeOf(path))),
  ];
}

/** Finds the workspace's members, which must never be fetched from an index, where a stranger may own the name. */
async function membersOf(files: TreeFiles, root: Pyproject): Promise<Map<string, Pyproject>> {
  const nested = files.entries.filter(({ path }) => path.endsWith('/pyproject.toml')).slice(0, MAX_MEMBERS);
  const names = new Set(Object.keys(root.tool.uv.sources).map(normalName));
  const members = new Map<string, Pyproject>();
  for (const { path } of nested) {
    const member = parsePyproject(await readText(files, path));
    if (names.has(normalName(member.project.name ?? ''))) members.set(posix.dirname(path), member);
  }
  return members;
}

/** A package that is locked at several versions, each for other Pythons or platforms, is left to pip. */
export function pinsOf(lockfile: string): string[] {
  const packages = lockSchema.safeParse(parseToml(lockfile)).data?.package ?? [];
  return [...Map.groupBy(packages, ({ name }) => normalName(name))]
    .map(([name, [first, second]]) => `${name}==${second ? '' : (first?.version ?? '')}`)
    .filter((pin) => /^[a-z\d][a-z\d-]*==[\w.!]+$/.test(pin));
}

function oldestPython({ project, tool }: Pyproject): string {
  const range = project['requires-python'] ?? tool.poetry.dependencies.python?.[0]?.version ?? '';
  const [, version = ''] = clausesOf(range.split('|')[0] ?? '').find(([operator]) => /^[>~=]/.test(operator)) ?? [];
  return /^3\.\d{1,3}/.exec(version)?.[0] ?? '3.0';
}
