import type { FailureType } from '../../core/task/test-run.ts';
import type { Report, ReportedTest } from '../report.ts';
import type { GoPackage, GoTest } from './events.ts';

const CRASH = /^(?:panic|fatal error): /m;
const NO_NETWORK = /connection refused|network is unreachable|no such host|executable file not found/;
const NO_COMPILER = /C compiler .{1,100} not found|requires cgo|requires go >= /;
/** Faults that no change to the code under test could mend. */
const MALFORMED = /syntax error|: expected .{1,100}, found |not terminated|and not used|redeclared/;
const MISSING = [
  /undefined|unknown field|missing method|(?:too many|not enough) arguments|assignment mismatch|cannot use |used as value/,
  /no required module|cannot find (?:module|package)|is not in (?:std|GOROOT)|missing go\.sum entry|no non-test Go files/,
];

/** A package's test files, each with the top-level tests that it declares. */
export type Declarations = ReadonlyMap<string, readonly string[]>;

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
    return unloaded(
      blamed.length > 0 ? blamed : [...files.keys()].slice(0, 1),
      buildErrors,
      buildFailureType(buildErrors),
    );
  }
  const homes = new Map([...files].flatMap(([file, names]) => names.map((name) => [name, file] as const)));
  const tests = concluded(result).map(([name, { status, message }]): ReportedTest => {
    const file = homes.get(name.split('/', 1)[0] ?? '') ?? null;
    return { file, titles: file ? [name] : [importPath, name], status, message, type: testFailureType(message) };
  });
  if (!hasFailed || tests.some(({ status }) => status === 'failed')) return { tests, loadFailures: [] };
  const type = NO_NETWORK.test(output) ? 'environment' : 'runtime';
  return { ...unloaded([...files.keys()].slice(0, 1), output, type), tests };
}

/** Whether a test ended the package's process, and so kept the tests after it from running. */
export function wasCutShort({ hasFailed, tests }: GoPackage): boolean {
  return hasFailed && [...tests.values()].some((test) => test.state === 'running' || hasCrashed(test));
}

function unloaded(files: readonly string[], message: string, type: FailureType): Report {
  return { tests: [], loadFailures: (files.length > 0 ? files : [null]).map((file) => ({ file, message, type })) };
}

/** A test that never ended has failed, unless another is known to have ended the process. */
function concluded({ tests, hasFailed, output }: GoPackage): [string, Pick<ReportedTest, 'status' | 'message'>][] {
  const all = [...tests];
  const isUnexplained = hasFailed && !all.some(([, test]) => test.state === 'failed' && hasCrashed(test));
  const failing = all.filter(([, { state }]) => state === 'failed' || (state === 'running' && isUnexplained));
  const failed = new Set(failing.map(([name]) => name));
  return all.flatMap(([name, test]): ReturnType<typeof concluded> => {
    if (test.state === 'passed' || test.state === 'skipped') return [[name, { status: test.state, message: '' }]];
    if (!failed.has(name)) return [];
    // A subtest's panic is printed under its top-level test, and a parent fails by its subtests' words.
    const related = failing.filter(
      ([other, it]) => other.startsWith(`${name}/`) || (name.startsWith(`${other}/`) && hasCrashed(it)),
    );
    const ending = test.state === 'running' ? `fatal error: the process ended during this test\n${output}` : '';
    return [[name, { status: 'failed', message: test.output + related.map(([, it]) => it.output).join('') + ending }]];
  });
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
  return !MALFORMED.test(errors) && MISSING.some((sign) => sign.test(errors)) ? 'import' : 'syntax';
}
