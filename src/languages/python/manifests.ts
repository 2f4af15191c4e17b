import { posix } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { declaredIn } from './declared.ts';
import { findManage } from './django.ts';
import { iniSections } from './ini.ts';
import { listNamed } from './literals.ts';
import { pipenvPins, readPipfile } from './pipfile.ts';
import {
  neededForTests,
  type Pyproject,
  parsePyproject,
  parseToml,
  readText,
  type Selection,
  testRequirements,
} from './pyproject.ts';
import {
  extrasOf,
  INCLUDE,
  isFromIndex,
  nameOf,
  normalName,
  readRequirementFiles,
  requirementLines,
  withoutEditable,
} from './requirements.ts';
import { UNKNOWN } from './wrappers/recipe.ts';

const MAX_MEMBERS = 100;
const MAX_GLOB_CHARS = 200;
export const REQUIREMENTS_FILE = /(?:^|\/)(?:[\w.-]{0,50}requirements[\w.-]{0,50}|requirements\/[\w.-]{1,50})\.txt$/i;
const USUAL_LOCATION = /^(?:(?:tests?|requirements)\/)?[^/]+$/;
const MAIN_PURPOSE = /^(?:|base|common|main|default)$/;
const LOCKFILES = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', 'Pipfile.lock': 'pipenv' } as const;
/** The project itself, with any extras. */
const ITSELF = /^\.(?:\/\.?)?(?:\[(.*)\])?$/;

