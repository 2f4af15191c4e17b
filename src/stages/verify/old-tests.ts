import type { ProofContext } from '../../core/runner/stage.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { changeOf, pinsOf, type State } from '../../core/task/state.ts';
import type { TestResult } from '../../core/task/test-run.ts';
import { isExitCodeOnly, isInExitCodeProject } from '../../languages/folders.ts';
import type { Project } from '../../languages/project.ts';
import type { FileChange } from '../../workspace/trees.ts';
import { runnable } from '../shared/base-run.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { absentFrom, Declarations } from '../shared/test-results.ts';
import { type TestProblem, undeclaredTests } from './problems.ts';
import type { Suite } from './suite.ts';

const NOTHING_REWRITTEN: OldTests = { rewritten: [], problem: null, uncertainty: null };

type PathFilter = (path: string) => boolean;

interface OldTests {
  /** Tests that pass as the change edited them, and fail in their original form. */
  readonly rewritten: readonly TestResult[];
  /** Set when some of those are not declared. */
  readonly problem: TestProblem | null;
  /** Why the run cannot show which tests the change rewrote. */
  readonly uncertainty: string | null;
}

/**
 * Runs the changed code against the test files as they were before the coder edited them. Declaring one test of a file
 * lets the coder edit that file, and only this run shows which of its tests the edit affects.
 */
export async function runOldTests(context: ProofContext, project: Project, suite: Suite): Promise<OldTests> {
  if (suite.run.level === 'suite') {
    return { ...NOTHING_REWRITTEN, uncertainty: await byExitCode(context, project, suite, () => true) };
  }
  // In a monorepo, some projects may report each test while others give only an exit code.
  const lacksResults = (path: string): boolean =>
    isInExitCodeProject(suite.run.tests, path) && !suite.baseline.tests.some(({ file }) => file === path);
  const oldTests = await byResults(context, project, suite, (path) => !lacksResults(path));
  if (oldTests.problem || oldTests.uncertainty) return oldTests;
  return { ...oldTests, uncertainty: await byExitCode(context, project, suite, lacksResults) };
}

async function byResults(
  context: ProofContext,
  project: Project,
  suite: Suite,
  includes: PathFilter,
): Promise<OldTests> {
  const { mirror, checkouts, state } = context;
  const { tree, declaredTests } = changeOf(state);
  const reverts = await testReverts(context, project, state.resetTree ?? tree);
  const edited = reverts.filter(({ path, before }) => before && includes(path));
  const files = runnable(project, edited);
  if (files.length === 0) return NOTHING_REWRITTEN;

  const originals = edited.filter(({ path }) => files.includes(path));
  await using checkout = await checkouts.installed(await mirror.trees.graft(tree, originals));
  const run = await project.runTests(checkout.sandbox, files);
  const failed = new Set(run.tests.filter(({ status }) => status === 'failed').map(({ id }) => id));
  // If an original file does not load any more, none of its tests passes in its original form.
  const unreported = run.loadFailures.length > 0 ? absentFrom(suite.baseline.tests, run.tests) : [];
  for (const { id, file } of unreported) if (file !== null && files.includes(file)) failed.add(id);
  const flaky = knownFlaky(state);
  const rewritten = absentFrom(suite.passed, flaky.tests).filter(
    (test) => failed.has(test.id) && !isExitCodeOnly(test),
  );

  const declarations = new Declarations(declaredTests);
  const named = new Set(declarations.namedAmong(suite.run.tests));
  const undeclared = rewritten.filter((test) => !named.has(test) && !declarations.namesWholeFile(test.file));
  const summary = 'Tests pass only because they were edited, and were not declared';
  const problem = undeclared.length > 0 ? undeclaredTests(summary, undeclared) : null;
  const isCutShort =
    (run.exitCode === null || run.incomplete !== null) && !files.some((file) => flaky.testFiles.includes(file));
  const uncertainty = `With the tests as they were in ${files.join(', ')}, \`${run.command}\` hangs or gives incomplete results.`;
  return { rewritten, problem, uncertainty: isCutShort ? uncertainty : null };
}

/** Returns why the change is uncertain, or null if the original tests pass. */
async function byExitCode(
  context: ProofContext,
  project: Project,
  suite: Suite,
  includes: PathFilter,
): Promise<string | null> {
  const { mirror, checkouts, state } = context;
  if (state.kind === 'review' && state.parentKind === null) return null;
  const [{ base, start }, { tree }] = [pinsOf(state), changeOf(state)];
  // After a rebase, and on a pull request, `resetTree` already holds the edits.
  const reference = start === base && state.rebases === 0 ? (state.resetTree ?? base) : base;
  const originals = (await testReverts(context, project, reference)).filter(
    ({ path, before }) =>
      includes(path) &&
      !knownFlaky(state).testFiles.includes(path) &&
      !state.frozen?.files.some((file) => file.path === path && file.blob === before?.blob),
  );
  if (originals.length === 0) return null;

  await using checkout = await checkouts.installed(await mirror.trees.graft(tree, originals));
  const run = await project.runTests(checkout.sandbox);
  const passing = run.tests.filter(({ status }) => status === 'passed');
  const stillPasses =
    run.level === 'suite' ? run.exitCode === 0 : !absentFrom(suite.passed, passing).some(isExitCodeOnly);
  if (stillPasses) return null;
  const paths = originals.map(({ path }) => path).join(', ');
  return `\`${run.command}\` fails with the tests as they were in ${paths}, and its exit code cannot show that only the declared tests are affected.`;
}

/** The original form of a test that was measured as flaky fails by chance, which says nothing about the change. */
function knownFlaky({ measurement }: State): Pick<Measurement<'flaky'>['red'], 'tests' | 'testFiles'> {
  return measurement?.kind === 'flaky' ? measurement.red : { tests: [], testFiles: [] };
}

/** The edits that restore the tests of `reference`. New test files stay, and so does the code in a file that has both. */
async function testReverts(
  { mirror, state }: ProofContext,
  project: Project,
  reference: string,
): Promise<FileChange[]> {
  const { tests } = await splitTests(mirror.trees, project, changeOf(state).tree, reference);
  return tests.filter(({ path, after }) => after && !state.conflicts.includes(path));
}
