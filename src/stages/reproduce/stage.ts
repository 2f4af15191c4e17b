import { z } from 'zod';
import { charBudget, shared } from '../../agent/sections.ts';
import { readIssue } from '../../codemap/issue.ts';
import { snippetOf, withoutNumbers } from '../../codemap/snippet.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Failure } from '../../core/task/evidence.ts';
import { failed, type Outcome, passed, type Reproduction } from '../../core/task/outcome.ts';
import { isMeasured } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { findViolations, SAFETY_RULES } from '../guard/rules.ts';
import { methodFor } from '../measurements/index.ts';
import { ask } from '../shared/ask.ts';
import { testChanges, tryOnBase } from '../shared/base-run.ts';
import { commonTools } from '../shared/common-tools.ts';
import { EditWorkspace } from '../shared/edit-workspace.ts';
import { mayUseAnyName, whatIsMissing } from '../shared/missing-names.ts';
import {
  askToCorrect,
  earlierTries,
  type Omissions,
  reproductionSchema,
  withOtherKinds,
  withoutRun,
} from '../shared/reproduction.ts';
import { environment, request } from '../shared/sections.ts';
import { mayHoldTests, splitTests } from '../shared/test-hunks.ts';
import { listNames } from '../verify/problems.ts';

/** The stage gives up after this many submissions that pass on the base commit, or this many rejected ones in all. */
const MAX_GREEN_SUBMISSIONS = 2;
const MAX_REJECTED_SUBMISSIONS = 4;
const NO_TEST = 'No test file was changed. Name a new one as this repository names its tests, and list it in `files`.';
const MAX_TESTS = 3;
const MAX_LOCATED_FILES = 3;
const EXAMPLE_CHARACTERS = 3_000;
const EXAMPLE_SHARE = 0.08;
/** The first lines of a test file, which hold its imports and set-up. */
const FILE_HEADER = { symbol: null, from: 1, to: 25, focus: 1, strength: 1 };

const submissionSchema = reproductionSchema.extend({
  files: z.array(z.string()).max(50).default([]).describe('The test files and fixtures that you added or changed'),
});

type Examples = Awaited<ReturnType<typeof nearestTests>>;

export const reproduce = defineStage({
  name: 'reproduce',
  run: (context) => {
    const { kind } = context.state;
    return isMeasured(kind)
      ? methodFor({ kind }).reproduce(context)
      : reproduceWith(context, (_, examples) => writeTestsWithTools(context, examples));
  },
});

/** `writeTests` writes tests and tries them on the base commit. It is not called where no test could be proof. */
export async function reproduceWith(
  context: StageContext,
  writeTests: (project: Project, examples: Examples) => Promise<Outcome<TestAttempt>>,
): Promise<Outcome<Reproduction>> {
  const obstacle = await whyNoProof(context);
  if (obstacle) return passed({ status: 'untestable', reason: obstacle });

  const project = await context.checkouts.project(pinsOf(context.state).base);
  const outcome = await writeTests(project, await nearestTests(context, project));
  return outcome.status === 'passed' ? conclude(outcome.output) : outcome;
}

function conclude(testAttempt: TestAttempt): Outcome<Reproduction> {
  if (isConclusive(testAttempt)) return passed(testAttempt);
  const { status, reason, detail, submissions } = testAttempt;
  const type = status === 'green' ? 'assertion' : 'patch';
  return failed({ type, summary: reason, detail, ...(submissions && { submissions }) });
}

export function isConclusive(testAttempt: TestAttempt): testAttempt is Reproduction {
  return testAttempt.status !== 'green' && testAttempt.status !== 'unusable';
}

export async function writeTestsWithTools(context: StageContext, examples: Examples): Promise<Outcome<TestAttempt>> {
  const { task, state } = context;
  await using workspace = await EditWorkspace.open(context, pinsOf(state).startTree);
  const policy = (path: string): string | null =>
    mayHoldTests(workspace.project, path) ? null : 'This stage writes only tests and their fixtures.';
  const testAttempts: TestAttempt[] = [];
  const submissions: NonNullable<Failure['submissions']> = [];
  const outcome = await ask(context, {
    ...withOtherKinds(state, [new URL('prompt.md', import.meta.url)]),
    sections: [
      ...request(task),
      environment(workspace.project, examples.paths.slice(0, 1), state.isSuiteSlow),
      ...shared(context.findings()),
      { tag: 'nearest_tests', text: examples.text },
      ...earlierTries(state),
    ],
    tools: workspace.tools(policy),
    common: commonTools(context, workspace.project),
    toolScope: { sandbox: workspace.checkout.sandbox, policy },
    result: submissionSchema,
    maxTurns: 40,
    review: async (submitted: z.infer<typeof submissionSchema>): Promise<string | null> => {
      const testAttempt = withoutRun(state, submitted) ?? (await checkSubmission(context, workspace, submitted.files));
      if ('omissions' in testAttempt) return askToCorrect(testAttempt);
      testAttempts.push(testAttempt);
      if (!isConclusive(testAttempt)) submissions.push({ summary: submitted.summary, reason: testAttempt.reason });
      return objection(testAttempts);
    },
  });
  const testAttempt = testAttempts.at(-1);
  const rejected = submissions.at(-1);
  if (outcome.status === 'errored' && rejected)
    return {
      ...outcome,
      reason: `${outcome.reason}\n\nThe last test that it submitted was of no use: ${rejected.reason}`,
    };
  if (outcome.status !== 'passed') return outcome;
  if (!testAttempt) throw new Error('A result was accepted without running its tests.');
  if (!isConclusive(testAttempt)) return passed({ ...testAttempt, submissions });
  return passed(testAttempt.status === 'red' ? { ...testAttempt, summary: outcome.output.summary } : testAttempt);
}

