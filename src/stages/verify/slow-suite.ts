// The ways in which a slow suite is run less. A quick one is always run whole.
import type { ProofContext } from '../../core/runner/stage.ts';
import { routeOf } from '../../core/task/routes.ts';
import { changeOf, pinsOf, requiredEvidence } from '../../core/task/state.ts';
import type { Baseline, TestRun } from '../../core/task/test-run.ts';
import { ownerOf } from '../../languages/folders.ts';
import type { Project } from '../../languages/project.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { baselineOf, isSlow, runnable, testChanges } from '../shared/base-run.ts';
import { compare } from '../shared/test-results.ts';
import { affectedTests } from './affected.ts';
import { type Suite, timedRun } from './suite.ts';
import { chooseWorkspaces } from './workspaces.ts';

/** Beyond this share of the suite's tests, a first run would cost more than it is likely to save. */
const MAX_FIRST_SHARE = 0.5;

/** The test files to run in place of the whole suite, until the gates have passed. Null when it must run now. */
export async function firstTests(context: ProofContext, project: Project): Promise<string[] | null> {
  const { state, checkouts } = context;
  const baseline = await checkouts.baseline(pinsOf(state).base);
  if (!routeOf(state.kind).pushes || !mayRunPart(context, baseline)) return null;
  // A changed fixture can turn a test red in any file.
  const changes = await testChanges(context, project, changeOf(state).tree);
  if (changes.length > 0 && runnable(project, changes).length === 0) return null;

  // The affected tests have passed on this very code if the tester has only added tests to it.
  const files = state.withoutTestersTests ? runnable(project, changes) : await affectedTests(context, project);
  const chosen = new Set<string | null>(files);
  const share = baseline.tests.filter(({ file }) => chosen.has(file)).length / baseline.tests.length;
  const canChoose = files.length > 0 && project.commandFor(files) !== project.testCommand;
  return canChoose && share <= MAX_FIRST_SHARE ? files : null;
}

/** Null when the runner gives no clear results for these files. */
export async function runFirstTests(
  context: ProofContext,
  project: Project,
  checkout: Checkout,
  files: readonly string[],
): Promise<Suite | null> {
  const { run, seconds } = await timedRun(project, checkout, files);
  if (run.exitCode !== null && (run.incomplete || run.tests.length + run.loadFailures.length === 0)) return null;
  const whole = await context.checkouts.baseline(pinsOf(context.state).base);
  const part = partOf(whole, run, ({ file }) => file !== null && files.includes(file));
  const baseline = (await mayNeedOthers(context, part, run)) ? await baselineOf(context, files) : part;
  return { ...compare(baseline, run), run, baseline, extent: 'provisional', files, seconds, isSlow: true };
}

/** A test may fail for want of the others. One that passes alone on the base commit is enough to blame the change. */
async function mayNeedOthers(context: ProofContext, baseline: TestRun, run: TestRun): Promise<boolean> {
  const { broken, gone } = compare(baseline, run);
  const first = broken.find(({ id }) => baseline.tests.some((old) => old.id === id));
  if (!first) return gone.length > 0;
  const alone = first.file === null ? [] : (await baselineOf(context, [first.file])).tests;
  return !alone.some(({ id, status }) => id === first.id && status === 'passed');
}

/** Runs the workspaces that depend on the change. Null, and nothing is run, when none can be left out. */
export async function runWorkspaces(
  context: ProofContext,
  project: Project,
  checkout: Checkout,
): Promise<Suite | null> {
  const whole = await context.checkouts.baseline(pinsOf(context.state).base);
  const choice = mayRunPart(context, whole) && (await chooseWorkspaces(context, project));
  if (!choice) return null;
  const { tested: files, leftOut } = choice;
  const { run, seconds } = await timedRun(project, checkout, files);
  // An id starts with its workspace's folder, even where the runner names no file.
  const folderOf = (path: string): string => ownerOf(project.workspaces ?? [], path)?.folder ?? '.';
  const baseline = partOf(whole, run, ({ id, file }) => !leftOut.includes(folderOf(id ?? file ?? '.')));
  return { ...compare(baseline, run), run, baseline, extent: 'all', files, seconds, isSlow: true, leftOut };
}

/** A measurement is judged together with the whole suite's run. */
function mayRunPart({ task, state }: ProofContext, baseline: Baseline): boolean {
  const hasEveryResult = baseline.level === 'test' && baseline.exitCode !== null && !baseline.incomplete;
  return hasEveryResult && isSlow(baseline, task.settings) && requiredEvidence(state) !== 'measured';
}

/** The baseline's results for what was chosen, and for whatever else the run reported. */
function partOf(
  whole: TestRun,
  run: TestRun,
  isChosen: (result: { readonly id?: string; readonly file: string | null }) => boolean,
): TestRun {
  const ran = new Set(run.tests.map(({ id }) => id));
  const tests = whole.tests.filter((test) => isChosen(test) || ran.has(test.id));
  const loadFailures = whole.loadFailures.filter(
    (failure) => isChosen(failure) || run.loadFailures.some(({ file }) => file === failure.file),
  );
  const hasFailed = loadFailures.length > 0 || tests.some(({ status }) => status === 'failed');
  return { ...whole, tests, loadFailures, exitCode: hasFailed ? whole.exitCode : 0 };
}
