import type { ProofContext } from '../../core/runner/stage.ts';
import type { FrozenTests, Proof, RedTest } from '../../core/task/evidence.ts';
import { reproducesFirst } from '../../core/task/routes.ts';
import { changeOf, pinsOf, requiredEvidence, type State } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { type BaseRunResult, runnable, testChanges, tryOnBase } from '../shared/base-run.ts';
import { absentFrom, compare, findRenamed, pairUp } from '../shared/test-results.ts';
import { filesOf } from './frozen-runs.ts';
import {
  failedRun,
  failingTests,
  incompleteRun,
  listNames,
  notLoading,
  ruleViolation,
  type TestProblem,
} from './problems.ts';
import type { Suite } from './suite.ts';

type RedOnBase = Pick<Extract<BaseRunResult, { status: 'red' }>, 'frozen' | 'unloaded' | 'ran'>;

export type BaseSide = RedOnBase | { readonly reason: string };

/** Red and green alone are a claim, which `applyRules` then puts to the test. */
type Claim = Exclude<Proof, { status: 'proven' }> | { readonly status: 'proven'; readonly frozen: FrozenTests };

type ProofResult = { readonly proof: Claim } | { readonly problem: TestProblem };

/** Whether tests that are red on the base commit are green on this tree. */
export async function establishProof(
  context: ProofContext,
  project: Project,
  suite: Suite,
  baseSide: () => Promise<BaseSide>,
): Promise<ProofResult> {
  const { state } = context;
  if (requiredEvidence(state) !== 'red-to-green') return { proof: { status: 'not-needed' } };
  const required = await requiredTests(context, project, suite);
  const requiredProblem = required && stillRed(required, suite);
  if (requiredProblem) return { problem: requiredProblem };

  const onBase = await baseSide();
  if ('reason' in onBase) return withoutRed(state, onBase.reason);
  const red = await withCurrentNames(context, project, onBase.frozen, suite);
  const neutralised =
    required &&
    (neutralisedTests(required, { ...onBase, frozen: red }) ??
      (await redAsWritten(context, project, required, red, suite)));
  const problem = neutralised ?? stillRed(red, suite, required ? 'frozen' : 'new');
  if (problem) return { problem };

  // The issue's own tests come first, since people are shown how the first one failed.
  const isRequired = ({ id }: RedTest): number => Number(required?.tests.some((test) => test.id === id) ?? false);
  const tests = nameTests(red, suite).toSorted((a, b) => isRequired(b) - isRequired(a));
  return { proof: { status: 'proven', frozen: { ...red, tests } } };
}

/** What a person types to run the frozen tests, and as little else as the runner allows. */
export function commandAlone(project: Project, frozen: FrozenTests, { run }: Suite): string {
  const tests = run.tests.filter(({ id }) => frozen.tests.some((test) => test.id === id));
  const files = frozen.level === 'test' ? filesOf(project, frozen, run.tests) : [];
  const hasOthers = run.tests.some(
    (test) => !tests.includes(test) && (test.file === null || files.includes(test.file)),
  );
  const named = hasOthers && files.length > 0 ? project.commandFor(files, tests) : null;
  return named ?? (files.length > 0 ? project.commandFor(files) : null) ?? run.command;
}

/**
 * A new change must pass exactly the tests that were frozen for it. On a pull request, which people may have edited, the evidence
 * is whichever of its tests are red on base now.
 */
async function requiredTests(context: ProofContext, project: Project, suite: Suite): Promise<FrozenTests | null> {
  const { kind, frozen } = context.state;
  return frozen && reproducesFirst(kind) ? withCurrentNames(context, project, frozen, suite) : null;
}

/**
 * Updates the names of frozen tests whose names differ on each run. If the change's run lacks a frozen test, a second
 * run on the base commit shows whether its name is unstable.
 */
async function withCurrentNames(
  context: ProofContext,
  project: Project,
  frozen: FrozenTests,
  { run, unloaded, added, broken }: Suite,
): Promise<FrozenTests> {
  const missingTests = absentFrom(frozen.tests, run.tests);
  const candidates = absentFrom([...added, ...broken], frozen.tests);
  if (missingTests.length === 0 || candidates.length === 0 || unloaded.length > 0) return frozen;
  const rerun = await tryOnBase(context, await testChanges(context, project, changeOf(context.state).tree));
  if (rerun.status !== 'red') return frozen;
  const known = [...frozen.tests, ...run.tests];
  const unstable = missingTests.filter(({ id }) => !rerun.ran.includes(id));
  const currentNames = findRenamed(pairUp(absentFrom(rerun.frozen.tests, known), unstable), candidates);
  const tests = frozen.tests.map((test) => {
    const { id, name } = currentNames.get(test.id) ?? test;
    return { ...test, id, name };
  });
  return { ...frozen, tests };
}

