import { z } from 'zod';
import type { ProofContext } from '../../core/runner/stage.ts';
import type { Evidence } from '../../core/task/evidence.ts';
import { defineNote } from '../../core/task/notes.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import type { Baseline, TestResult, TestRun } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { baselineOf, isSlow, runnable } from '../shared/base-run.ts';
import { absentFrom, type Comparison, compare, Declarations, reconcile } from '../shared/test-results.ts';
import { affectedTests } from './affected.ts';
import { failedRun, failingTests, incompleteRun, notLoading, type TestProblem, undeclaredTests } from './problems.ts';

const MAX_FILES_ALONE = 50;

const tooSlowInRound = defineNote('suiteTooSlowInRound', z.number());

export interface Suite extends Comparison {
  readonly run: TestRun;
  readonly baseline: TestRun;
  readonly extent: Evidence['extent'];
  /** The files or workspaces that were run, unless all were. */
  readonly files: readonly string[] | undefined;
  /** How long the run took. */
  readonly seconds: number;
  /** The whole suite is slow, so a second opinion is first sought from a few files. */
  readonly isSlow?: boolean;
  readonly leftOut?: string[];
}

/**
 * Runs the whole suite, or only the affected tests if the suite times out on the base commit. Returns null if it times
 * out and no affected tests can be selected.
 */
export async function runSuite(context: ProofContext, project: Project, checkout: Checkout): Promise<Suite | null> {
  const fullBaseline = await wholeBaseline(context);
  const files = fullBaseline.exitCode === null ? await affectedTests(context, project) : undefined;
  if (files && (files.length === 0 || fullBaseline.level === 'suite')) return null;
  const baseline = files ? await baselineOf(context, files) : fullBaseline;
  const { run, seconds } = await timedRun(project, checkout, files);
  const extent = run.level === 'suite' ? 'exit-code' : files ? 'affected' : 'all';
  return {
    ...compare(baseline, run),
    run,
    baseline,
    extent,
    files,
    seconds,
    isSlow: isSlow(fullBaseline, context.task.settings),
  };
}

export async function timedRun(
  project: Project,
  checkout: Checkout,
  files: Suite['files'],
): Promise<Pick<Suite, 'run' | 'seconds'>> {
  const startedAt = performance.now();
  const run = await project.runTests(checkout.sandbox, files);
  return { run, seconds: (performance.now() - startedAt) / 1000 };
}

/** One time-out may be an accident, so the suite counts as too slow only after a second one. */
async function wholeBaseline({ checkouts, state, saveNotes }: ProofContext): Promise<Baseline> {
  const { base } = pinsOf(state);
  const first = await checkouts.baseline(base);
  if (first.exitCode !== null || tooSlowInRound.read(state) === state.round) return first;
  const second = await checkouts.baseline(base, undefined, { rerun: true });
  if (second.exitCode === null) await saveNotes(() => tooSlowInRound.write(state.round));
  return second;
}

/**
 * A failure is excused only if it fails on the base commit again now, and a test is gone only if its name is the same on
 * each run. So the base commit is run again when either matters. Null when that run timed out.
 */
export async function confirmBaseline(context: ProofContext, project: Project, suite: Suite): Promise<Suite | null> {
  const { run, baseline: first, files } = suite;
  const isFrozen = ({ id }: TestResult): boolean => context.state.frozen?.tests.some((test) => test.id === id) ?? false;
  const failsAnyway = run.exitCode === null || suite.unloaded.length > 0 || suite.broken.some(isFrozen);
  const isComparable = !first.incomplete && absentFrom(first.tests, run.tests).length === 0;
  if (failsAnyway || (isComparable && first.exitCode === 0)) return suite;
  if (isComparable && (await failOnBaseAgain(context, project, suite))) return suite;

  const second = await baselineOf(context, files, { rerun: true });
  if (second.exitCode === null) return null;
  const baseline = reconcile(first, second, run);
  return { ...suite, ...compare(baseline, run), baseline };
}

/** Whether a slow suite's failures on the base commit, as far as they still matter, recur when only their files run. */
async function failOnBaseAgain(context: ProofContext, project: Project, suite: Suite): Promise<boolean> {
  const { baseline, run, passed } = suite;
  const failing = absentFrom(withStatus(baseline, 'failed'), passed);
  const unloaded = baseline.loadFailures.filter((old) => run.loadFailures.some(({ file }) => file === old.file));
  const files = filesAlone(project, suite, [...failing, ...unloaded]);
  if (!files) return false;
  const again = await baselineOf(context, files, { rerun: true });
  const stillUnloaded = unloaded.every((old) => again.loadFailures.some(({ file }) => file === old.file));
  return stillUnloaded && absentFrom(failing, withStatus(again, 'failed')).length === 0;
}

