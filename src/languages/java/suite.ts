import { posix } from 'node:path';
import { readJunit } from '../junit.ts';
import type { Suite } from '../language.ts';
import { conventionalNaming, type Naming } from '../naming.ts';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from '../output.ts';
import { type NamedTest, namesOf } from '../selection.ts';
import { quote } from '../shell-line.ts';
import { type Report, type ReportedTest, reportedRun } from '../test-run.ts';
import type { BuildTool } from './build-tool.ts';
import { buildFailureType, compileFailures, testFailureType } from './output.ts';

/** Prints each path and its report, separated by NULs, which XML cannot hold. One read then fetches all reports. */
const JOIN_REPORTS = `find . -type f -name 'TEST-*.xml' | LC_ALL=C sort | while IFS= read -r file; do printf '\\0%s\\0' "$file"; tr -d '\\0' <"$file"; done`;
/** Detects a test JVM that did not finish, since Maven exits with 0 when it is told to ignore test failures. */
const VM_CRASH =
  /The forked VM terminated without properly saying goodbye|^\[ERROR\] .{0,500}There was an? (?:timeout|error)(?: or other error)? in the fork/m;

const SOURCE_EXTENSION = /\.(?:java|kt|groovy|scala)$/;
const MAIN_SET = /(?:^|\/)src\/main\//;
const TEST_SET = /(?:^|\/)src\/(?:test\w{0,40}|\w{1,40}Test)\//;
const LANGUAGE_FOLDER = /^(?:.*?\/)??src\/\w{1,50}\/(?:java|kotlin|groovy|scala)\//;
const TEST_CLASS = /^Test|(?:Tests?|TestCase|Spec)$/;

const conventional = conventionalNaming();

/** In the standard layout the source set decides, whatever a class or a package is called. */
export const naming: Naming = {
  isTest,
  isRunnableTest: (path) => isTest(path) && SOURCE_EXTENSION.test(path) && TEST_CLASS.test(posix.parse(path).name),
  isSource: (path) =>
    MAIN_SET.test(path) ? SOURCE_EXTENSION.test(path) && !isTest(path) : conventional.isSource(path) && !isTest(path),
};

export function junitSuite(tool: BuildTool): Suite {
  const choose = (files: readonly string[], tests: readonly NamedTest[] = []): string[] => {
    const methods = namesOf(tests, (test) => qualifiedMethod(tool, test));
    return methods.length > 0 ? methods : files.map(classOf);
  };
  const commandFor: Suite['commandFor'] = (files, tests) => tool.commandFor(choose(files, tests));
  const run: Suite['run'] = (session, files, tests) =>
    session.withScratchFolder(async (folder) => {
      const line = await tool.testLine(session, choose(files, tests), folder);
      const execution = await session.execute(`(${line}) >${quote(`${folder}/log`)} 2>&1`);
      await session.execute(`cd ${quote(folder)} && mkdir -p reports && cd reports && ${JOIN_REPORTS} >../joined`);
      const printed = portable((await session.read(`${folder}/log`)) ?? '', session.root);
      const read = readReports(await session.read(`${folder}/joined`), await session.list(['.']));
      const output = headAndTail(`${printed}\n${execution.output}`.trim(), MAX_OUTPUT_CHARS);
      const report = withLog(read, printed, execution.exitCode);
      const command = commandFor(files);
      return reportedRun(command, session.root, [{ ...execution, command, output, report }]);
    });
  return { level: 'test', commandFor, run };
}

/** Adds what only the build's log shows: compiler errors, and tests that no report holds. */
export function withLog({ tests, loadFailures: unread }: Report, printed: string, exitCode: number | null): Report {
  const hasBroken = (exitCode !== 0 && exitCode !== null) || VM_CRASH.test(printed);
  const loadFailures = [...unread, ...(hasBroken ? whyBroken(printed, tests) : [])];
  // A failure that belongs to no file is an unreadable report or a build that stopped, and hides unknown tests.
  const hasStopped = VM_CRASH.test(printed) || loadFailures.some(({ file }) => file === null);
  return { tests, loadFailures, isPartial: hasStopped || lacksReports(printed, tests) };
}

