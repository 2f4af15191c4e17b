import { z } from 'zod';
import type { FailureType } from '../../core/task/test-run.ts';
import { parseJson, type Report, type ReportedTest } from '../test-run.ts';

const CRASH = /^(?:panic|fatal error): /m;
const NO_NETWORK = /connection refused|network is unreachable|no such host|executable file not found/;
const NO_COMPILER = /C compiler .{1,100} not found|requires cgo|requires go >= /;
/** No change to the code under test could fix these errors. */
const SYNTAX_ERROR = /syntax error|: expected .{1,100}, found |not terminated|and not used|redeclared/;
const SYMBOL_OR_TYPE_ERRORS = [
  /undefined|unknown field|missing method|(?:too many|not enough) arguments|assignment mismatch|cannot use |used as value/,
  /no required module|cannot find (?:module|package)|is not in (?:std|GOROOT)|missing go\.sum entry|no non-test Go files/,
];

/** A package's test files, each with the top-level tests that it declares. */
export type Declarations = ReadonlyMap<string, readonly string[]>;

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
  ImportPath: z.string().default(''),
  FailedBuild: z.string().optional(),
});
type Event = z.infer<typeof eventSchema>;

/** Before Go 1.24, this line and the compiler's errors are plain text among the events. */
const PLAIN_FAILED_BUILD = /^FAIL\t(\S+) \[(?:build|setup) failed\]/;
const PROGRESS_LINE = /^ *(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|SKIP))/;
const STATES = new Map<string, GoTest['state']>([
  ['run', 'running'],
  ['cont', 'running'],
  ['pause', 'paused'],
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

export interface GoTest {
  state: 'running' | 'paused' | 'passed' | 'failed' | 'skipped';
  output: string;
}

export interface GoPackage {
  /** By full name: "TestSum/of_nothing". */
  readonly tests: Map<string, GoTest>;
  hasFailed: boolean;
  /** What was printed outside any test. */
  output: string;
  /** The compiler's errors, if the package did not build. */
  buildErrors: string | null;
}

/** `chosen` are the files that were asked for. All of a package's files are built together, so they fail together. */
export function reportOf(
  importPath: string,
  result: GoPackage,
  files: Declarations,
  chosen: readonly string[],
): Report {
  const { buildErrors, hasFailed, output } = result;
  if (buildErrors !== null) {
    const blamed = [...files.keys()].filter((file) => buildErrors.includes(`${file}:`) || chosen.includes(file));
    return failedToLoad(
      blamed.length > 0 ? blamed : [...files.keys()].slice(0, 1),
      buildErrors,
      buildFailureType(buildErrors),
    );
  }
  const fileByTest = new Map([...files].flatMap(([file, names]) => names.map((name) => [name, file] as const)));
  const tests = finalResults(result).map(([name, { status, message }]): ReportedTest => {
    const file = fileByTest.get(name.split('/', 1)[0] ?? '') ?? null;
    return { file, titles: file ? [name] : [importPath, name], status, message, type: testFailureType(message) };
  });
  if (!hasFailed || tests.some(({ status }) => status === 'failed')) return { tests, loadFailures: [] };
  const type = NO_NETWORK.test(output) ? 'environment' : 'runtime';
  return { ...failedToLoad([...files.keys()].slice(0, 1), output, type), tests };
}

/** Whether a test ended the package's process, and so kept the tests after it from running. */
export function wasCutShort({ hasFailed, tests }: GoPackage): boolean {
  return hasFailed && [...tests.values()].some((test) => test.state === 'running' || hasCrashed(test));
}

function failedToLoad(files: readonly string[], message: string, type: FailureType): Report {
  return { tests: [], loadFailures: (files.length > 0 ? files : [null]).map((file) => ({ file, message, type })) };
}

/** A test that never ended has failed, unless another is known to have ended the process. */
function finalResults({ tests, hasFailed, output }: GoPackage): [string, Pick<ReportedTest, 'status' | 'message'>][] {
  const all = [...tests];
  const isUnexplained = hasFailed && !all.some(([, test]) => test.state === 'failed' && hasCrashed(test));
  const failing = all.filter(([, { state }]) => state === 'failed' || (state === 'running' && isUnexplained));
  // Go files a crash under the test that printed last, even if that one has passed.
  const misfiled = all.filter(([, test]) => CRASH.test(test.output) && !hasCrashed(test)).map(([, it]) => it.output);
  const unfinished = `fatal error: the process ended during this test\n${misfiled.join('')}${output}`;
  const failed = new Set(failing.map(([name]) => name));
  return all.flatMap(([name, test]): ReturnType<typeof finalResults> => {
    if (test.state === 'passed' || test.state === 'skipped') return [[name, { status: test.state, message: '' }]];
    if (!failed.has(name)) return [];
    // A subtest's panic is printed under its top-level test, and a parent's message includes its subtests' output.
    const related = failing.filter(
      ([other, it]) => other.startsWith(`${name}/`) || (name.startsWith(`${other}/`) && hasCrashed(it)),
    );
    const ending = test.state === 'running' ? unfinished : '';
    const others = related.map(([, it]) => withHeadingFirst(it.output));
    return [[name, { status: 'failed', message: test.output + others.join('') + ending }]];
  });
}

/** Go names a failed test after its output, which would then seem to belong to the test before it. */
function withHeadingFirst(output: string): string {
  const [heading = ''] = /^ *--- FAIL: .*\n/m.exec(output) ?? [];
  return heading + output.replace(heading, '');
}

function hasCrashed({ state, output }: GoTest): boolean {
  return state !== 'passed' && state !== 'skipped' && CRASH.test(output);
}

function testFailureType(message: string): FailureType {
  if (/^panic: test timed out after /m.test(message)) return 'timeout';
  if (NO_NETWORK.test(message)) return 'environment';
  return CRASH.test(message) ? 'runtime' : 'assertion';
}

function buildFailureType(errors: string): FailureType {
  if (NO_COMPILER.test(errors)) return 'environment';
  return !SYNTAX_ERROR.test(errors) && SYMBOL_OR_TYPE_ERRORS.some((pattern) => pattern.test(errors))
    ? 'import'
    : 'syntax';
}

/** Reads the output of `go test -json` into packages by import path, and into the text that a person would see. */
export function readEvents(stream: string): { packages: Map<string, GoPackage>; text: string } {
  const packages = new Map<string, GoPackage>();
  const builds = new Map<string, string>();
  let text = '';
  for (const line of stream.split(/\r?\n/).filter(Boolean)) {
    const event = (line.startsWith('{') && parseJson(eventSchema, line)) || plainEvent(line);
    if (!PROGRESS_LINE.test(event.Output)) text += event.Output;
    if (event.Action === 'build-output')
      builds.set(event.ImportPath, (builds.get(event.ImportPath) ?? '') + event.Output);
    if (event.Package === '') continue;
    const goPackage = packages.get(event.Package) ?? {
      tests: new Map(),
      hasFailed: false,
      output: '',
      buildErrors: null,
    };
    packages.set(event.Package, goPackage);
    record(goPackage, event, builds);
  }
  return { packages, text };
}

function plainEvent(line: string): Event {
  const failed = PLAIN_FAILED_BUILD.exec(line)?.[1];
  const event = { Action: 'build-output', Package: '', ImportPath: '', Output: `${line}\n` };
  return failed ? { ...event, Action: 'fail', Package: failed } : event;
}

function record(goPackage: GoPackage, event: Event, builds: ReadonlyMap<string, string>): void {
  const { Action, Test, Output, FailedBuild } = event;
  if (Test === undefined) {
    goPackage.output += Output;
    goPackage.hasFailed ||= Action === 'fail';
    if (FailedBuild !== undefined || PLAIN_FAILED_BUILD.test(Output)) {
      goPackage.buildErrors = builds.get(FailedBuild ?? '') ?? Output;
    }
    return;
  }
  const test = goPackage.tests.get(Test) ?? { state: 'running', output: '' };
  goPackage.tests.set(Test, test);
  // If the process exits with 0 during a test, Go gives that test the package's "ok" line and its pass.
  if (Action === 'pass' && test.output.includes(`ok  \t${event.Package}\t`)) goPackage.hasFailed = true;
  else if (test.state !== 'failed') test.state = STATES.get(Action) ?? test.state;
  if (!PROGRESS_LINE.test(Output)) test.output += Output;
}
