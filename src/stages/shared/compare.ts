import type { TestResult, TestRun } from '../../domain/test-run.ts';

/** How a change's test run differs from the baseline. */
export interface Comparison {
  readonly passed: readonly TestResult[];
  /** They pass, and the baseline does not know them. */
  readonly added: readonly TestResult[];
  /** They fail, and did not on the baseline. */
  readonly broken: readonly TestResult[];
  /** They fail on both. */
  readonly stillFailing: readonly TestResult[];
  /** They passed on the baseline, and are now missing or skipped. */
  readonly gone: readonly TestResult[];
  /** Files that do not load, and did on the baseline. */
  readonly unloaded: TestRun['loadFailures'];
}

export function compare(baseline: TestRun, run: TestRun): Comparison {
  const before = new Map(baseline.tests.map(({ id, status }) => [id, status]));
  const ran = new Set(run.tests.filter(({ status }) => status !== 'skipped').map(({ id }) => id));
  const passed = run.tests.filter(({ status }) => status === 'passed');
  const failing = run.tests.filter(({ status }) => status === 'failed');
  return {
    passed,
    added: passed.filter(({ id }) => !before.has(id)),
    broken: failing.filter(({ id }) => before.get(id) !== 'failed'),
    stillFailing: failing.filter(({ id }) => before.get(id) === 'failed'),
    gone: baseline.tests.filter(({ id, status }) => status === 'passed' && !ran.has(id)),
    unloaded: run.loadFailures.filter(({ file }) => !baseline.loadFailures.some((old) => old.file === file)),
  };
}

export function names(tests: readonly { readonly name: string }[]): string[] {
  return tests.map(({ name }) => name);
}
