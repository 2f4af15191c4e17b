// Chooses a test command for a project that states none, from its dependencies and the layout of its tests.
import { posix } from 'node:path';
import { asOperand, quote } from '../shell-line.ts';
import { findManage, findSettings, importRootOf } from './django.ts';
import { isRunnerScript } from './invocation.ts';
import type { Manifests } from './manifests.ts';
import { nameOf } from './requirements.ts';
import type { Needs, Repository } from './wrappers/recipe.ts';

const MAX_SAMPLED_FILES = 20;
const MAX_SAMPLED_BYTES = 1024 * 1024;
const MAX_LABELS = 20;
const PYTEST_STYLE = /^(?:import pytest|from pytest|(?:async )?def test_)/m;
const PYTEST_FILE = /^\.?pytest\.(?:ini|toml)$|(?:^|\/)conftest\.py$/;
const PYTEST = 'python -m pytest';

export interface TestSubject extends Repository, Pick<Manifests, 'requirements' | 'listed' | 'legacy' | 'members'> {
  /** The files that a runner can be asked to run. */
  readonly tests: readonly string[];
  /** The variables in the settings. They win over those that are read from other files. */
  readonly env: Readonly<Record<string, string>>;
}

/** Chooses unittest, which needs no install, if it finds every test and nothing suggests pytest. */
export async function conventionalCommand(subject: TestSubject, needs: Needs): Promise<string | null> {
  const { paths, pyproject, legacy, members, tests } = subject;
  const isConfigured = pyproject.tool.pytest !== undefined || [...paths].some((path) => PYTEST_FILE.test(path));
  const usesPytest = isConfigured || /\bpytest\b/.test(legacy) || declares(subject, needs, /^pytest/);
  // The members' test folders have the same names, which only this mode of importing allows.
  const hasSeveralSuites = members.filter((it) => tests.some((path) => path.startsWith(`${it}/`))).length > 1;
  if (hasSeveralSuites && !pyproject.tool.pytest) return `${PYTEST} --import-mode=importlib`;
  if (tests.length === 0) return usesPytest ? PYTEST : null;

  const manage = findManage(paths, tests);
  // Without its plugin, pytest cannot run tests that use Django's database.
  if (usesPytest && (!manage || isConfigured || declares(subject, needs, /^pytest-django$/))) return PYTEST;
  const texts = await sampleTests(subject);
  if (texts.some((text) => PYTEST_STYLE.test(text)) && (usesPytest || !manage)) return PYTEST;

  return (await djangoOrScriptCommand(subject, needs, manage)) ?? unittestCommand(subject, texts) ?? PYTEST;
}

function unittestCommand({ paths, tests }: TestSubject, texts: readonly string[]): string | null {
  const start = ['.', posix.dirname(tests[0] ?? '')].find((it) => tests.every((path) => isDiscovered(path, it, paths)));
  if (start === undefined || !texts.some((text) => text.includes('TestCase'))) return null;
  return start === '.' ? 'python -m unittest' : `python -m unittest discover -s ${quote(start)}`;
}

async function djangoOrScriptCommand(subject: TestSubject, needs: Needs, manage?: string): Promise<string | null> {
  const { paths, tests } = subject;
  const nearRoot = manage === 'manage.py' ? [] : [...paths].filter((path) => /^(?:tests?\/)?[^/]+$/.test(path));
  for (const path of nearRoot) {
    if (await isRunnerScript(subject, path)) return `python ${quote(asOperand(path))}`;
  }
  if (manage) return manageCommand(manage, subject);
  const hasSettings = declares(subject, needs, /django/) && (await findSettings(subject));
  return hasSettings ? `python -m django test${labelsFor(tests, '.', paths)}` : null;
}

/** Whether the name of any dependency matches. Those in `setup.py` and `setup.cfg` are known only roughly. */
export function declares({ requirements, listed, legacy }: TestSubject, needs: Needs, name: RegExp): boolean {
  const inLegacy = legacy.match(/(?<=["']|^[ \t]{1,20})[\w-]{1,100}(?=[<>=~"']| [<>~]|$)/gm) ?? [];
  const all = [...requirements, ...[...listed.values()].flat(), ...needs.lines, ...inLegacy];
  return all.some((it) => name.test(nameOf(it) ?? ''));
}

/** Django looks for tests in the folder that it is started in. */
function manageCommand(manage: string, { tests, paths }: TestSubject): string {
  const home = posix.dirname(manage);
  const ownTests = tests.filter((path) => path.startsWith(`${home}/`));
  if (home === '.' || ownTests.length * 2 < tests.length) {
    return `python ${quote(asOperand(manage))} test${labelsFor(tests, '.', paths)}`;
  }
  return `cd ${quote(asOperand(home))} && python manage.py test${labelsFor(ownTests, home, paths)}`;
}

/** Names the folders to search, where a search from `start` would find nothing. */
function labelsFor(tests: readonly string[], start: string, paths: ReadonlySet<string>): string {
  if (tests.some((path) => isDiscovered(path, start, paths))) return '';
  const folders = new Set(tests.map((path) => posix.relative(`/${start}`, `/${importRootOf(path, paths)}`) || '.'));
  return [...folders]
    .slice(0, MAX_LABELS)
    .map((folder) => ` ${quote(asOperand(folder))}`)
    .join('');
}

/** unittest looks for `test*.py`, and enters only packages. */
function isDiscovered(path: string, start: string, paths: ReadonlySet<string>): boolean {
  let folder = posix.dirname(path);
  while (folder !== start && folder !== '.' && paths.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return folder === start && posix.basename(path).startsWith('test');
}

async function sampleTests({ files, tests }: TestSubject): Promise<string[]> {
  const wanted = new Set(tests);
  const sample = files.entries.filter(({ path, size }) => wanted.has(path) && size <= MAX_SAMPLED_BYTES);
  const texts: string[] = [];
  for await (const { bytes } of files.readMany(sample.slice(0, MAX_SAMPLED_FILES))) texts.push(bytes.toString());
  return texts;
}