async function whyNoProof({ checkouts, state }: StageContext): Promise<string | null> {
  const { base } = pinsOf(state);
  if ((await checkouts.project(base)).testCommand === null) return 'The repository has no tests to run.';
  // `prepare` leaves the baseline running only where each test is reported.
  if (state.isBaselineRunning) return null;
  const { level, exitCode } = await checkouts.baseline(base);
  if (level === 'test' || exitCode === 0) return null;
  if (exitCode === null) return 'The test command gives only an exit code, and runs out of time on the base commit.';
  return (await checkouts.baseline(base, undefined, { rerun: true })).exitCode !== 0
    ? 'The test command gives only an exit code, and does not pass on the base commit.'
    : null;
}

async function checkSubmission(
  context: StageContext,
  workspace: EditWorkspace,
  files: readonly string[],
): Promise<TestAttempt | Omissions> {
  const collected = await workspace.collectChanges(files, (path) => mayHoldTests(workspace.project, path));
  if ('problem' in collected) return { status: 'unusable', reason: collected.problem, detail: '' };
  return collected.omissions.length > 0 ? collected : tryTests(context, workspace.project, collected.tree);
}

function objection(testAttempts: readonly TestAttempt[]): string | null {
  const testAttempt = testAttempts.at(-1);
  if (!testAttempt || isConclusive(testAttempt)) return null;
  const isLast =
    testAttempts.length >= MAX_REJECTED_SUBMISSIONS ||
    testAttempts.filter(({ status }) => status === 'green').length >= MAX_GREEN_SUBMISSIONS;
  if (isLast) return null;
  return `Redgreen ran your tests on the unchanged code, and cannot use them. ${testAttempt.reason}\n\n${testAttempt.detail}`;
}

export type TestAttempt =
  | Reproduction
  | ({ readonly status: 'green' | 'unusable'; readonly reason: string; readonly detail: string } & Pick<
      Failure,
      'submissions'
    >);

/** Runs the test hunks of a tree on the base commit, and freezes them if they are red. Its other edits are dropped. */
export async function tryTests(context: StageContext, project: Project, edited: string): Promise<TestAttempt> {
  const { trees } = context.mirror;
  const { base, startTree } = pinsOf(context.state);
  const { tree } = await splitTests(trees, project, startTree, edited);
  const changes = await testChanges(context, project, tree);
  const detail = await trees.diff(startTree, tree);
  const problems =
    changes.length > 0 ? await findViolations(context, { tree, declaredTests: [] }, SAFETY_RULES) : [NO_TEST];
  // The detail can end up in a comment, and what the guard refuses may hold a secret.
  if (problems.length > 0) return { status: 'unusable', reason: problems.join('\n'), detail: '' };

  const onBase = await tryOnBase(context, changes);
  if (onBase.status !== 'red') {
    return { status: onBase.status, reason: onBase.reason, detail: `${detail}\n${onBase.output}` };
  }
  const { frozen } = onBase;
  const missing = await whatIsMissing(context, frozen.files, {
    failures: [frozen.output, ...frozen.tests.map(({ message }) => message)].join('\n'),
    loadFailures: frozen.level === 'test' ? frozen.output : '',
    namesFrom: mayUseAnyName(context.state) ? null : base,
  });
  if (missing) return { status: 'unusable', reason: missing, detail };
  if (onBase.gone.length === 0) return { status: 'red', tree, frozen };
  const reason = `Existing tests must stay, and these are gone or skipped: ${listNames(onBase.gone)}. Put them back.`;
  return { status: 'unusable', reason, detail };
}

/** The test files closest to the issue, with the first one's opening and nearest tests, so that a new test takes its style. */
export async function nearestTests(
  context: StageContext,
  project: Project,
): Promise<{ paths: string[]; text: string }> {
  const { task, state, mirror } = context;
  const { startTree } = pinsOf(state);
  const [files, map] = [await mirror.trees.files(startTree), await context.codeMap(startTree)];
  const among = files.entries.map(({ path }) => path).filter((path) => project.isRunnableTest(path));
  const located = state.notes.located.map(({ path }) => path);
  const issue = { title: task.brief.title, body: task.brief.body };
  const ranked = await map.nearestTests({
    ...issue,
    among,
    near: located.slice(0, MAX_LOCATED_FILES),
    limit: MAX_TESTS,
  });
  const paths = ranked.length > 0 ? ranked.map(({ path }) => path) : among.slice(0, MAX_TESTS);

  const [first] = paths;
  // Where every test is inline, the new one goes beside the code.
  if (!first) return { paths: located.filter((path) => project.inlineTests?.mayBeIn(path)), text: '' };
  const example = snippetOf(
    (await map.texts([first])).get(first) ?? '',
    [FILE_HEADER, ...(ranked[0]?.places ?? [])],
    readIssue(issue),
    Math.min(EXAMPLE_CHARACTERS, charBudget(context.model, EXAMPLE_SHARE)),
  );
  // Nobody cites these lines, and their numbers would be a fifth of the tokens.
  return { paths, text: `${paths.join('\n')}\n\nFrom ${first}:\n${withoutNumbers(example)}` };
}
