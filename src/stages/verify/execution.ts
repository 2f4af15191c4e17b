// The rule that the tests execute the changed code. A mark in each changed function creates a folder when it runs.
import { randomUUID } from 'node:crypto';
import type { ProofContext } from '../../core/runner/stage.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { markLines, markLoad, withSyntaxError } from '../../languages/probes.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import type { ChangeParts, CodeFile } from './code-changes.ts';
import { type FrozenRuns, gap, MET, type RuleResult, weakTest } from './frozen-runs.ts';
import { quotingOld } from './repeat.ts';

const LOOK_UP_MS = 60_000;
const NOT_EXECUTED = 'The new tests never execute the changed code.';
const ONLY_DATA = 'What makes the tests pass is a change to data or settings, which are not executed.';

export interface MarkedRun {
  readonly run: TestRun;
  readonly hasExecuted: boolean;
  /** The files whose execution a mark cannot show, for want of a grammar or because marks do not work in this runner. */
  readonly unmarked: readonly CodeFile[];
  /** Some changed line is a declaration, which a compiler reads and nothing executes. */
  readonly changesDeclarations: boolean;
}

export async function runMarked(
  { mirror: { trees } }: ProofContext,
  runs: FrozenRuns,
  { tree, code }: ChangeParts,
  checkout: AlteredCheckout,
): Promise<MarkedRun> {
  const { sandbox } = checkout;
  const prefix = `${sandbox.home}/.redgreen-${randomUUID()}`;
  const [executed, loaded] = [`${prefix}-executed`, `${prefix}-loaded`];
  const marked = [];
  for (const file of code) marked.push({ file, marks: await markLines(file.path, file.after, file.rows, executed) });

  // A mark in a test file shows that marks work at all. They do not in a browser, or in a Node before 20.16.
  const files = await trees.files(tree);
  const controls = [];
  for (const path of runs.testFiles) {
    const content = await markLoad(path, (await files.read(path)) ?? Buffer.alloc(0), loaded);
    if (content) controls.push({ path, content });
  }

  const sources = marked.map(({ file, marks }) => ({
    path: file.path,
    content: quotingOld(file, marks?.content ?? file.after),
  }));
  const run = await runs.on(checkout, [...sources, ...controls]);
  const exists = async (folder: string): Promise<boolean> =>
    (await sandbox.run({ argv: ['test', '-d', folder], timeoutMs: LOOK_UP_MS })).exitCode === 0;
  const hasExecuted = await exists(executed);
  const doMarksWork = hasExecuted || (controls.length > 0 ? await exists(loaded) : runs.haveRun(run));
  const changed = marked.filter(({ file }) => file.hunks.length > 0);
  return {
    run,
    hasExecuted,
    unmarked: changed.filter(({ marks }) => !marks || !doMarksWork).map(({ file }) => file),
    changesDeclarations: changed.some(({ marks }) => marks?.isComplete === false),
  };
}

export async function executesChange(
  context: ProofContext,
  runs: FrozenRuns,
  { tree, withTests, code, other }: ChangeParts,
  checkout: AlteredCheckout,
  { hasExecuted, unmarked, changesDeclarations }: MarkedRun,
): Promise<RuleResult> {
  const { trees } = context.mirror;
  if (hasExecuted) return MET;
  if (other.length > 0 && (code.length === 0 || runs.isGreen(await runs.afresh(await trees.graft(withTests, other))))) {
    const project = await context.checkouts.project(withTests);
    const [harness] = await project.harnessChanges(await trees.files(withTests), await trees.files(tree));
    return harness
      ? weakTest(`The tests execute no changed code, and the change alters how they are run (${harness}).`)
      : gap(ONLY_DATA);
  }
  if (unmarked.length > 0) {
    const broken = unmarked.map(({ path, after }) => ({ path, content: withSyntaxError(after) }));
    if (!runs.isGreen(await runs.on(checkout, broken))) {
      return gap(
        'The test run loads the changed files, but Redgreen cannot see here which of their functions it calls.',
      );
    }
  }
  return changesDeclarations
    ? gap('The tests run no changed function, and depend on changed declarations, which are compiled and not executed.')
    : weakTest(NOT_EXECUTED);
}
