import type { Section } from '../../agent/sections.ts';
import { defineStage, type Question, type StageContext } from '../../core/runner/stage.ts';
import type { Evidence, Finding, Review } from '../../core/task/evidence.ts';
import { type Outcome, passed, type TesterReview } from '../../core/task/outcome.ts';
import { routeOf, startsFromRed } from '../../core/task/routes.ts';
import { changeOf, evidenceSoFar, isAboutDocument, standingChallenges } from '../../core/task/state.ts';
import { findTests } from '../../languages/probes.ts';
import type { Project } from '../../languages/project.ts';
import { shorten } from '../../lib/text.ts';
import { placeOf } from '../../messages/evidence.ts';
import { runnable } from '../shared/base-run.ts';
import { type GateResult, runGate } from '../shared/gate.ts';
import { describeMeasured, describeReds, withoutLibraryFrames } from '../shared/sections.ts';
import { isFailing, keepOnly, type OwnTest, runOwnTests, type TestFile } from './own-tests.ts';
import { askAndWriteTests } from './write-tests.ts';

const PROMPTS = [new URL('prompt.md', import.meta.url)];
/** After this many sets of failing tests, or one that was overruled, the tester only reads. So it cannot loop. */
const MAX_CHALLENGES = 2;
const MAX_FAILING_TESTS = 8;
/** The coder can run the tests for more. */
const MAX_MESSAGE_CHARS = 400;
const STILL_FAILING: Review = { summary: "The tester's earlier tests still fail.", findings: [], unseen: [] };

/** Judges the change's tests, and tries the change with tests of its own. */
export const tester = defineStage({ name: 'tester', run });

async function run(context: StageContext): Promise<Outcome<TesterReview>> {
  const { state, mirror, checkouts } = context;
  const { tree } = changeOf(state);
  const project = await checkouts.project(tree);
  const earlierFiles = standingChallenges(state).flatMap(({ files }) => files);
  const earlier = await runOwnTests(context, project, earlierFiles);
  if (earlier.some(isFailing)) return passed(withResults(context, STILL_FAILING, earlier));

  const outcome = await askTester(context, project, await mirror.trees.withFiles(tree, earlierFiles));
  if (outcome.status !== 'passed') return outcome;
  const { files, ...opinion } = outcome.output;
  const own = await runOwnTests(context, project, files);
  const review = withResults(context, opinion, [...earlier, ...own]);
  const failing = own.filter(isFailing).map(({ id, name, message }) => ({ id, name, message }));
  if (failing.length > 0) return passed({ ...review, challenge: { files, tests: failing } });

  const shipped = await testsToShip(context, project, [...earlierFiles, ...files], [...earlier, ...own]);
  const extendedTree = await mirror.trees.withFiles(tree, shipped);
  return passed(extendedTree === tree ? review : { ...review, extendedTree });
}

/** `tree` is what the tester gets checked out. */
async function askTester(
  context: StageContext,
  project: Project,
  tree: string,
): Promise<Outcome<Review & { files: TestFile[] }>> {
  let files: TestFile[] = [];
  const askWithShell = async (question: Question<GateResult>): Promise<Outcome<GateResult>> => {
    const written = await askAndWriteTests(
      context,
      question,
      tree,
      runnable(project, context.state.frozen?.files ?? []),
    );
    if (written.status === 'passed') files = written.output.files;
    return written;
  };
  const outcome = await runGate(
    context,
    PROMPTS,
    sectionsFor(context),
    mayWriteTests(context) ? askWithShell : undefined,
  );
  return outcome.status === 'passed' ? passed({ ...outcome.output, files }) : outcome;
}

function mayWriteTests({ state, model }: StageContext): boolean {
  const hasTestRun = (evidenceSoFar(state.candidate)?.extent ?? 'none') !== 'none';
  const isCodeChange = routeOf(state.parentKind ?? state.kind).allowedFiles === 'any' && !isAboutDocument(state);
  const hasTriesLeft =
    state.challenges.length < MAX_CHALLENGES && !state.challenges.some(({ isOverruled }) => isOverruled);
  // A merge brings no behaviour of its own, and a guided model has no tools.
  return hasTestRun && isCodeChange && hasTriesLeft && state.kind !== 'update' && model.mode !== 'guided';
}