/** `joined` is what JOIN_REPORTS prints, and `paths` are the checkout's files. */
export function readReports(joined: string | null, paths: readonly string[]): Report {
  const unreadable = (what: string): Report['loadFailures'][number] => ({
    file: null,
    message: `${what} is cut off, or too large to read.`,
    type: 'environment',
  });
  if (joined === null) return { tests: [], loadFailures: [unreadable('The test report')] };
  const findSource = sourceFinder(paths);
  const report: Report = { tests: [], loadFailures: [] };
  const pieces = joined.split('\0');
  for (let at = 1; at < pieces.length; at += 2) {
    const path = pieces[at] ?? '';
    const cases = readJunit(pieces[at + 1] ?? '');
    if (!cases) report.loadFailures.push(unreadable(path));
    const module = posix.join(path, '../../..');
    for (const { classname, name, status, message } of cases ?? []) {
      // Where a class has a display name, only the report's file name identifies the class.
      const file =
        findSource(classname, module) ?? findSource(posix.basename(path, '.xml').slice('TEST-'.length), module);
      const group = file ? classname.slice(classname.lastIndexOf('.') + 1) : classname;
      report.tests.push({
        file,
        titles: [group, withoutAddresses(name)],
        status,
        message,
        type: testFailureType(message),
      });
    }
  }
  return report;
}

/** Strips object addresses, which a parameter without its own `toString` prints and which differ between runs. */
function withoutAddresses(name: string): string {
  return name.replace(/\$\$Lambda[$/][\w/$]{1,60}/g, '').replace(/(?<=[\w;])@[\da-f]{5,8}\b/g, '');
}

/**
 * Whether the log shows tests or failures that the reports lack. The exit code cannot tell, as failures are ignored.
 */
function lacksReports(printed: string, tests: readonly ReportedTest[]): boolean {
  if (tests.length === 0 && /^(?:\[\w+\] )?Tests run: [1-9]/m.test(printed)) return true;
  const saysFailed = /^(?:\[ERROR\] )?There (?:are test failures|were failing tests)/m.test(printed);
  return saysFailed && !tests.some(({ status }) => status === 'failed');
}

function whyBroken(printed: string, tests: readonly ReportedTest[]): Report['loadFailures'] {
  const compileErrors = compileFailures(printed);
  if (compileErrors.length > 0) return compileErrors;
  // A POM may insist that failed tests fail the build. Maven then skips the modules that depend on theirs.
  const isExplained =
    tests.some(({ status }) => status === 'failed') && /for the individual test results/.test(printed);
  if (isExplained && !VM_CRASH.test(printed) && !/^\[INFO\] .{1,300} SKIPPED$/m.test(printed)) return [];
  const start = printed.search(/^(?:\[ERROR\] Failed to execute|FAILURE: )/m);
  return [{ file: null, message: printed.slice(Math.max(start, 0)), type: buildFailureType(printed) }];
}

function isTest(path: string): boolean {
  return TEST_SET.test(path) || (!MAIN_SET.test(path) && conventional.isTest(path));
}

/** Returns the class name, with its package if the layout shows it: "org.example.SumTest". */
function classOf(path: string): string {
  const inSet = LANGUAGE_FOLDER.test(path) ? path.replace(LANGUAGE_FOLDER, '') : posix.basename(path);
  return inSet.replace(SOURCE_EXTENSION, '').replaceAll('/', '.');
}

/** Returns "org.example.SumTest#adds". Frameworks for the JVM's other languages name tests by free text. */
function qualifiedMethod(tool: BuildTool, { file, titles: [group = '', name = ''] }: NamedTest): string | null {
  const [outer, ...nested] = group.split('$');
  const method = posix.basename(file) === `${outer}.java` ? tool.methodOf(name) : null;
  return method && `${[classOf(file), ...nested].join('$')}#${method}`;
}

/** Finds the file of a class among `paths`. Two modules may each have a class of one name. */
function sourceFinder(paths: readonly string[]): (className: string, module: string) => string | null {
  const byName = Map.groupBy(
    paths.filter((path) => SOURCE_EXTENSION.test(path) && isTest(path)),
    (path) => posix.parse(path).name,
  );
  return (className, module) => {
    const parts = (className.split('$', 1)[0] ?? '').split('.');
    const sameName = byName.get(parts.at(-1) ?? '') ?? [];
    const inPackage = sameName.filter((path) =>
      `/${path.replace(SOURCE_EXTENSION, '')}`.endsWith(`/${parts.join('/')}`),
    );
    const candidates = inPackage.length > 0 ? inPackage : sameName;
    return candidates.find((path) => path.startsWith(posix.join(module, 'src/'))) ?? candidates[0] ?? null;
  };
}
