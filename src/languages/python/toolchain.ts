import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming, type Naming } from '../naming.ts';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { exitCodeSuite } from '../suites.ts';
import { add } from './add.ts';
import { dependencyChanges, harnessChanges, installRules } from './changes.ts';
import { host } from './host.ts';
import {
  ensurePip,
  environmentKey,
  type InstallPlan,
  importRoots,
  install,
  isPlainInstall,
  PYTHON,
  prepareEnvironment,
  relocateEnvironment,
  SCRIPTS_OFF,
  VENV,
} from './install.ts';
import { detectCommand, parseInvocation } from './invocation.ts';
import { type Manifests, readManifests } from './manifests.ts';
import { installRecorder, pythonSuite } from './suite.ts';

const MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|Pipfile|requirements[^/]*(?:\/[^/]+)?\.txt)$/;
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
async function detectPython(files: TreeFiles, settings: Commands): Promise<Toolchain | null> {
  const paths = files.entries.map(({ path }) => path);
  const hasManifest = paths.some((path) => MANIFEST.test(path)) && paths.some((path) => path.endsWith('.py'));
  const hasTests = settings.test === null ? paths.some(naming.isRunnableTest) : parseInvocation(settings.test) !== null;
  if (!hasManifest && !hasTests) return null;

  const { command, ...plan } = await planFor(files, settings);
  const { manifests } = plan;
  const invocation = command === null ? null : parseInvocation(command);
  const opaque = command === null ? null : exitCodeSuite(command);
  return {
    ...(command !== null && !invocation ? conventionalNaming() : naming),
    description: `Python (${[manifests.manager, invocation?.runner ?? []].flat().join(', ')})`,
    runtimes: ['python'],
    suite: invocation ? pythonSuite(invocation, manifests.paths) : opaque,
    analysers: findAnalysers(manifests, settings).commands,
    installRecorder: invocation ? installRecorder : undefined,
    dependencyFolders: [`${VENV}/packages`],
    programFolders: [`${VENV}/bin`],
    async prepare(session: Session): Promise<StepResult> {
      const step = await prepareEnvironment(session, manifests);
      return step.ok ? ensurePip(session) : step;
    },
    install: (session, { scripts }) => install(session, plan, scripts),
    relocate: relocateEnvironment,
    add: (session, packages) => add(session, manifests, packages),
    environmentKey: async (tree) => environmentKey(tree, tree === files ? plan : await planFor(tree, settings)),
    isPlainInstall,
    harnessChanges,
    dependencyChanges,
  };
}

async function planFor(files: TreeFiles, settings: Commands): Promise<InstallPlan & { command: string | null }> {
  const manifests = await readManifests(files);
  const tests = [...manifests.paths].filter(naming.isRunnableTest);
  const command = settings.test ?? (await detectCommand(files, manifests, tests));
  const runners = /\bpytest\b/.test(command ?? '') ? ['pytest'] : [];
  return { manifests, command, runners, analysers: findAnalysers(manifests, settings).packages };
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

/** A newer linter reports what the project's own does not. The lockfile's version comes first, then pre-commit's. */
function atOwnVersion({ pins, hookVersions }: Manifests, name: string): string {
  const version = hookVersions.get(name);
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
