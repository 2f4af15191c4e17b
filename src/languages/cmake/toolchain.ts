import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming } from '../naming.ts';
import { exitCodeSuite } from '../suites.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { BUILD, COMPILE, configureCommand, configureLine, install } from './build.ts';
import { dependencyChanges, harnessChanges } from './changes.ts';
import { type Call, callsIn, isList, MAX_LIST_BYTES, outlineTests, testOptions } from './lists.ts';
import { naming } from './naming.ts';
import { ctestSuite } from './suite.ts';

const MAX_LISTS = 200;
/** The files in which a project declares its options and turns on testing. */
const OWN_LIST = /^(?:(?:src|tests?)\/)?CMakeLists\.txt$|^(?:cmake\/(?:[^/]+\/)?)?[^/]+\.cmake$/i;

export const tooling: Tooling = {
  detect: detectCmake,
  host: { findPrograms: async () => ({ programs: {}, paths: [] }), registryFinders: [] },
  scriptsOff: {},
  // Every CMake file is a program, so an install with a network sees none that a change wrote.
  installRules: { dependencyFiles: /(?!)/ },
};

/** Detects a repository whose root has a `CMakeLists.txt` that declares a project. */
async function detectCmake(files: TreeFiles, { test, lint, typecheck }: Commands): Promise<Toolchain | null> {
  if (!files.entries.some(({ path }) => path === 'CMakeLists.txt')) return null;
  const calls = await ownCalls(files);
  if (!calls.some(({ name }) => name === 'project')) return null;
  const options = testOptions(calls);
  const usesCtest = test === null && calls.some(enablesTesting);
  const custom = test === null ? null : exitCodeSuite(test);
  return {
    ...(custom ? conventionalNaming() : naming),
    description: `C and C++ (CMake${usesCtest ? ', CTest' : ''})`,
    runtimes: ['cmake', 'gcc'],
    suite: usesCtest ? ctestSuite(options) : custom,
    build: usesCtest || custom ? null : buildAlone(options),
    analysers: [lint, typecheck].filter((line) => line !== null).map(asWritten),
    inlineTests: usesCtest
      ? { mayBeIn: mayRegisterTests, outline: async (_, bytes) => outlineTests(bytes) }
      : undefined,
    dependencyFolders: [],
    programFolders: [],
    install: async (session, { scripts }) => (scripts && usesCtest ? install(session, options) : { ok: true }),
    environmentKey: async (tree) => hashOf('cmake', usesCtest, hashFiles(tree, isList)),
    isPlainInstall: () => false,
    harnessChanges,
    dependencyChanges,
  };
}

/** The root's own come first. */
async function ownCalls(files: TreeFiles): Promise<Call[]> {
  const lists = files.entries.filter(({ path, size }) => OWN_LIST.test(path) && size <= MAX_LIST_BYTES);
  const ordered = lists.toSorted((a, b) => Number(b.path === 'CMakeLists.txt') - Number(a.path === 'CMakeLists.txt'));
  const calls = [];
  for await (const { bytes } of files.readMany(ordered.slice(0, MAX_LISTS)))
    calls.push(callsIn(new TextDecoder().decode(bytes)));
  return calls.flat();
}

function enablesTesting({ name, words }: Call): boolean {
  return name === 'enable_testing' || (name === 'include' && words[0] === 'CTest');
}

function mayRegisterTests(path: string): boolean {
  return /(?:^|\/)CMakeLists\.txt$/.test(path) && !naming.isTest(path);
}

function buildAlone(options: readonly string[]): AnalysisCommand {
  return {
    command: `${configureCommand(options)} && cmake --build ${BUILD}`,
    line: `${configureLine(options)} && ${COMPILE} -- -k`,
    isBuild: true,
  };
}
