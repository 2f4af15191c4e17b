import { posix } from 'node:path';
import type { TestRun } from '../../core/task/test-run.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { commandIn, filesIn, type InFolder, joinRuns, splitByOwner, testsOwnedBy } from '../folders.ts';
import type { Suite } from '../language.ts';
import { conventionalNaming } from '../naming.ts';
import type { Workspace } from '../project.ts';
import type { NamedTest } from '../selection.ts';
import { quote } from '../shell-line.ts';
import { exitCodeSuite, withBuild } from '../suites.ts';
import { lineWithInstalledPrograms } from './arguments.ts';
import { type Manifest, reachableScripts } from './manifest.ts';
import { type PlanStep, planSteps, planTests, withoutChecks, withoutWatching } from './plan.ts';
import { PlannedSuite } from './suite.ts';
import { mayHideRunner, watchedSuite } from './watched-suite.ts';
import { dependsOn, type FanOut, type Package, reachedBy } from './workspaces.ts';

/** What `npm init` writes, and other scripts that only print or exit. */
const PLACEHOLDER_SCRIPT = /^(?:echo\b[^&;|]*(?:(?:&&|;) *exit \d)?|exit \d|true|:|)$/;

/** In order of preference. */
const OTHER_TEST_SCRIPTS = [
  /^(?:tests?[:_-]unit|unit(?:[:_-]?tests?)?)$/,
  /^(?:tests|specs?|jest|vitest|mocha|jasmine|ava|tests?[:_-](?:all|ci|run))$/,
  /^tests?[:_-]/,
];
const NOT_UNIT_TESTS = /e2e|browser|debug|update|bench|perf/;

export const naming = conventionalNaming(/\.(?:[cm]?[jt]s|[jt]sx|coffee)$/i);

export interface SuiteFacts {
  readonly files: TreeFiles;
  readonly manifest: Manifest;
  /** The workspace's packages, in build order. */
  readonly packages: readonly Package[];
  readonly manager: string;
  /** Null when the root has no tests of its own. */
  readonly command: string | null;
  /** Whether the settings name the build. */
  readonly isBuilt: boolean;
  /** Whether a command that shows no runner may be watched for one. */
  readonly mayWatch: boolean;
}

interface PackageTests extends PackageSuite {
  readonly command: string;
  readonly steps: readonly PlanStep[];
}

interface FoundSuite {
  readonly suite: Suite;
  readonly runners: readonly string[];
  /** The calls of scripts that the test command itself does not show. */
  readonly commands: readonly string[];
  /** The folders whose `build` script a run starts. */
  readonly built: readonly string[];
  readonly workspaces: readonly Workspace[];
}

export interface PackageSuite extends InFolder {
  readonly suite: Suite;
}

