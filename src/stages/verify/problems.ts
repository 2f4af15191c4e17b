import { createHash } from 'node:crypto';
import type { Failure } from '../../core/task/evidence.ts';
import type { FailureType, TestFailure, TestResult, TestRun } from '../../core/task/test-run.ts';

const MAX_NAMES_IN_SUMMARY = 5;
const MAX_FAILURES_IN_DETAIL = 8;
const MAX_IDS_IN_DETAIL = 100;
/** Addresses, durations, temporary paths, times, and a line or a port after a name. In `{"total":5}` the 5 stays. */
const VOLATILE_TEXT =
  /\b0x[\da-f]+|\b\d{1,9}(\.\d{1,9})? ?m?s\b|\/tmp\/\S+|\b\d{4}-\d\d-\d\dT\S+|(?<=\.\w{1,6}|localhost):\d+(:\d+)?/gi;

export type TestProblem = Omit<Failure, 'frozenPassed'>;

/** The same for two failures that differ only in stack frames, durations, addresses or temporary paths. */
export function fingerprint(parts: readonly string[]): string {
  const stable = parts.map((part) =>
    part
      .split('\n')
      .filter((line) => !/^\s*(at |File ")/.test(line))
      .join('\n')
      .replaceAll(VOLATILE_TEXT, '#'),
  );
  return createHash('sha256').update(stable.toSorted().join('\0')).digest('hex').slice(0, 16);
}

export function listNames(tests: readonly { readonly name: string }[]): string {
  const named = tests.slice(0, MAX_NAMES_IN_SUMMARY).map(({ name }) => `"${name}"`);
  return named.join(', ') + (tests.length > named.length ? ` and ${tests.length - named.length} more` : '');
}

/** The environment worked on the base commit, so an environment failure now counts against the change. */
function failureTypeOf(type: FailureType | null | undefined): FailureType {
  return !type || type === 'environment' ? 'runtime' : type;
}

export function failingTests(
  summary: string,
  tests: readonly { name: string; failure: TestFailure | null }[],
): TestProblem {
  const details = tests.map(({ name, failure }) => `${name}\n${failure?.message ?? 'It did not run.'}`);
  return {
    type: failureTypeOf(tests[0]?.failure?.type ?? 'assertion'),
    summary: `${summary}: ${listNames(tests)}.`,
    detail: details.slice(0, MAX_FAILURES_IN_DETAIL).join('\n\n'),
    fingerprint: fingerprint(details),
    tests: tests.slice(0, MAX_IDS_IN_DETAIL).map(({ name }) => name),
  };
}

export function notLoading(failures: TestRun['loadFailures']): TestProblem {
  return failingTests(
    'Test files do not load',
    failures.map((failure) => ({ name: failure.file ?? 'a test file', failure })),
  );
}

/** The detail lists each test in the form that `changed_tests` accepts. */
export function undeclaredTests(summary: string, tests: readonly TestResult[]): TestProblem {
  const ids = tests.map(({ id }) => id);
  const detail = [
    'Restore these tests. If the request calls for changing them, list each in `changed_tests`:',
    ...ids.slice(0, MAX_IDS_IN_DETAIL),
  ];
  return {
    type: 'patch',
    summary: `${summary}: ${listNames(tests)}.`,
    detail: detail.join('\n'),
    fingerprint: fingerprint(ids),
  };
}

export function incompleteRun(run: TestRun): TestProblem {
  return failedRun(`The results of \`${run.command}\` are incomplete.`, {
    ...run,
    output: run.incomplete ?? run.output,
  });
}

export function failedRun(summary: string, run: TestRun): TestProblem {
  const type = run.exitCode === null ? 'timeout' : failureTypeOf(run.failureType);
  return { type, summary, detail: run.output, fingerprint: fingerprint([summary, run.output]) };
}

export function ruleViolation(summary: string, detail = ''): TestProblem {
  return { type: 'patch', summary, detail, fingerprint: fingerprint([summary]) };
}
