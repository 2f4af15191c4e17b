import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { StepResult } from '../project.ts';
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { type Manifests, REQUIREMENTS_FILE } from './manifests.ts';
import { neededForTests } from './pyproject.ts';
import { isFromIndex, nameOf } from './requirements.ts';

/** Installing a wheel runs none of its code, while building one does. */
export const SCRIPTS_OFF = { PIP_ONLY_BINARY: ':all:', UV_NO_BUILD: '1', POETRY_INSTALLER_ONLY_BINARY: ':all:' };
const QUIET = { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_NO_INPUT: '1', PIP_NO_CACHE_DIR: '1', PIP_PROGRESS_BAR: 'off' };

const NO_PIP = "Python's ensurepip module is missing. Install python3-venv on the machine that runs Redgreen.";
const PINS_REJECTED = /ResolutionImpossible|conflicting dependencies|No matching distribution/;
const INSTALL_INPUT = /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry)\.lock|Pipfile(?:\.lock)?)$|\.whl$/;
const NATIVE_SOURCE = /\.(?:pyx|pxd|c|cc|cpp|h|hpp|rs)$/;

export interface InstallPlan {
  readonly manifests: Manifests;
  /** The test runner, where it is not part of Python. */
  readonly runners: readonly string[];
  /** Linters and type checkers. The tests do not need them, so failing to install them is no failure. */
  readonly analysers: readonly string[];
}

type Step = () => Promise<StepResult>;

/** uv and Poetry use this folder too, so a `setup` command that calls them installs into the same environment. */
export const VENV = '.venv';
export const PYTHON = `${VENV}/bin/python`;

const NO_PYTHON = 'Python 3 is not installed. Install python3 and its venv module on the machine that runs Redgreen.';

/** pip installs every project, at the versions that uv or Poetry locked, so neither has to be on the machine. */
export async function install(session: Session, plan: InstallPlan, scripts: boolean): Promise<StepResult> {
  const { manifests, runners, analysers } = plan;
  const { requirementFiles, listed, requirements, pins } = manifests;
  const installLocked = (wanted: readonly string[]): Promise<StepResult> =>
    installPinned(session, wanted, pins, scripts);
  const lines = [...listed.values()].flat();
  const files = lines.length > 0 ? requirementFiles : [];
  const steps: Step[] = scripts
    ? [
        ...files.map((path) => () => pip(session, ['-r', path], true)),
        () => installLocked([...requirements, ...runners]),
        () => installProject(session, manifests),
      ]
    : [() => installLocked([...lines, ...requirements, ...runners].filter(isFromIndex))];
  for (const step of [() => prepareEnvironment(session, manifests), ...steps]) {
    const result = await step();
    if (!result.ok) return result;
  }
  await installLocked(analysers);
  return { ok: true };
}

/** With `scripts` false, pip installs only wheels, so no package code runs. */
export async function pip(session: Session, words: readonly string[], scripts: boolean): Promise<StepResult> {
  const command = `pip install ${words.map(quote).join(' ')}`;
  const ready = await ensurePip(session);
  if (!ready.ok) return ready;
  // Use isolated mode (`-I`), or a `pip.py` in the checkout would run in place of pip.
  const result = await session.install(`${PYTHON} -I -m ${command}`, { ...QUIET, ...(scripts ? {} : SCRIPTS_OFF) });
  return shownAs(command, result);
}

export async function ensurePip(session: Session): Promise<StepResult> {
  const command = `${PYTHON} -I -m ensurepip --default-pip`;
  const result = await session.step(`[ -e ${VENV}/bin/pip ] || ${command} || { echo ${quote(NO_PIP)}; exit 127; }`);
  return shownAs(command, result);
}