const MAX_SCANNED_TESTS = 300;
const MAX_TEST_BYTES = 256 * 1024;
const BUILD_SCRIPTS = ['build', 'compile', 'prepare'];
const OUTPUT_PATH = /"(?:\.\/)?(dist|build|built|out|lib|es|esm|cjs|compiled)[/"]/g;
const IMPORT = /(?:from|import|require)[ (]{1,3}['"]([^'"\n]{1,300})['"]/g;

export interface Build {
  /** What a person types. */
  readonly command: string;
  /** The same, after removing what an older tree's build may have left in the installed environment. */
  readonly line: string;
}

export interface BuildFacts {
  readonly files: TreeFiles;
  readonly manager: string;
  /** The root and the workspace's packages, in build order. */
  readonly packages: readonly Package[];
  readonly isRunnableTest: (path: string) => boolean;
  /** The lines that a test run starts in a package. */
  readonly testLines: (member: Package) => readonly string[];
}

/** Returns null when neither the root nor a workspace's package has tests. */
export async function findSuite(facts: SuiteFacts): Promise<FoundSuite | null> {
  const { files, manifest, packages, manager, command, isBuilt } = facts;
  const root = { folder: '.', manifest };
  const { members, before } = splitByPackage(facts, root, packages);
  const [first] = members;
  if (!first) return null;

  const fullCommand = command ?? members.map(({ folder }) => commandIn(folder, `${manager} run test`)).join(' && ');
  const tests = members.length === 1 && first.folder === '.' ? first.suite : workspaceSuite(fullCommand, members);
  const testLines = ({ folder }: Package): string[] =>
    members.flatMap((it) => (it.folder === folder ? it.command : []));
  const builds = isBuilt
    ? []
    : await findBuilds({ files, manager, packages: [...packages, root], testLines, ...naming });
  const steps = [...builds, ...before.map((line) => ({ command: lineWithInstalledPrograms(manager, line), line }))];
  const runners = members
    .flatMap((it) => it.steps)
    .flatMap((it) => (it.kind === 'tests' ? it.invocation.runner.name : []));
  const isBuiltByRun = (member: Package): boolean =>
    builds.some((it) => it.command === commandIn(member.folder, `${manager} run build`)) ||
    reachableScripts(member === root ? [command ?? ''] : testLines(member), member.manifest.scripts).includes('build');
  return {
    built: [root, ...packages].filter(isBuiltByRun).map(({ folder }) => folder),
    suite: steps.reduceRight((suite, build) => withBuild(build.line, suite, build.command), tests),
    commands: [...new Set([...members, ...builds].map((it) => it.command))],
    runners: [...new Set(runners)],
    workspaces: [root, ...packages]
      .map(({ folder, manifest }) => ({
        folder,
        names: namesOf(manifest),
        hasTests: members.some((it) => it.folder === folder),
      }))
      .filter(({ folder, hasTests }) => hasTests || folder !== '.'),
  };
}

/** The names of the package and of its programs. A lone program has the package's name, without the scope. */
function namesOf({ name, bin }: Manifest): string[] {
  const own = typeof name === 'string' ? [name] : [];
  const programs = typeof bin === 'string' ? own.map((it) => posix.basename(it)) : Object.keys(bin ?? {});
  return [...own, ...programs];
}

export function hasTests({ scripts }: Manifest, script = 'test'): boolean {
  return !PLACEHOLDER_SCRIPT.test(scripts.get(script)?.trim() ?? '');
}

/** Where there is no `test` script: the best-named one that plainly starts a runner, or null. */
export function otherTestScript({ scripts }: Manifest): string | null {
  const names = OTHER_TEST_SCRIPTS.flatMap((pattern) => [...scripts.keys()].filter((name) => pattern.test(name)));
  return names.find((name) => !NOT_UNIT_TESTS.test(name) && planTests(`npm run ${quote(name)}`, scripts)) ?? null;
}

/** Returns the packages that run tests, and the root's lines that come before any of them. */
function splitByPackage(
  facts: SuiteFacts,
  root: Package,
  packages: readonly Package[],
): { members: PackageTests[]; before: string[] } {
  const { manager, command } = facts;
  const testsOf = (fanOut: FanOut): PackageTests[] =>
    reachedBy(fanOut, packages)
      .filter(({ manifest }) => hasTests(manifest, fanOut.script))
      .map((member) => {
        const line = `${manager} run ${quote(fanOut.script)}`;
        return packageTests(facts, member, line, planTests(line, member.manifest.scripts));
      });
  if (command === null) return { members: testsOf({ script: 'test', filters: [] }), before: [] };

  const steps = planSteps(command, root.manifest.scripts) ?? [];
  const fanned = steps.map((step) => (step.kind === 'other' && step.fanOut ? testsOf(step.fanOut) : []));
  const fanOuts = fanned.filter((members) => members.some(({ suite }) => suite.level === 'test'));
  const [members, ...others] = fanOuts;
  // Split only a single fan-out, since two scripts in one package would report the same ids twice.
  if (!members || others.length > 0) {
    return { members: [packageTests(facts, root, command, planTests(command, root.manifest.scripts))], before: [] };
  }
  const at = fanned.indexOf(members);
  const rootSteps = steps.filter((_, index) => index !== at);
  const firstRunner = rootSteps.findIndex(({ kind }) => kind === 'tests');
  const before = rootSteps.slice(0, firstRunner === -1 ? at : Math.min(at, firstRunner));
  const rest =
    rootSteps.length === before.length ? [] : [packageTests(facts, root, command, rootSteps.slice(before.length))];
  return { members: [...rest, ...members], before: before.flatMap((step) => (step.kind === 'other' ? step.line : [])) };
}

function packageTests(
  { files, manager, mayWatch, ...workspace }: SuiteFacts,
  { folder, manifest }: Package,
  command: string,
  steps: PlanStep[] | null,
): PackageTests {
  const testFiles = filesIn(files, folder)
    .entries.map(({ path }) => path)
    .filter(naming.isRunnableTest);
  if (steps) return { folder, command, steps, suite: new PlannedSuite({ command, manager, steps, testFiles }) };
  const manifests = [workspace.manifest, manifest, ...workspace.packages.map((it) => it.manifest)];
  const suite =
    mayWatch && mayHideRunner(command, manifest.scripts, manifests)
      ? watchedSuite(command, withoutChecks(command, manifest.scripts), testFiles)
      : exitCodeSuite(withoutWatching(command, manifest.scripts));
  return { folder, command, steps: [], suite };
}

/** Runs each package's tests in its own folder. `command` is what a person types to run them all. */
function workspaceSuite(command: string, members: readonly PackageSuite[]): Suite {
  const level = members.some(({ suite }) => suite.level === 'test') ? 'test' : 'suite';
  const commandFor = (files: readonly string[], tests: readonly NamedTest[] = [], seed?: number): string => {
    const groups = files.length === 0 ? [] : splitByOwner(members, files);
    return (
      groups
        .map(([member, ownedFiles]) =>
          commandIn(member.folder, member.suite.commandFor(ownedFiles, testsOwnedBy(member, members, tests), seed)),
        )
        .join(' && ') || command
    );
  };
  return {
    level,
    commandFor,
    async run(session, files, tests = [], seed?): Promise<TestRun> {
      // If no package owns the files, run every test: running nothing would exit with 0, which here is a pass.
      const isUnowned = level === 'suite' && splitByOwner(members, files).length === 0;
      const runs = [];
      for (const [member, ownedFiles] of splitByOwner(members, isUnowned ? [] : files)) {
        const { folder, suite } = member;
        const run = await suite.run(session.within(folder), ownedFiles, testsOwnedBy(member, members, tests), seed);
        runs.push({ folder, run });
        if (run.exitCode === null) break;
      }
      return joinRuns(commandFor(files), level, runs);
    },
  };
}

/**
 * The builds that tests need and that their scripts leave out: those of packages whose entry points are not committed,
 * and are loaded by their own tests or by another package.
 */
async function findBuilds({ files, manager, packages, isRunnableTest, testLines }: BuildFacts): Promise<Build[]> {
  const builds: Build[] = [];
  for (const member of packages) {
    const { folder, manifest } = member;
    const script = BUILD_SCRIPTS.find((name) => manifest.scripts.has(name));
    const packageFiles = filesIn(files, folder);
    const outputs = outputFolders(manifest, packageFiles);
    if (!script || outputs.length === 0) continue;
    const buildsItself = reachableScripts(testLines(member), manifest.scripts).includes(script);
    const isNeeded =
      packages.some((other) => dependsOn(other, member)) ||
      (!buildsItself && (await testsLoad(packageFiles, [String(manifest.name), '.', ...outputs], isRunnableTest)));
    if (!isNeeded) continue;
    const command = `${manager} run ${script}`;
    const clean = `rm -rf ${outputs.map(quote).join(' ')} *.tsbuildinfo`;
    builds.push({ command: commandIn(folder, command), line: commandIn(folder, `${clean} && ${command}`) });
  }
  return builds;
}

function outputFolders({ main, module, exports, bin }: Manifest, files: TreeFiles): string[] {
  const named = [...JSON.stringify([main, module, exports, bin]).matchAll(OUTPUT_PATH)].map(
    ([, folder = '']) => folder,
  );
  return [...new Set(named)].filter((folder) => !files.entries.some(({ path }) => path.startsWith(`${folder}/`)));
}

/** Whether a test imports a target, which is a package name or a folder, or any path below one. */
async function testsLoad(
  files: TreeFiles,
  targets: readonly string[],
  isRunnableTest: (path: string) => boolean,
): Promise<boolean> {
  const tests = files.entries.filter(({ path, size }) => isRunnableTest(path) && size <= MAX_TEST_BYTES);
  let isLoaded = false;
  for await (const { file, bytes } of files.readMany(tests.slice(0, MAX_SCANNED_TESTS))) {
    for (const [, specifier = ''] of bytes.toString().matchAll(IMPORT)) {
      const loaded = specifier.startsWith('.') ? posix.join(posix.dirname(file.path), specifier) : specifier;
      isLoaded ||= targets.some((target) => `${loaded}/`.startsWith(`${target}/`));
    }
  }
  return isLoaded;
}
