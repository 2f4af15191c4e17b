import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { exitCodeSuite } from '../exit-code-suite.ts';
import { conventionalNaming } from '../naming.ts';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import type { Commands, Naming, Toolchain } from '../toolchain.ts';
import { add } from './add.ts';
import { findAnalysers } from './analysers.ts';
import { dependencyChanges, harnessChanges } from './changes.ts';
import { prepareEnvironment, relocateEnvironment, VENV } from './environment.ts';
import { ensurePip, environmentKey, type InstallPlan, install, isPlainInstall } from './install.ts';
import { detectCommand, parseInvocation } from './invocation.ts';
import { readManifests } from './manifests.ts';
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

/** A repository with Python code and a manifest in its root, or with nothing but Python's tests to go by. */
export async function detectPython(files: TreeFiles, given: Commands): Promise<Toolchain | null> {
  const paths = files.entries.map(({ path }) => path);
  const hasManifest = paths.some((path) => MANIFEST.test(path)) && paths.some((path) => path.endsWith('.py'));
  const hasTests = given.test === null ? paths.some(naming.isRunnableTest) : parseInvocation(given.test) !== null;
  if (!hasManifest && !hasTests) return null;

  const { command, ...plan } = await planFor(files, given);
  const { manifests } = plan;
  const invocation = command === null ? null : parseInvocation(command);
  const opaque = command === null ? null : exitCodeSuite(command);
  return {
    ...(command !== null && !invocation ? conventionalNaming() : naming),
    description: `Python (${[manifests.manager, invocation?.runner ?? []].flat().join(', ')})`,
    suite: invocation ? pythonSuite(invocation, manifests.paths) : opaque,
    analysers: findAnalysers(manifests, given).commands,
    installRecorder: invocation ? installRecorder : undefined,
    dependencyFolders: [`${VENV}/packages`],
    programFolders: [`${VENV}/bin`],
    async prepare(session: Session): Promise<StepResult> {
      const made = await prepareEnvironment(session, manifests);
      return made.ok ? ensurePip(session) : made;
    },
    install: (session, { scripts }) => install(session, plan, scripts),
    relocate: relocateEnvironment,
    add: (session, packages) => add(session, manifests, packages),
    environmentKey: async (tree) => environmentKey(tree, tree === files ? plan : await planFor(tree, given)),
    isPlainInstall,
    harnessChanges,
    dependencyChanges,
  };
}

async function planFor(files: TreeFiles, given: Commands): Promise<InstallPlan & { command: string | null }> {
  const manifests = await readManifests(files);
  const tests = [...manifests.paths].filter(naming.isRunnableTest);
  const command = given.test ?? (await detectCommand(files, manifests, tests));
  const runners = /\bpytest\b/.test(command ?? '') ? ['pytest'] : [];
  return { manifests, command, runners, analysers: findAnalysers(manifests, given).packages };
}