/** A linter's hook in `.pre-commit-config.yaml`, with its version as the revision or in a `frozen` comment. */
const PINNED_HOOK =
  /\/(?:mirrors-)?(ruff|flake8|mypy)(?:-pre-commit)?(?:\.git)?['"]?\s{1,40}rev: (?:\w{40} {1,9}# frozen: )?['"]?v?(\d{1,4}(?:\.\d{1,4}){1,3})/gi;

const PINNED_LINTER = /^(?:deps ?=)?[ \t]{0,40}(ruff|flake8|mypy) ?== ?(\d{1,4}(?:\.\d{1,4}){1,3})(?![\w.*])/gim;
const MAX_PINNING_FILES = 50;
const lockedSchema = z.object({
  name: z.string(),
  version: z.string().default(''),
  /** For which Pythons and platforms uv chose this version. */
  'resolution-markers': z.array(z.string()).catch([]),
});
const lockSchema = z.object({ package: z.array(lockedSchema) });

/** What a tree's manifests say about installing it. */
export interface Manifests {
  readonly paths: ReadonlySet<string>;
  readonly pyproject: Pyproject;
  readonly manager: 'pip' | (typeof LOCKFILES)[keyof typeof LOCKFILES];
  /** The requirements files to install. */
  readonly requirementFiles: readonly string[];
  /** The lines of those files and of all that they include, by path. */
  readonly listed: ReadonlyMap<string, readonly string[]>;
  /** From all other files, for the code and its tests, without the workspace's own members. */
  readonly requirements: readonly string[];
  /** The project's extras that the test command names. */
  readonly extras: readonly string[];
  /** The folders of a uv workspace's members. */
  readonly members: readonly string[];
  /** `name==version` for each package that the lockfile has at one version, and the test command's constraints. */
  readonly pins: readonly string[];
  /** Ranges that pip reads only in an install with scripts: those of setuptools, and of files of constraints. */
  readonly limits: readonly string[];
  /** The version of each linter that a requirements file or tox pins, or else that pre-commit runs. */
  readonly linterVersions: ReadonlyMap<string, string>;
  /** The text of `setup.py`, `setup.cfg` and `tox.ini`, whose meaning only their own tools know. */
  readonly legacy: string;
}

/** Without `needs`, these are the manifests as a project is installed by convention. */
export async function readManifests(files: TreeFiles, needs: readonly string[] = []): Promise<Manifests> {
  return (await manifestReader(files))(needs);
}

/** Reads the files once. The result applies what a test command needs, written as in `Needs`. */
export async function manifestReader(files: TreeFiles): Promise<(needs: readonly string[]) => Promise<Manifests>> {
  const read = (path: string): Promise<string> => readText(files, path);
  const paths = new Set(files.entries.map(({ path }) => path));
  const pyproject = parsePyproject(await read('pyproject.toml'));
  const [lockfile, locker] = Object.entries(LOCKFILES).find(([path]) => paths.has(path)) ?? [];
  const members = await membersOf(files, pyproject);
  const local = new Set([pyproject, ...members.values()].map(({ project }) => normalName(project.name ?? '')));
  const isExternal = (requirement: string): boolean => !local.has(nameOf(requirement) ?? '.');
  const locked = lockfile ? (locker === 'pipenv' ? pipenvPins : pinsOf)(await read(lockfile)) : [];
  const isPipenv = locker ? locker === 'pipenv' : paths.has('Pipfile') && !paths.has('requirements.txt');
  const fromPipfile = isPipenv ? (await readPipfile(files)).requirements : [];
  const [setup = '', cfg = '', tox = ''] = await Promise.all(['setup.py', 'setup.cfg', 'tox.ini'].map(read));
  const testsRequire = [
    ...listNamed(setup, 'tests_require'),
    ...requirementLines(iniSections(cfg).get('options')?.get('testsrequire') ?? ''),
  ];
  const common = {
    paths,
    pyproject,
    manager: locker ?? (isPipenv ? 'pipenv' : pyproject.tool.poetry.name ? 'poetry' : 'pip'),
    members: [...members.keys()],
    linterVersions: await linterVersionsIn(files),
    legacy: [setup, cfg, tox].join('\n'),
  } as const;

  return async (needs) => {
    const { named, constraints, extras, selection, packages } = sortNeeds([...needs, ...fromPipfile], paths);
    const requirementFiles = [...new Set([...chooseRequirementFiles(paths, selection), ...named])];
    const listed = await readRequirementFiles(requirementFiles, read);
    const constrained = await Promise.all(constraints.map(async (path) => requirementLines(await read(path))));
    for (const path of constraints) listed.set(path, listed.get(path) ?? []);
    const limiting = ['setup.py', 'setup.cfg', ...[...listed.keys()].filter((path) => !listed.get(path)?.length)];
    const limits = await Promise.all(limiting.map(async (path) => declaredIn(path, await read(path))));
    const declared = workspaceRequirements(pyproject, members, selection);
    const requirements = [...declared, ...packages, ...(needs.length > 0 ? [] : testsRequire)];
    return {
      ...common,
      requirementFiles,
      listed,
      limits: limits.flat(),
      requirements: [...new Set(requirements)].filter((it) => isExternal(it) && !ITSELF.test(it)),
      extras: extras.filter((name) => name !== '*'),
      pins: [...locked, ...constrained.flat().filter((it) => isFromIndex(it) && !it.includes('['))].filter(isExternal),
    };
  };
}

/** A project often pins its linters in a file that its tests do not need. */
async function linterVersionsIn(files: TreeFiles): Promise<Map<string, string>> {
  const mayPin = (path: string): boolean =>
    path === 'tox.ini' || (REQUIREMENTS_FILE.test(path) && USUAL_LOCATION.test(path));
  const found = [...(await readText(files, '.pre-commit-config.yaml')).matchAll(PINNED_HOOK)];
  for (const { path } of files.entries.filter((it) => mayPin(it.path)).slice(0, MAX_PINNING_FILES)) {
    found.push(...(await readText(files, path)).matchAll(PINNED_LINTER));
  }
  return new Map(found.map(([, name = '', version = '']) => [name.toLowerCase(), version]));
}

interface SortedNeeds {
  /** Requirements files. */
  readonly named: readonly string[];
  readonly constraints: readonly string[];
  readonly extras: readonly string[];
  readonly selection: Selection;
  readonly packages: readonly string[];
}

/** Other options are left out, so that a file can name no index. */
function sortNeeds(needs: readonly string[], paths: ReadonlySet<string>): SortedNeeds {
  const lines = needs.filter((line) => line !== '' && !line.includes(UNKNOWN)).map(withoutEditable);
  const filesAfter = (option: RegExp): string[] =>
    lines
      .flatMap((line) => (option.test(line) ? (INCLUDE.exec(line)?.[2] ?? []) : []))
      .map((path) => posix.normalize(path))
      .filter((path) => paths.has(path));
  const named = filesAfter(/^--?r/);
  const extras = lines.flatMap(
    (line) =>
      ITSELF.exec(line)?.[1]
        ?.split(',')
        .map((name) => name.trim()) ?? [],
  );
  const names = [...extras, ...lines.flatMap((line) => /^--group[ =](.+)/.exec(line)?.[1] ?? [])];
  const isSpecific = named.length > 0 || names.length > 0 || lines.some((line) => nameOf(line) === 'pytest');
  const packages = lines.filter((line) => !line.startsWith('-'));
  return {
    named,
    constraints: filesAfter(/^--?c/),
    extras,
    selection: { names, orDevelopment: !isSpecific },
    packages,
  };
}

/** Looks in the root and beside Django's `manage.py`. Those for production stand in for missing main ones. */
function chooseRequirementFiles(paths: ReadonlySet<string>, selection: Selection): string[] {
  const home = `${posix.dirname(findManage(paths, []) ?? '.')}/`;
  const inUsualPlace = (path: string): boolean =>
    USUAL_LOCATION.test(path.startsWith(home) ? path.slice(home.length) : path);
  const found = [...paths].filter((path) => REQUIREMENTS_FILE.test(path) && inUsualPlace(path));
  const purposeOf = (path: string): string =>
    /^tests?\//.test(path)
      ? 'test'
      : posix
          .basename(path)
          .toLowerCase()
          .replace(/[-_.]?requirements[-_.]?|\.?txt$/g, '');
  const needed = neededForTests(found.map(purposeOf), selection);
  const chosen = [
    ...found.filter((path) => MAIN_PURPOSE.test(purposeOf(path))),
    ...found.filter((path) => needed.includes(purposeOf(path))),
  ];
  return chosen.length > 0 ? chosen : found.filter((path) => /^prod(?:uction)?$/.test(purposeOf(path)));
}

/** Finds the workspace's members, which must never be fetched from an index, where a stranger may own the name. */
async function membersOf(files: TreeFiles, { tool: { uv } }: Pyproject): Promise<Map<string, Pyproject>> {
  const matcher = (globs: readonly string[]): picomatch.Matcher =>
    picomatch(
      globs.slice(0, MAX_MEMBERS).map((glob) => posix.join(glob.slice(0, MAX_GLOB_CHARS), 'pyproject.toml')),
      { noext: true, nobrace: true },
    );
  const [isListed, isExcluded] = [matcher(uv.workspace.members), matcher(uv.workspace.exclude)];
  const names = new Set(Object.keys(uv.sources).map(normalName));
  const nested = files.entries.filter(
    ({ path }) => path.endsWith('/pyproject.toml') && (names.size > 0 || isListed(path)),
  );
  const members = new Map<string, Pyproject>();
  for (const { path } of nested.slice(0, MAX_MEMBERS)) {
    const member = parsePyproject(await readText(files, path));
    const isMember = names.has(normalName(member.project.name ?? '')) || (isListed(path) && !isExcluded(path));
    if (isMember) members.set(posix.dirname(path), member);
  }
  return members;
}

/** A member also brings the extras that the others ask of it. Its paths start in its own folder. */
function workspaceRequirements(
  root: Pyproject,
  members: ReadonlyMap<string, Pyproject>,
  selection: Selection,
): string[] {
  const direct = [root, ...members.values()].flatMap((it) => testRequirements(it, selection));
  const ofMembers = [...members].flatMap(([folder, member]) => {
    const asked = direct.filter((it) => nameOf(it) === normalName(member.project.name ?? '')).flatMap(extrasOf);
    return testRequirements(member, { ...selection, names: [...selection.names, ...asked] }).map((it) =>
      it.startsWith('./') ? `./${posix.join(folder, it)}` : it,
    );
  });
  return [...testRequirements(root, selection), ...ofMembers];
}

/** A package that is locked at several versions is left to pip, unless the lockfile says where each applies. */
export function pinsOf(lockfile: string): string[] {
  return [...lockedPackages(lockfile)].flatMap(([name, copies]) =>
    copies.flatMap(({ version, 'resolution-markers': markers }) => {
      const [pin, condition] = [`${name}==${version}`, markers.map((it) => `(${it})`).join(' or ')];
      if (!/^[a-z\d][a-z\d-]*==[\w.!]+$/.test(pin)) return [];
      if (copies.length === 1) return pin;
      return /^[\w .*'()<>=!]+$/.test(condition) && !condition.includes('extra') ? `${pin} ; ${condition}` : [];
    }),
  );
}

export function lockedVersions(lockfile: string): Map<string, string[]> {
  return new Map(Array.from(lockedPackages(lockfile), ([name, copies]) => [name, copies.map((it) => it.version)]));
}

function lockedPackages(lockfile: string): Map<string, z.infer<typeof lockedSchema>[]> {
  return Map.groupBy(lockSchema.safeParse(parseToml(lockfile)).data?.package ?? [], ({ name }) => normalName(name));
}