function withoutRed({ frozen, kind, unproven }: State, reason: string): ProofResult {
  if (frozen && kind !== 'review')
    return { problem: ruleViolation(`The tests do not fail on the base commit any more. ${reason}`) };
  return { proof: { status: 'unproven', reason: unproven ?? reason } };
}

/** Reports frozen tests that now pass on the base commit, since lines added around a test can make it always pass. */
function neutralisedTests(required: FrozenTests, { frozen, unloaded, ran }: RedOnBase): TestProblem | null {
  // A test that does not compile keeps its whole package from running, so it does not matter which file failed to load.
  const isRed = (id: string): boolean =>
    frozen.tests.some((test) => test.id === id) || (unloaded.length > 0 && !ran.includes(id));
  const passing = required.tests.filter(({ id }) => !isRed(id));
  return passing.length > 0
    ? ruleViolation(`A frozen test now passes without the change: ${listNames(passing)}.`)
    : null;
}

/**
 * Runs the frozen files as first written against the change, and reports a problem if they fail. This is needed when
 * the base run gave only an exit code or a load failure, which cannot show that added lines neutralised a test.
 */
async function redAsWritten(
  { mirror, checkouts, state }: ProofContext,
  project: Project,
  required: FrozenTests,
  red: FrozenTests,
  suite: Suite,
): Promise<TestProblem | null> {
  const { tree } = changeOf(state);
  const lacksPerTestResults = red.level === 'suite' || red.output !== '';
  if (!lacksPerTestResults || required.base !== red.base) return null;
  const edits = await mirror.trees.changes(state.resetTree ?? tree, tree);
  const originals = edits
    .filter(({ path }) => required.files.some((file) => file.path === path))
    // An exit code would also count an old test that was rewritten on purpose. `runOldTests` judges such a file.
    .filter(({ removed }) => red.level === 'test' || removed === 0)
    .map(({ path, before }) => ({ path, after: before }));
  if (originals.length === 0) return null;

  await using checkout = await checkouts.installed(await mirror.trees.graft(tree, originals));
  const run = await project.runTests(checkout.sandbox, runnable(project, required.files));
  const problem = stillRed(required, { ...suite, ...compare(suite.baseline, run), run });
  return (
    problem && { ...problem, summary: `Only the lines added to the frozen files make them pass. ${problem.summary}` }
  );
}

/** The change's tests on the base commit. They are run only if they are not the very ones that were frozen. */
export async function redOnBase(context: ProofContext, project: Project): Promise<BaseSide> {
  const { state } = context;
  const { frozen } = state;
  const changes = await testChanges(context, project, changeOf(state).tree);
  if (changes.length === 0) return { reason: 'The change has no test.' };
  const present = changes.filter(({ after }) => after);
  const isAsFrozen =
    frozen?.base === pinsOf(state).base &&
    present.length === frozen.files.length &&
    present.every(({ path, after }) => frozen.files.some((file) => file.path === path && file.blob === after?.blob));
  if (isAsFrozen) return { frozen, unloaded: [], ran: [] };
  return tryOnBase(context, changes);
}

/** Returns the frozen tests, or, if their file could not load on base to name them, its new passing tests. */
function nameTests({ tests, files, output }: FrozenTests, { added }: Suite): FrozenTests['tests'] {
  if (tests.length > 0) return tests;
  const inFrozenFiles = added.filter(({ file }) => file === null || files.some(({ path }) => path === file));
  return inFrozenFiles.map(({ id, name }) => ({ id, name, message: output }));
}

/** `adjective` is what the reader knows the tests as. */
export function stillRed(
  frozen: FrozenTests,
  suite: Suite,
  adjective: 'frozen' | 'new' = 'frozen',
): TestProblem | null {
  const { run } = suite;
  if (run.exitCode === null) return failedRun(`\`${run.command}\` ran out of time.`, run);
  if (frozen.level === 'suite' || run.level === 'suite') {
    const isGreen = run.exitCode === 0 && frozen.level === run.level;
    return isGreen ? null : failedRun(`\`${run.command}\` still fails.`, run);
  }
  if (suite.unloaded.length > 0) return notLoading(suite.unloaded);
  const results = new Map(run.tests.map((test) => [test.id, test]));
  const red = frozen.tests.filter(({ id }) => results.get(id)?.status !== 'passed');
  if (run.incomplete && red.some(({ id }) => !results.has(id))) return incompleteRun(run);
  if (red.length > 0)
    return failingTests(
      `The ${adjective} tests still fail`,
      red.map(({ id, name }) => ({ name, failure: results.get(id)?.failure ?? null })),
    );
  if (frozen.tests.length > 0) return null;
  const failing = suite.broken.filter(({ file }) => file === null || frozen.files.some(({ path }) => path === file));
  if (failing.length > 0) return failingTests(`The ${adjective} tests still fail`, failing);
  return nameTests(frozen, suite).length > 0 ? null : failedRun(`None of the ${adjective} tests ran.`, run);
}
