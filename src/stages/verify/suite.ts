import { posix } from 'node:path';
import type { Evidence } from '../../domain/evidence.ts';
import type { TestResult, TestRun } from '../../domain/test-run.ts';
import type { Project } from '../../toolchains/project.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { StageContext } from '../context.ts';
import { type Comparison, compare } from '../shared/compare.ts';
import { baselineOf } from '../shared/red.ts';
import { changeOf, pinsOf } from '../shared/state.ts';
import { type Fault, failing, missing, notLoading, wholeRun } from './faults.ts';

export interface Suite extends Comparison {
  readonly run: TestRun;
  readonly baseline: TestRun;
  readonly extent: Evidence['extent'];
  /** The files that were run, unless all were. */
  readonly files: readonly string[] | undefined;
}

/**
 * Runs the whole suite, or the affected tests where the whole suite outlasts the time limit on base. Null when it does
 * and there are none to pick.
 */
export async function runSuite(context: StageContext, project: Project, checkout: Checkout): Promise<Suite | null> {
  const whole = await context.workshop.baseline(pinsOf(context.state).base);
  const files = whole.exitCode === null ? await affectedTests(context, project) : undefined;
  if (files && (files.length === 0 || whole.level === 'suite')) return null;
  const baseline = files ? await baselineOf(context, files) : whole;
  const run = await project.runTests(checkout.box, files);
  const extent = run.level === 'suite' ? 'exit-code' : files ? 'affected' : 'all';
  return { ...compare(baseline, run), run, baseline, extent, files };
}

/** The changed test files, and those named after a changed file. */
async function affectedTests({ mirror, state }: StageContext, project: Project): Promise<string[]> {
  const { tree } = changeOf(state);
  const words = (path: string): string[] => posix.parse(path).name.toLowerCase().split(/[._-]/);
  const changed = (await mirror.trees.changes(pinsOf(state).base, tree)).map(({ path }) => path);
  const stems = changed.filter((path) => project.isSource(path)).map(words);
  const tests = (await mirror.trees.files(tree)).entries
    .map(({ path }) => path)
    .filter((path) => project.isRunnableTest(path) || (changed.includes(path) && project.inlineTests?.mayBeIn(path)));
  return tests.filter(
    (path) => changed.includes(path) || stems.some((stem) => stem.every((word) => words(path).includes(word))),
  );
}

/** Runs newly failing tests once more. Those that pass this time are flaky. */
export async function flakyAmong(
  tests: readonly TestResult[],
  project: Project,
  checkout: Checkout,
  suite: Suite,
): Promise<TestResult[]> {
  if (tests.length === 0) return [];
  // The same selection again: a test that fails only in company is broken, not flaky.
  const again = await project.runTests(checkout.box, suite.files);
  const passing = new Set(again.tests.filter(({ status }) => status === 'passed').map(({ id }) => id));
  return tests.filter(({ id }) => passing.has(id));
}

/** What the change broke, apart from its own frozen tests. Null when nothing. */
export async function regression(
  context: StageContext,
  suite: Suite,
  flaky: readonly TestResult[],
): Promise<Fault | null> {
  const { run, baseline } = suite;
  if (run.exitCode === null) return wholeRun(`\`${run.command}\` ran out of time.`, run);
  if (suite.unloaded.length > 0) return notLoading(suite.unloaded);
  const broken = suite.broken.filter((test) => !flaky.includes(test));
  if (broken.length > 0) return failing('The change makes tests fail', broken);

  const isExplained = run.tests.some(({ status }) => status === 'failed') || run.loadFailures.length > 0;
  if (run.exitCode !== 0 && !isExplained && baseline.exitCode === 0) {
    return wholeRun(`\`${run.command}\` exits with ${run.exitCode}, and passed before the change.`, run);
  }
  const unexcused = await withoutExcuse(context, suite);
  return unexcused.length > 0 ? missing(unexcused) : null;
}

/** A test may go if the coder declared it, or if a person's commit had already taken it away. */
async function withoutExcuse({ workshop, state }: StageContext, { gone, files }: Suite): Promise<TestResult[]> {
  if (state.kind === 'review' || gone.length === 0) return [];
  const { declaredTests } = changeOf(state);
  const undeclared = gone.filter(({ id, name, file }) => {
    return !declaredTests.some(
      (declared) =>
        [id, file, name].includes(declared.id) || name.endsWith(` ${declared.id}`) || declared.id.endsWith(name),
    );
  });
  if (undeclared.length === 0) return [];
  const inherited = await workshop.baseline(pinsOf(state).startTree, files);
  if (inherited.exitCode === null) return undeclared;
  return undeclared.filter(
    ({ id, file }) =>
      inherited.tests.some((test) => test.id === id && test.status !== 'skipped') ||
      // A file that does not load there, for its conflict markers perhaps, excuses nothing.
      inherited.loadFailures.some((failure) => file === null || [file, null].includes(failure.file)),
  );
}