/** The files of these results. Null unless the suite is slow, and each of them can be run alone. */
function filesAlone(project: Project, suite: Suite, results: readonly Pick<TestResult, 'file'>[]): string[] | null {
  const paths = [...new Set(results.map(({ file }) => file ?? ''))].map((path) => ({ path }));
  const files = runnable(project, paths);
  const canChoose = suite.run.level === 'test' && files.length === paths.length && files.length <= MAX_FILES_ALONE;
  return suite.isSlow && canChoose ? files : null;
}

function withStatus({ tests }: TestRun, wanted: TestResult['status']): TestResult[] {
  return tests.filter(({ status }) => status === wanted);
}

/** Runs the existing tests that now fail once more. Those that pass this time are flaky. */
export async function flakyTests(project: Project, checkout: Checkout, suite: Suite): Promise<TestResult[]> {
  const tests = suite.broken.filter(({ id }) => suite.baseline.tests.some((old) => old.id === id));
  if (tests.length === 0) return [];
  // One test that fails again by itself rejects the change, whatever the others do.
  const files = filesAlone(project, suite, tests.slice(0, 1));
  const alone = files && (await project.runTests(checkout.sandbox, files));
  const isRejected = alone && absentFrom(tests, withStatus(alone, 'failed')).length < tests.length;
  // Rerun the same selection, because a test that fails only together with others is broken, not flaky.
  const again = isRejected ? alone : await project.runTests(checkout.sandbox, suite.files);
  const passing = new Set(withStatus(again, 'passed').map(({ id }) => id));
  return tests.filter(({ id }) => passing.has(id));
}

/** What the change broke, apart from its own frozen tests. Null when nothing. */
export async function regression(
  context: ProofContext,
  suite: Suite,
  flaky: readonly TestResult[],
): Promise<TestProblem | null> {
  const { run, baseline } = suite;
  if (run.exitCode === null) return failedRun(`\`${run.command}\` ran out of time.`, run);
  if (suite.unloaded.length > 0) return notLoading(suite.unloaded);
  const broken = suite.broken.filter((test) => !flaky.includes(test));
  if (broken.length > 0) return failingTests('The change makes tests fail', broken);

  if (run.incomplete && !baseline.incomplete) return incompleteRun(run);
  if (run.level === 'suite' && run.exitCode !== 0 && baseline.exitCode === 0) {
    return failedRun(`\`${run.command}\` exits with ${run.exitCode}, and passed before the change.`, run);
  }
  const removals = await undeclaredRemovals(context, suite);
  const summary = 'Tests that passed before are gone or skipped, and were not declared';
  return removals.length > 0 ? undeclaredTests(summary, removals) : null;
}

/**
 * A test may go if the coder declared its title, or declared and deleted its whole file, or if a person's commit had
 * already removed it.
 */
async function undeclaredRemovals({ mirror, checkouts, state }: ProofContext, suite: Suite): Promise<TestResult[]> {
  if (state.kind === 'review' || suite.gone.length === 0) return [];
  const [{ base, startTree }, { tree, declaredTests }] = [pinsOf(state), changeOf(state)];
  const declarations = new Declarations(declaredTests);
  const named = new Set(declarations.namedAmong(suite.baseline.tests));
  const present = new Set<string | null>((await mirror.trees.files(tree)).entries.map(({ path }) => path));
  const undeclared = suite.gone.filter(
    (test) => !named.has(test) && (present.has(test.file) || !declarations.namesWholeFile(test.file)),
  );
  if (undeclared.length === 0 || startTree === (await mirror.trees.of(base))) return undeclared;

  const startRun = await checkouts.baseline(startTree, suite.files);
  if (startRun.exitCode === null || startRun.incomplete) return undeclared;
  return undeclared.filter(
    ({ id, file }) =>
      startRun.tests.some((test) => test.id === id && test.status !== 'skipped') ||
      // A file that does not load on the start tree, as with conflict markers, is no evidence of a removal.
      startRun.loadFailures.some((failure) => file === null || [file, null].includes(failure.file)),
  );
}