export function environmentKey(files: TreeFiles, { manifests, runners, analysers }: InstallPlan): string {
  const mayCompile = isPackage(manifests);
  const isInput = (path: string): boolean =>
    INSTALL_INPUT.test(path) ||
    REQUIREMENTS_FILE.test(path) ||
    manifests.listed.has(path) ||
    (mayCompile && NATIVE_SOURCE.test(path));
  return hashOf('python', runners, analysers, importRoots(manifests), hashFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return /^(?:uv sync|poetry install)(?: --[a-z-]+)*$|^pip3? install -r requirements[\w-]*\.txt$/.test(command);
}

/** Installs at the lockfile's versions, and retries without them if they no longer fit the manifest. */
export async function installPinned(
  session: Session,
  wanted: readonly string[],
  pins: readonly string[],
  scripts: boolean,
): Promise<StepResult> {
  const words = wanted.filter((requirement) => !requirement.trim().startsWith('-'));
  if (words.length === 0) return { ok: true };
  if (pins.length === 0) return pip(session, words, scripts);
  const direct = new Set(words.filter((it) => !isFromIndex(it)).map(nameOf));
  const constraints = `${VENV}/locked.txt`;
  await session.write(constraints, Buffer.from(pins.filter((pin) => !direct.has(nameOf(pin))).join('\n')));
  const locked = await pip(session, ['-c', constraints, ...words], scripts);
  return !locked.ok && PINS_REJECTED.test(locked.output) ? pip(session, words, scripts) : locked;
}

/**
 * Installs the project's metadata, entry points, compiled parts, and dependencies that only its build backend knows.
 */
async function installProject(session: Session, manifests: Manifests): Promise<StepResult> {
  const { paths, pyproject, members, legacy } = manifests;
  if (members.length > 0) await pip(session, ['--no-deps', ...members.flatMap((it) => ['-e', `./${it}`])], true);
  if (!isPackage(manifests)) return { ok: true };
  const { project, tool } = pyproject;
  const declaresDependencies = project.name
    ? !project.dynamic.some((key) => key.endsWith('dependencies'))
    : tool.poetry.name;
  if (declaresDependencies) {
    const result = await pip(session, ['--no-deps', '-e', '.'], true);
    // Ignore a failed build unless there is native code: many applications cannot be built, but can still be imported.
    return [...paths].some((path) => NATIVE_SOURCE.test(path)) ? result : { ok: true };
  }
  const named = [...legacy.matchAll(/["'](\w{1,20})["'] ?:|^(\w{1,20}) ?=/gm)].map(
    ([, key, option]) => key ?? option ?? '',
  );
  const extras = neededForTests([...new Set(named)]);
  return pip(session, ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'], true);
}

function isPackage({ paths, pyproject }: Manifests): boolean {
  return paths.has('setup.py') || pyproject['build-system'] !== undefined;
}

/** Makes the virtual environment, without pip, unless the checkout has it already. */
export async function prepareEnvironment(session: Session, manifests: Manifests): Promise<StepResult> {
  const script = await readFile(new URL('make_environment.py', import.meta.url), 'utf8');
  const words = [script, VENV, manifests.oldestPython, ...importRoots(manifests)].map(quote).join(' ');
  const step = await session.step(
    `command -v python3 >/dev/null || { echo ${quote(NO_PYTHON)}; exit 127; }; python3 -I -c ${words}`,
  );
  return shownAs(`python3 -m venv ${VENV}`, step);
}

/** Lets the environment work in a copy of the checkout at another path. What cannot be rewritten stays as it is. */
export async function relocateEnvironment(session: Session): Promise<void> {
  const script = await readFile(new URL('relocate.py', import.meta.url), 'utf8');
  await session.execute(`${PYTHON} -I -c ${quote(script)}`);
}

/** The folders that the repository's packages are imported from, relative to the checkout. */
export function importRoots({ paths, members }: Manifests): string[] {
  const modules = [...paths].filter((path) => path.endsWith('.py'));
  return ['.', ...members].flatMap((folder) => {
    const source = posix.join(folder, 'src');
    const isSourceLayout = !paths.has(`${source}/__init__.py`) && modules.some((path) => path.startsWith(`${source}/`));
    return isSourceLayout ? [source, folder] : [folder];
  });
}
