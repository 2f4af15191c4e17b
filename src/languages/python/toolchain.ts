import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RuntimeName } from '../../core/task/runtimes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming, type Naming } from '../naming.ts';
import { quote } from '../shell-line.ts';
import { exitCodeSuite } from '../suites.ts';
import { add } from './add.ts';
import { dependencyChanges, harnessChanges, installRules, type Planned } from './changes.ts';
import { host } from './host.ts';
import { environmentKey, importRoots, install, isPlainInstall, provide, relocateEnvironment } from './install.ts';
import { type Manifests, manifestReader } from './manifests.ts';
import { PYTHON, SCRIPTS_OFF, VENV } from './pip.ts';
import { installRecorder, pythonSuite } from './suite.ts';
import { planTests } from './test-plan.ts';
import { pythonUpgrader } from './upgrade.ts';

const MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|tox\.toml|Pipfile|requirements[^/]*(?:\/[^/]+)?\.txt)$/;
const TEST_MODULE = /^test.*\.py$|_test\.py$/;
const TOOLING = /^(?:setup|noxfile)\.py$/;

const conventional = conventionalNaming(/\.py$/);
const isTest = (path: string): boolean => conventional.isTest(path) || posix.basename(path) === 'conftest.py';
const naming: Naming = {
  isTest,
  isRunnableTest: (path) => conventional.isRunnableTest(path) && TEST_MODULE.test(posix.basename(path)),
  isSource: (path) => conventional.isSource(path.replace(/\.pyx$/, '.py')) && !isTest(path) && !TOOLING.test(path),
};

export const tooling: Tooling = {
  detect: detectPython,
  host,
  scriptsOff: SCRIPTS_OFF,
  installRules,
};

const NOT_THE_PROGRAM = /(?:^|\/)(?:tests?|testing|docs?|examples?|benchmarks?)$/;

type PythonSettings = Commands & Partial<Pick<Settings, 'setup' | 'env'>>;

export interface Analysers {
  readonly commands: readonly AnalysisCommand[];
  /** What must be installed for them. */
  readonly packages: readonly string[];
}

interface KnownAnalyser {
  readonly name: string;
  readonly words: readonly string[];
  /** The flags that make its output parseable and keep it from writing to the checkout. */
  readonly flags: string;
}

/** Detects a repository with Python code and a manifest in its root, or with nothing but Python's tests to go by. */
async function detectPython(files: TreeFiles, settings: PythonSettings): Promise<Toolchain | null> {
  const paths = files.entries.map(({ path }) => path);
  const hasCode = paths.some((path) => path.endsWith('.py'));
  const hasManifest = hasCode && paths.some((path) => MANIFEST.test(path));
  const { test } = settings;
  const mayHaveTests = test === null ? paths.some(naming.isRunnableTest) : hasCode || /pytest|unittest/.test(test);
  if (!hasManifest && !mayHaveTests) return null;
  const plan = await planFor(files, settings);
  const { manifests, invocation } = plan;
  if (!hasManifest && !invocation) return null;

  const planOf = async (tree: TreeFiles): Promise<Planned> => (tree === files ? plan : planFor(tree, settings));
  const opaque = test === null ? null : exitCodeSuite(test);
  return {
    ...(test !== null && !invocation ? conventionalNaming() : naming),
    description: `Python (${[manifests.manager, invocation ? posix.basename(invocation.program) : []].flat().join(', ')})`,
    runtimes: ['python', ...compilersFor(manifests)],
    suite: invocation ? pythonSuite(invocation, manifests.paths) : opaque,
    analysers: findAnalysers(manifests, settings).commands,
    installRecorder: invocation ? installRecorder : undefined,
    dependencyFolders: [`${VENV}/packages`],
    programFolders: [`${VENV}/bin`],
    provide: (session) => provide(session, manifests, settings.setup ?? ''),
    install: (session, { scripts }) => install(session, plan, scripts),
    relocate: relocateEnvironment,
    add: (session, packages) => add(session, manifests, packages),
    upgrader: pythonUpgrader(files, manifests),
    environmentKey: async (tree) => environmentKey(tree, await planOf(tree)),
    isPlainInstall,
    harnessChanges: async (before, after) => harnessChanges(await planOf(before), await planOf(after)),
    dependencyChanges: async (before, after) => dependencyChanges(await planOf(before), await planOf(after)),
  };
}

