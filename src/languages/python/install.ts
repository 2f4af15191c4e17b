import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { StepResult } from '../project.ts';
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { distributions, raisedRequirements } from './installed.ts';
import { type Manifests, REQUIREMENTS_FILE } from './manifests.ts';
import { ensurePip, installPinned, ownScript, PYTHON, pip, VENV } from './pip.ts';
import { neededForTests } from './pyproject.ts';
import { isFromIndex, nameOf } from './requirements.ts';

const INSTALL_INPUT =
  /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|pdm)\.lock|Pipfile(?:\.lock)?)$|\.whl$/;
const NATIVE_SOURCE = /\.(?:pyx|pxd|c|cc|cpp|h|hpp|rs)$/;
const MANAGER = /(?<=^|[;&|(] ?)(?:uv|poetry|pdm|pipenv)(?= )/gm;
/** PostgreSQL's drivers are built against its client library. Their makers publish the same code as wheels. */
const DRIVERS = new Map([
  ['psycopg2', { wheel: 'psycopg2-binary', source: 'psycopg2' }],
  ['psycopg', { wheel: 'psycopg-binary', source: 'psycopg-c' }],
]);
const NO_PYTHON = 'Python 3 is not installed. Install python3 and its venv module on the machine that runs Redgreen.';

export interface InstallPlan {
  readonly manifests: Manifests;
  /** What replaces `manifests` on other minor versions of Python 3. */
  readonly byPython: ReadonlyMap<number, Manifests>;
  /** The test runner and its plugins, where they are not part of Python. */
  readonly runners: readonly string[];
  /** Linters and type checkers. The tests do not need them, so failing to install them is no failure. */
  readonly analysers: readonly string[];
}

type Step = () => Promise<StepResult>;

/** pip installs every project, at the versions that are locked, so no other package manager has to be on the machine. */
export async function install(session: Session, plan: InstallPlan, scripts: boolean): Promise<StepResult> {
  const prepared = await prepareEnvironment(session, plan.manifests);
  if (!prepared.ok) return prepared;
  const manifests = await manifestsForPython(session, plan);
  const { requirementFiles, listed, requirements, pins } = manifests;
  const lines = [...listed.values()].flat();
  const files = lines.length > 0 ? requirementFiles : [];
  const wanted = [...requirements, ...plan.runners];
  const steps: Step[] = scripts
    ? [
        ...files.map((path) => () => pip(session, ['-r', path], 'dated')),
        () => installPinned(session, requirements, pins, 'dated'),
        () => installProject(session, manifests),
        // These come last, since the project's own metadata may limit their versions.
        () => installMissing(session, plan.runners, pins),
      ]
    : [() => installChange(session, [...lines, ...wanted].filter(isFromIndex), manifests)];
  await installDrivers(session, [...lines, ...wanted], pins, scripts);
  for (const step of steps) {
    const result = await step();
    if (!result.ok) return result;
  }
  await installPinned(session, plan.analysers, pins, scripts ? 'any' : 'wheels');
  return { ok: true };
}

/** Installs a change's requirements over those of the base commit, from wheels. */
async function installChange(
  session: Session,
  wanted: readonly string[],
  { pins, limits }: Manifests,
): Promise<StepResult> {
  const locked = new Set(pins.map(nameOf));
  const { requirements, constraints } = raisedRequirements([...wanted, ...limits], await distributions(session));
  const lowest = constraints.filter((it) => !locked.has(nameOf(it)));
  return installPinned(session, [...new Set([...wanted, ...requirements])], [...pins, ...lowest], 'wheels');
}

/** Takes the list for the newest Python that is no newer than the environment's, or else that for the oldest. */
async function manifestsForPython(session: Session, { manifests, byPython }: InstallPlan): Promise<Manifests> {
  if (byPython.size < 2) return manifests;
  const { output } = await session.execute(`${PYTHON} -I -c 'import sys; print(sys.version_info[1])'`);
  const minors = [...byPython.keys()].sort((a, b) => a - b);
  return byPython.get(minors.findLast((minor) => minor <= Number(output)) ?? minors[0] ?? 0) ?? manifests;
}

/** Where there is no wheel, this changes nothing, and pip goes on to build the driver. */
async function installDrivers(
  session: Session,
  wanted: readonly string[],
  pins: readonly string[],
  scripts: boolean,
): Promise<void> {
  for (const [name, { wheel, source }] of DRIVERS) {
    const [line, ...others] = wanted.filter((it) => nameOf(it) === name && isFromIndex(it));
    if (line === undefined) continue;
    const exact = [...pins, ...others].find((it) => nameOf(it) === name && it.includes('=='));
    const requirement = (exact ?? line).replace(/^[\w-]+ ?(?:\[.*?\])?/, wheel);
    const step = await pip(session, ['--only-binary', ':all:', requirement], scripts ? 'dated' : 'wheels');
    if (step.ok) await session.execute(`${await ownScript('stand_in.py')} ${wheel} ${source}`);
  }
}

/** Starting pip costs more than a look at what is installed. */
async function installMissing(
  session: Session,
  wanted: readonly string[],
  pins: readonly string[],
): Promise<StepResult> {
  const { output } = await session.execute(`ls ${VENV}/packages/ | grep 'dist-info$'`);
  const installed = new Set(output.split('\n').map((folder) => nameOf(folder.split('-', 1)[0] ?? '')));
  return installPinned(
    session,
    wanted.filter((it) => !installed.has(it)),
    pins,
    'dated',
  );
}

export function environmentKey(files: TreeFiles, { manifests, byPython, runners, analysers }: InstallPlan): string {
  const all = [manifests, ...byPython.values()];
  const mayCompile = isPackage(manifests);
  const isInput = (path: string): boolean =>
    INSTALL_INPUT.test(path) ||
    REQUIREMENTS_FILE.test(path) ||
    all.some(({ listed }) => listed.has(path)) ||
    (mayCompile && NATIVE_SOURCE.test(path));
  // These cover the files that say more than what to install, such as `tox.ini`.
  const wanted = all.map(({ requirements, requirementFiles, extras }) => [requirements, requirementFiles, extras]);
  const tools = [runners, analysers, [...byPython.keys()]];
  return hashOf('python', tools, wanted, importRoots(manifests), hashFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return /^(?:uv sync|poetry install)(?: --[a-z-]+)*$|^pip3? install -r requirements[\w-]*\.txt$/.test(command);
}

/**
 * Makes the environment that a `setup` command installs into, with the package managers that it calls and the machine
 * lacks. They get an environment of their own, so that the project's dependencies cannot replace theirs.
 */
export async function provide(session: Session, manifests: Manifests, setup: string): Promise<StepResult> {
  const prepared = await prepareEnvironment(session, manifests);
  let step = prepared.ok ? await ensurePip(session) : prepared;
  for (const name of new Set(setup.match(MANAGER))) {
    const folder = `${VENV}/managers/${name}`;
    const lines = [
      `${name} --version && exit`,
      `${PYTHON} -I -m venv --clear ${folder}`,
      `${folder}/bin/python -I -m pip install --prefer-binary ${name} && ln -sf ../managers/${name}/bin/${name} ${VENV}/bin`,
    ];
    if (step.ok) step = shownAs(`pip install ${name}`, await session.install(lines.join('; '), {}));
  }
  return step;
}

/**
 * Installs the project's metadata, entry points, compiled parts, and dependencies that only its build backend knows.
 */
async function installProject(session: Session, manifests: Manifests): Promise<StepResult> {
  const { paths, pyproject, members, legacy } = manifests;
  if (members.length > 0) await pip(session, ['--no-deps', ...members.flatMap((it) => ['-e', `./${it}`])], 'dated');
  if (!isPackage(manifests)) return { ok: true };
  const { project, tool } = pyproject;
  const declaresDependencies = project.name
    ? !project.dynamic.some((key) => key.endsWith('dependencies'))
    : tool.poetry.name;
  if (declaresDependencies) {
    const result = await pip(session, ['--no-deps', '-e', '.'], 'dated');
    // Ignore a failed build unless there is native code: many applications cannot be built, but can still be imported.
    return [...paths].some((path) => NATIVE_SOURCE.test(path)) ? result : { ok: true };
  }
  const named = [...legacy.matchAll(/["'](\w{1,20})["'] ?:|^(\w{1,20}) ?=/gm)].map(
    ([, key, option]) => key ?? option ?? '',
  );
  const extras = manifests.extras.length > 0 ? manifests.extras : neededForTests([...new Set(named)]);
  return installPinned(session, [extras.length > 0 ? `.[${extras.join(',')}]` : '.'], manifests.pins, 'dated');
}

function isPackage({ paths, pyproject }: Manifests): boolean {
  return paths.has('setup.py') || pyproject['build-system'] !== undefined;
}

/** Makes the virtual environment, without pip, unless the checkout has it already. */
async function prepareEnvironment(session: Session, manifests: Manifests): Promise<StepResult> {
  const words = [VENV, ...importRoots(manifests)].map(quote).join(' ');
  const make = `${await ownScript('make_environment.py', 'python3')} ${words}`;
  const step = await session.step(`command -v python3 >/dev/null || { echo ${quote(NO_PYTHON)}; exit 127; }; ${make}`);
  return shownAs(`python3 -m venv ${VENV}`, step);
}

/** Lets the environment work in a copy of the checkout at another path. What cannot be rewritten stays as it is. */
export async function relocateEnvironment(session: Session): Promise<void> {
  await session.execute(await ownScript('relocate.py'));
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
