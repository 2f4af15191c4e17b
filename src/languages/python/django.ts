// Finds how a Django project starts its tests, and which settings they need.
import { posix } from 'node:path';
import { readText } from './pyproject.ts';
import type { Repository } from './wrappers/recipe.ts';

export const SETTINGS_VARIABLE = 'DJANGO_SETTINGS_MODULE';
const MAX_CANDIDATES = 20;
const MAX_MANAGE_DEPTH = 3;
const SAMPLE = /(?:^|\/)(?:docs?|examples?|demos?|samples?|sandbox|templates?)[^/]*\/|\{\{/i;
export const SETTINGS_FILE = /(?:^|\/)(?:\w*settings\w*|settings\/\w+)\.py$/;
const FOR_TESTS = /(?:^|\/)(?:test(?:s|ing)?_?settings|settings[_/](?:test(?:s|ing)?|ci))\.py$/;
const FOR_DEPLOYMENT = /(?:prod|stag|deploy|docker|heroku)\w*\.py$/;
const DEFINES_SETTINGS = /^(?:INSTALLED_APPS|DATABASES|SECRET_KEY)\b|^from [\w.]+ import \*/m;
const IS_A_TEST = /^\s*(?:async )?def test/m;
const CONFIGURES_ITSELF = /settings\.configure\(|django\.setup\(|django_?settings_?module|--ds[ =]/i;
const NAMED_MODULE = new RegExp(`${SETTINGS_VARIABLE}["'][\\s,\\]=]{1,40}["']([\\w.]{1,200})["']`);

export interface DjangoSettings {
  readonly module: string;
  /** The folder that the module is imported from. */
  readonly root: string;
  /** Whether they are not those that `manage.py` takes by itself. */
  readonly isOverride: boolean;
}

const depthOf = (path: string): number => path.split('/').length;

/** The `manage.py` nearest the root. That of a sample project counts only if it has all the tests. */
export function findManage(paths: ReadonlySet<string>, tests: readonly string[]): string | undefined {
  return [...paths]
    .filter((path) => posix.basename(path) === 'manage.py' && depthOf(path) <= MAX_MANAGE_DEPTH)
    .filter(
      (path) =>
        !SAMPLE.test(path) || (tests.length > 0 && tests.every((test) => test.startsWith(`${posix.dirname(path)}/`))),
    )
    .sort((a, b) => depthOf(a) - depthOf(b))[0];
}

/** Whether pytest's settings, or a file that it loads before the tests, set Django up. */
export async function configuresDjango({ files, paths }: Repository, pytestSettings: string): Promise<boolean> {
  const loaded = [...paths].filter((path) => /(?:^|\/)(?:conftest|tests?\/__init__)\.py$/.test(path));
  const texts = await Promise.all(loaded.slice(0, MAX_CANDIDATES).map((path) => readText(files, path)));
  return [pytestSettings, ...texts].some((text) => CONFIGURES_ITSELF.test(text));
}

/** The files that may hold the settings that the tests run with. */
export function settingsFiles(paths: readonly string[]): string[] {
  return paths.filter((path) => SETTINGS_FILE.test(path) && !FOR_DEPLOYMENT.test(path) && !SAMPLE.test(path));
}

/** Prefers settings that are named for tests, then those that `manage.py` names, then those among the tests. */
export async function findSettings({ files, paths }: Repository, manage?: string): Promise<DjangoSettings | null> {
  const home = posix.dirname(manage ?? '.');
  const named = manage && NAMED_MODULE.exec(await readText(files, manage))?.[1];
  const rankOf = (path: string): number => (FOR_TESTS.test(path) ? 0 : /test/.test(path) ? 10 : 20) + depthOf(path);
  const candidates = settingsFiles([...paths])
    .filter((path) => !named || FOR_TESTS.test(path))
    .sort((a, b) => rankOf(a) - rankOf(b));
  for (const path of candidates.slice(0, MAX_CANDIDATES)) {
    const text = await readText(files, path);
    if (!DEFINES_SETTINGS.test(text) || IS_A_TEST.test(text)) continue;
    const root = path.startsWith(`${home}/`) ? home : importRootOf(path, paths);
    const module = posix
      .relative(`/${root}`, `/${path}`)
      .replace(/(?:\/__init__)?\.py$/, '')
      .replaceAll('/', '.');
    return { module, root, isOverride: module !== named };
  }
  return named ? { module: named, root: home, isOverride: false } : null;
}

/** The folder above the outermost package that holds a file. */
export function importRootOf(path: string, paths: ReadonlySet<string>): string {
  let folder = posix.dirname(path);
  if (posix.basename(folder) === 'settings') folder = posix.dirname(folder);
  while (folder !== '.' && paths.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return folder;
}

/** For a command that runs in `folder`, which Python searches anyway. */
export function settingsVariables({ module, root }: DjangoSettings, folder: string): Record<string, string> {
  const isSearched = root === folder || root === '.';
  return { [SETTINGS_VARIABLE]: module, ...(!isSearched && { PYTHONPATH: posix.relative(`/${folder}`, `/${root}`) }) };
}
