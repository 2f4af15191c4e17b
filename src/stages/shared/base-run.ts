import type { ProofContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import type { Settings } from '../../core/task/settings.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { Baseline, FailureType, TestFailure, TestResult, TestRun } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import { EMPTY_RUN } from '../../languages/test-run.ts';
import { type FileChange, linesOf } from '../../workspace/trees.ts';
import { splitTests } from './test-hunks.ts';
import { absentFrom, compare, reconcile } from './test-results.ts';

/** The failures that count as red. A syntax error, a hang or a broken environment proves nothing about the code. */
const RED_TYPES: readonly FailureType[] = ['assertion', 'runtime', 'import'];

export type BaseRunResult =
  | {
      readonly status: 'red';
      readonly frozen: FrozenTests;
      /** The test files that are red because they do not load. Null where the runner does not say which. */
      readonly unloaded: readonly (string | null)[];
      /** The ids of the tests that were reported, whatever their result. */
      readonly ran: readonly string[];
      /** Tests of the changed files that passed before, and no longer run. */
      readonly gone: readonly TestResult[];
    }
  | { readonly status: 'green' | 'unusable'; readonly reason: string; readonly output: string };

export function isSlow({ seconds }: Baseline, { limits }: Settings): boolean {
  return seconds > limits.slow_suite_seconds;
}

/** Returns the files whose tests differ from the base commit, each with only its test hunks. */
export async function testChanges(
  { mirror, state }: ProofContext,
  project: Project,
  tree: string,
): Promise<FileChange[]> {
  return (await splitTests(mirror.trees, project, pinsOf(state).base, tree)).tests;
}

export function runnable(project: Project, changes: readonly { path: string; after?: unknown }[]): string[] {
  const present = changes.filter(({ after }) => after !== null).map(({ path }) => path);
  return present.filter((path) => project.isRunnableTest(path) || project.inlineTests?.mayBeIn(path));
}

/** Runs a tree's changed tests on the base commit, in a fresh checkout, and says whether they are red there. */
export async function tryOnBase(context: ProofContext, changes: readonly FileChange[]): Promise<BaseRunResult> {
  const { mirror, checkouts, state } = context;
  const { base } = pinsOf(state);
  const project = await checkouts.project(base);
  const fullBaseline = await checkouts.baseline(base);
  const testFiles = fullBaseline.level === 'test' ? runnable(project, changes) : [];
  const files = testFiles.length > 0 ? testFiles : undefined;
  const cached = fullBaseline.exitCode === null && files ? await baselineOf(context, files) : fullBaseline;

  const tree = await mirror.trees.graft(base, changes);
  await using checkout = await checkouts.installed(tree);
  const run = await project.runTests(checkout.sandbox, files);
  const isChanged = ({ file }: TestResult): boolean => changes.some(({ path }) => path === file);
  // If a test seems to be gone, run the baseline again, because its name may just differ on each run.
  const hasUnknownNames = run.tests.length > 0 && absentFrom(cached.tests.filter(isChanged), run.tests).length > 0;
  const baseline = hasUnknownNames ? reconcile(cached, await baselineOf(context, files, { rerun: true }), run) : cached;
  const result = run.level === 'suite' ? classifyByExitCode(run, baseline) : classifyByResults(run, baseline);
  if (result.status !== 'red') return { ...result, output: run.output };
  const frozen = await Promise.all(changes.map((change) => freeze(context, tree, change)));
  const { unloaded, gone } = compare(baseline, run);
  // A file that does not compile stops its whole package from running, so those tests do not count as gone.
  const isBlockedByLoadFailure = ({ file }: TestResult): boolean =>
    run.loadFailures.length > 0 && !run.tests.some((test) => test.file === file);
  return {
    status: 'red',
    ran: run.tests.map(({ id }) => id),
    unloaded: unloaded.map(({ file }) => file),
    gone: gone.filter((test) => isChanged(test) && !isBlockedByLoadFailure(test)),
    frozen: { base, level: run.level, tests: result.tests, files: frozen.flat(), output: result.output },
  };
}

/** The baseline of the whole suite, or of those among the files and workspaces that the base commit has. */
export async function baselineOf(
  { mirror, checkouts, state }: ProofContext,
  files: readonly string[] | undefined,
  options?: { readonly rerun: boolean },
): Promise<TestRun> {
  const { base } = pinsOf(state);
  if (!files) return checkouts.baseline(base, files, options);
  const { entries } = await mirror.trees.files(base);
  const { workspaces = [] } = await checkouts.project(base);
  const known = new Set([...entries.map(({ path }) => path), ...workspaces.map(({ folder }) => folder)]);
  const present = files.filter((path) => known.has(path));
  return present.length > 0 ? checkouts.baseline(base, present, options) : EMPTY_RUN;
}

type RunClassification =
  | { readonly status: 'red'; readonly tests: FrozenTests['tests']; readonly output: string }
  | { readonly status: 'green' | 'unusable'; readonly reason: string };

function classifyByExitCode(run: TestRun, baseline: TestRun): RunClassification {
  if (run.exitCode === 0) return { status: 'green', reason: 'The test command still exits with 0.' };
  if (baseline.exitCode !== 0)
    return unusable('The test command gives only an exit code, and fails without the new tests too.');
  if (run.exitCode === null) return unusable('The test command ran out of time.');
  const isRed = run.failureType === null || RED_TYPES.includes(run.failureType);
  return isRed
    ? { status: 'red', tests: [], output: run.output }
    : unusable(`The tests broke (${run.failureType}) before they showed anything.`);
}

function classifyByResults(run: TestRun, baseline: TestRun): RunClassification {
  if (run.exitCode === null) return unusable('The tests ran out of time.');
  const { broken: newlyFailing, unloaded, passed, added } = compare(baseline, run);
  const failing = newlyFailing.flatMap(({ id, name, failure }) => (failure ? [{ id, name, ...failure }] : []));

  const broken: TestFailure | undefined = [...unloaded, ...failing].find(({ type }) => !RED_TYPES.includes(type));
  if (broken)
    return unusable(`A test broke (${broken.type}) instead of failing on the reported behaviour:\n${broken.message}`);
  if (failing.length + unloaded.length > 0) {
    const tests = failing.map(({ id, name, message }) => ({ id, name, message }));
    return { status: 'red', tests, output: unloaded.map(({ message }) => message).join('\n') };
  }
  if (run.incomplete) return unusable(`The results are incomplete. ${run.incomplete}`);
  const skipsNew = run.tests.some(
    ({ id, status }) => status === 'skipped' && !baseline.tests.some((old) => old.id === id),
  );
  return added.length > 0 || (passed.length > 0 && !skipsNew)
    ? { status: 'green', reason: 'No new test fails.' }
    : unusable('No new test ran. Is it skipped, or in a file that the runner does not pick up?');
}

function unusable(reason: string): RunClassification {
  return { status: 'unusable', reason };
}

async function freeze(
  { mirror, state }: ProofContext,
  tree: string,
  { path, after }: FileChange,
): Promise<FrozenTests['files']> {
  if (!after) return [];
  const lines = linesOf(await mirror.trees.content(after));
  const hunks = (await mirror.trees.hunks(pinsOf(state).base, tree, path))
    .filter((hunk) => hunk.after.count > 0)
    .map(({ after: { start, count } }) => Buffer.concat(lines.slice(start, start + count)).toString());
  return [{ path, blob: after.blob, hunks }];
}