async function planFor(files: TreeFiles, settings: PythonSettings): Promise<Planned> {
  const manifestsFor = await manifestReader(files);
  const conventional = await manifestsFor([]);
  const tests = [...conventional.paths].filter(naming.isRunnableTest);
  const plan = await planTests({ ...conventional, files, tests, env: settings.env ?? {} }, settings.test);
  const manifests = plan.needs.lines.length > 0 ? await manifestsFor(plan.needs.lines) : conventional;
  const byPython = new Map<number, Manifests>();
  for (const [minor, lines] of plan.needs.byPython ?? []) {
    byPython.set(minor, isDeepStrictEqual(lines, plan.needs.lines) ? manifests : await manifestsFor(lines));
  }
  return { ...plan, files, manifests, byPython, analysers: findAnalysers(manifests, settings).packages };
}

/** What the project's own extension modules are built with. */
function compilersFor({ pyproject, legacy }: Manifests): RuntimeName[] {
  const backends = pyproject['build-system']?.requires.join() ?? '';
  if (/maturin|setuptools.rust/.test(backends)) return ['rust'];
  return /\b(?:ext|cffi)_modules\b/.test(legacy) || /cython|meson|scikit.build/i.test(backends) ? ['gcc'] : [];
}

/** The tools that the project has settings for, unless `lint` or `typecheck` names another. */
export function findAnalysers(manifests: Manifests, { lint, typecheck }: Commands): Analysers {
  const tools = [...(lint === null ? linters(manifests) : []), ...(typecheck === null ? typeCheckers(manifests) : [])];
  const customLines = [lint, typecheck].filter((line) => line !== null);
  const detected = tools.map(({ name, words, flags }) => {
    const command = [name, ...words].map(quote).join(' ');
    return { command, line: `${PYTHON} -m ${command} ${flags}` };
  });
  const named = customLines.flatMap((line) => /\b(?:ruff|flake8|mypy)\b/.exec(line) ?? []);
  return {
    commands: [...detected, ...customLines.map(asWritten)],
    packages: [...tools.map(({ name }) => name), ...named].map((name) => atOwnVersion(manifests, name)),
  };
}

/** A newer linter reports what the project's own does not. The lockfile's version comes first. */
function atOwnVersion({ pins, linterVersions }: Manifests, name: string): string {
  const version = linterVersions.get(name);
  return version && !pins.some((pin) => pin.startsWith(`${name}==`)) ? `${name}==${version}` : name;
}

function linters({ paths, pyproject, legacy }: Manifests): KnownAnalyser[] {
  const tools: KnownAnalyser[] = [];
  if (pyproject.tool.ruff || paths.has('ruff.toml') || paths.has('.ruff.toml')) {
    tools.push({ name: 'ruff', words: ['check'], flags: '--no-fix --no-cache --output-format=concise' });
  }
  if (paths.has('.flake8') || /^\[flake8\]/m.test(legacy)) {
    // Name the top-level paths, since from the root flake8 would check the virtual environment too.
    const topLevelPaths = [...paths].filter((path) => /^\w.*\.py$/.test(path)).map((path) => path.split('/')[0] ?? '');
    tools.push({ name: 'flake8', words: [...new Set(topLevelPaths)], flags: '--format=default' });
  }
  return tools;
}

function typeCheckers(manifests: Manifests): KnownAnalyser[] {
  const { paths, pyproject, legacy } = manifests;
  const settings = pyproject.tool.mypy;
  if (!settings && !paths.has('mypy.ini') && !paths.has('.mypy.ini') && !/^\[mypy\]/m.test(legacy)) return [];
  const namesTargets = ['files', 'packages', 'modules'].some((key) => key in Object(settings));
  const roots = importRoots(manifests);
  const packages = [...paths]
    .filter((path) => path.endsWith('/__init__.py') && !path.startsWith('-'))
    .map((path) => path.split('/').slice(0, -1))
    .filter((parts) => roots.includes(parts.slice(0, -1).join('/') || '.'))
    .map((parts) => parts.join('/'))
    .filter((folder) => !NOT_THE_PROGRAM.test(folder));
  const targets = packages.length > 0 ? packages : ['.'];
  return [{ name: 'mypy', words: namesTargets ? [] : targets, flags: '--no-pretty --cache-dir=/dev/null' }];
}