/** A follow-up adds only what it was asked for, so only a task that opens a pull request ships any. */
async function testsToShip(
  { state, mirror }: StageContext,
  project: Project,
  files: readonly TestFile[],
  tests: readonly OwnTest[],
): Promise<TestFile[]> {
  // A test that caught an earlier attempt guards against a real mistake, even if it is green on both sides now.
  const caught = standingChallenges(state).flatMap((challenge) => challenge.tests.map(({ id }) => id));
  const wanted = tests.filter(({ id, result }) => result === 'red-to-green' || caught.includes(id));
  if (wanted.length === 0 || !startsFromRed(state.kind)) return [];
  const changed = await mirror.trees.files(changeOf(state).tree);
  const frozenBodies = new Set<string>();
  for (const path of runnable(project, state.frozen?.files ?? [])) {
    for (const { body } of await findTests(path, (await changed.read(path)) ?? Buffer.alloc(0))) frozenBodies.add(body);
  }
  return keepOnly(project, files, wanted, frozenBodies);
}

/** Nobody can dispute a test in a review, so there it blocks only as its severity does. */
function withResults({ state }: StageContext, review: Review, tests: readonly OwnTest[]): Review {
  if (tests.length === 0) return review;
  const findings = tests
    .filter(isFailing)
    .slice(0, MAX_FAILING_TESTS)
    .map(
      ({ name, file, result, message }): Finding => ({
        severity: result === 'regression' || state.kind !== 'review' ? 'high' : 'medium',
        category: 'failing test',
        path: state.kind === 'review' ? null : file,
        line: null,
        title: `"${name}" ${result === 'regression' ? 'fails on the change, and passes without it' : 'still fails, so the change is incomplete'}`,
        detail: shorten(withoutLibraryFrames(message), MAX_MESSAGE_CHARS),
        ...(state.kind !== 'review' && { basis: 'test' }),
      }),
    );
  const redToGreen = tests.filter(({ result }) => result === 'red-to-green').length;
  return {
    ...review,
    findings: [...findings, ...review.findings],
    ownTests: { ran: tests.length, redToGreen, failing: tests.filter(isFailing).length },
  };
}

function sectionsFor({ state }: StageContext): Section[] {
  const evidence = evidenceSoFar(state.candidate);
  const failure = state.candidate?.verdicts.verify;
  const declared = changeOf(state).declaredTests.map(({ id, reason }) => `${id}: ${reason}`);
  const unguarded = evidence?.unguarded.map((each) => placeOf(each) + (each.removed ? `: ${each.removed}` : ''));
  return [
    { tag: 'what_redgreen_ran', text: evidence ? describe(evidence) : `${failure?.summary}\n\n${failure?.note}` },
    {
      tag: 'your_earlier_tests_which_now_pass',
      text: standingChallenges(state)
        .flatMap(({ files }) => files.map(({ path }) => path))
        .join('\n'),
    },
    { tag: 'declared_test_changes', text: declared.join('\n') },
    { tag: 'tests_that_fail_as_they_were', text: evidence?.rewritten.join('\n') },
    { tag: 'tests_gone_or_skipped', text: evidence?.removed.join('\n') },
    { tag: 'lines_no_test_needs', text: unguarded?.join('\n') },
  ];
}

function describe({ proof, command, extent, passed, added, incomplete }: Evidence): string {
  const run =
    extent === 'none'
      ? 'No test could be run.'
      : extent === 'exit-code'
        ? `${command} exits with 0.`
        : `${command}: ${passed} pass, ${incomplete ? 'and the results are incomplete' : 'none broken'}.`;
  switch (proof.status) {
    case 'proven': {
      if ('measurement' in proof)
        return `${run}\n\nThis measurement takes the place of new tests:\n${describeMeasured(proof.measurement)}`;
      const { tests, output } = proof.frozen;
      const failures = tests.length > 0 ? describeReds(tests) : [output];
      const others = added.filter((name) => !tests.some((test) => test.name === name));
      const passing = others.length > 0 ? [`New tests that pass without it too: ${others.join('; ')}`] : [];
      return [run, 'These pass with the change, and without it fail like this:', ...failures, ...passing].join('\n\n');
    }
    case 'unproven':
      return `${run}\nThe change is unproven, which is no finding, since the pull request says so: ${proof.reason}`;
    case 'not-needed':
      return `${run}\nThis kind of change needs no failing test, so the lack of one is no finding. New tests: ${added.join('; ') || 'none'}`;
  }
}
