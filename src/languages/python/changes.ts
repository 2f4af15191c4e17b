import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TreeFiles } from '../../lib/files.ts';
import type { ChangedFile, InstallRules } from '../language.ts';
import { quoted } from '../output.ts';
import type { DependencyChange, Setup } from '../project.ts';
import { changedPaths } from '../trees.ts';
import { SETTINGS_FILE } from './django.ts';
import type { InstallPlan } from './install.ts';
import type { Invocation } from './invocation.ts';
import { REQUIREMENTS_FILE, readManifests } from './manifests.ts';
import { lockedByPipenv, parsePipfile } from './pipfile.ts';
import { allRequirements, parsePyproject, parseToml, readText } from './pyproject.ts';
import { isFromIndex, requirementLines } from './requirements.ts';
import type { TestPlan } from './test-plan.ts';

/** Settings, modules that Python loads by their names alone, and files that would replace the runner. */
const RUNNER_FILE =
  /(?:^|\/)(?:\.?pytest\.(?:ini|toml)|(?:site|user)customize\.py)$|^(?:src\/)?(?:_?pytest|unittest)(?:\.py$|\/)|^\.venv\//;
/** Fixtures are test code like any other, but these decide what is collected and what counts as a pass. */
const HOOK = /^(?:(?:async )?def pytest_|(?:collect_ignore|pytest_\w{1,100}\b))/;
const SETTINGS_SECTION = /^\[(?:tool:)?pytest\]/;
const SETUP_SECTION = /^\[options(?:\.extras_require)?\]/;

export const installRules: InstallRules = {
  dependencyFiles: new RegExp(
    `${REQUIREMENTS_FILE.source}|(?:^|/)(?:pyproject\\.toml|setup\\.(?:py|cfg)|(?:uv|poetry|pdm)\\.lock|Pipfile(?:\\.lock)?|constraints[\\w.-]{0,50}\\.txt)$`,
    'i',
  ),
  dependencyFilesIn,
  codeIn,
};

/** A file that a requirements file includes counts, whatever its name. A package's module called `setup.py` does not. */
async function dependencyFilesIn(files: TreeFiles): Promise<(path: string) => boolean> {
  const { listed } = await readManifests(files);
  const paths = new Set(files.entries.map(({ path }) => path));
  const isModule = (path: string): boolean =>
    path.endsWith('/setup.py') && paths.has(path.replace(/setup\.py$/, '__init__.py'));
  return (path) => listed.has(path) || (installRules.dependencyFiles.test(path) && !isModule(path));
}

/** A tree, with how it is installed and tested. */
export interface Planned extends InstallPlan, TestPlan {
  readonly files: TreeFiles;
}

export async function harnessChanges(old: Planned, current: Planned): Promise<string[]> {
  const [before, after] = [old.files, current.files];
  const scripts = [old, current].flatMap(({ invocation: it }) => (it ? posix.join(it.folder, it.program) : []));
  const changes = changedPaths(before, after, (path) => RUNNER_FILE.test(path) || scripts.includes(path));
  const parts = new Map<string, readonly [string, (text: string) => unknown]>([
    ['pyproject.toml', ['tool.pytest', (text) => parsePyproject(text).tool.pytest]],
    ['setup.cfg', ['tool:pytest', (text) => blocks(text, /^\[/, SETTINGS_SECTION)]],
    ['tox.ini', ['pytest', (text) => blocks(text, /^\[/, SETTINGS_SECTION)]],
    ['conftest.py', ['hooks', (text) => blocks(text, /^[\w@]/, HOOK)]],
  ]);
  for (const path of changedPaths(before, after, (it) => parts.has(posix.basename(it)))) {
    const [label, partOf] = parts.get(posix.basename(path)) ?? [];
    if (await differs(path, partOf)) changes.push(`${path}: ${label}`);
  }
  for (const path of changedPaths(before, after, (it) => SETTINGS_FILE.test(it))) {
    if (await differs(path, (text) => blocks(text, /^\w/, /^TEST_RUNNER\b/))) changes.push(`${path}: TEST_RUNNER`);
  }
  return [...changes, ...commandChanges(old, current)];

  async function differs(path: string, partOf?: (text: string) => unknown): Promise<boolean> {
    return !isDeepStrictEqual(partOf?.(await readText(before, path)), partOf?.(await readText(after, path)));
  }
}

/** Names the files of tox, make and the like if they now lead to another command, or else Django's new settings. */
function commandChanges(old: Planned, current: Planned): string[] {
  const stated = ({ recipes }: Planned): unknown => recipes.map(({ needs, ...recipe }) => recipe);
  if (!isDeepStrictEqual(stated(old), stated(current))) {
    const sources = new Set([...old.recipes, ...current.recipes].map(({ file }) => file));
    return changedPaths(old.files, current.files, (path) => sources.has(path)).map(
      (path) => `${path}: the test command`,
    );
  }
  const variablesOf = ({ variables }: Invocation): string[] => variables.map(({ text }) => text);
  if (!old.invocation || !current.invocation) return [];
  if (isDeepStrictEqual(variablesOf(old.invocation), variablesOf(current.invocation))) return [];
  return changedPaths(old.files, current.files, (path) => SETTINGS_FILE.test(path)).map(
    (path) => `${path}: the tests' settings`,
  );
}

export async function dependencyChanges(oldPlan: Planned, plan: Planned): Promise<DependencyChange[]> {
  const [before, after] = [oldPlan.files, plan.files];
  const isManifest = (path: string): boolean =>
    [plan.manifests, ...plan.byPython.values()].some(({ listed }) => listed.has(path)) ||
    REQUIREMENTS_FILE.test(path) ||
    /(?:^|\/)(?:Pipfile|pyproject\.toml|setup\.(?:py|cfg))$/.test(path);
  const changes = [];
  for (const path of changedPaths(before, after, isManifest)) {
    const [old, current] = [await readText(before, path), await readText(after, path)];
    if (posix.basename(path) === 'setup.py') {
      changes.push({ path, text: 'Changes setup.py, which runs on install.' });
      continue;
    }
    const known = new Set(entriesOf(path, old));
    const added = [...new Set(entriesOf(path, current))].filter((entry) => !known.has(entry));
    changes.push(...added.map((entry) => ({ path, text: `Requires ${quoted(entry)}.` })));
  }
  const needsOf = ({ needs }: Planned): Set<string> =>
    new Set([needs.lines, ...(needs.byPython?.values() ?? [])].flat());
  const { file = 'pyproject.toml' } = plan.recipes.find(({ needs }) => needs) ?? plan.recipes[0] ?? {};
  const added = [...needsOf(plan).difference(needsOf(oldPlan))];
  return [...changes, ...added.map((entry) => ({ path: file, text: `Requires ${quoted(entry)}.` }))];
}

function entriesOf(path: string, text: string): readonly string[] {
  if (path.endsWith('Pipfile')) return parsePipfile(text).requirements;
  if (path.endsWith('Pipfile.lock')) return lockedByPipenv(text);
  if (path.endsWith('.cfg')) return blocks(text, /^\[/, SETUP_SECTION).map((line) => line.trim());
  if (!path.endsWith('.toml')) return requirementLines(text);
  const pyproject = parsePyproject(text);
  return [...allRequirements(pyproject), pyproject['build-system']?.['build-backend'] ?? []].flat();
}

/** The lines of every block whose first line is `wanted`. Any line that matches `start` begins a block. */
function blocks(text: string, start: RegExp, wanted: RegExp): string[] {
  let isWanted = false;
  return text.split('\n').filter((line) => {
    if (start.test(line)) isWanted = wanted.test(line);
    return isWanted && !/^\s*(?:#|$)/.test(line);
  });
}

/** Redgreen's own install takes only wheels from an index. A `setup` command hands these files to the installer. */
function codeIn({ path, before, after }: ChangedFile, setups: readonly Setup[]): string | null {
  if (setups.length === 0 || /(?:(?<!Pipfile)\.lock|\.cfg)$/i.test(path)) return null;
  if (path.endsWith('.py')) return 'the setup command may run it';
  const backendOf = (text: string): unknown => Object(parseToml(text))['build-system'];
  if (path.endsWith('.toml') && !isDeepStrictEqual(backendOf(before), backendOf(after))) {
    return 'the setup command may run its build backend';
  }
  const hooksOf = (text: string): unknown =>
    Object.entries(parsePyproject(text).tool.pdm.scripts).filter(([name]) => /^(?:pre|post)_|^_$/.test(name));
  if (path.endsWith('.toml') && !isDeepStrictEqual(hooksOf(before), hooksOf(after))) {
    return "the setup command may run PDM's hooks in it";
  }
  const known = new Set(entriesOf(path, before));
  const fromSource = entriesOf(path, after).find(
    (it) => !known.has(it) && !isFromIndex(it) && !/^-[rc] [\w./-]+$/.test(it),
  );
  return fromSource === undefined ? null : `${quoted(fromSource)} may be built during the install`;
}
