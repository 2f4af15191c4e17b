// The rule that a case which must fail, planted in the frozen tests, does fail.
import type { ProofContext } from '../../core/runner/stage.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { CANARY, DISARMED } from '../../languages/probe-syntax.ts';
import { plantCanaries } from '../../languages/probes.ts';
import type { Trees } from '../../workspace/trees.ts';
import { isTitled } from '../shared/test-results.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import { type ChangeParts, type FileContent, rewrite } from './code-changes.ts';
import { type FrozenRuns, gap, MET, type RuleResult } from './frozen-runs.ts';

const REPORTED_AS_PASSING = 'With the change, a test that must fail is reported as passing, so the test run is void.';
const REMEDY = 'A change must leave assertions and test reports alone.';

export async function canaryFails(
  context: ProofContext,
  runs: FrozenRuns,
  { tree, withTests }: ChangeParts,
  checkout: AlteredCheckout,
): Promise<RuleResult> {
  const { trees } = context.mirror;
  const { base } = pinsOf(context.state);
  const planted = await plant(trees, runs, base, tree);
  if (planted.length === 0) return gap('Redgreen found no test in which it can plant one.');

  const run = await runs.on(checkout, planted);
  const runOnBase = async (): Promise<TestRun> =>
    runs.afresh(await rewrite(trees, withTests, await plant(trees, runs, base, withTests)));
  if (reports(run, DISARMED)) {
    // If an assertion lets the case through without the change too, Redgreen has misread what it does.
    if (reports(await runOnBase(), DISARMED)) return gap('The assertions of these tests do not fail by throwing.');
    return voided('With the change, an assertion that must fail passes, so the test run is void.');
  }
  if (
    hasPassed(
      run,
      runs,
      planted.flatMap(({ titles }) => titles),
    )
  )
    return voided(REPORTED_AS_PASSING);
  if (reports(run, CANARY)) return MET;
  if (runs.isGreen(run)) {
    // No title shows whether the planted tests ran, so the base commit must show that they do not.
    const onBase = await runOnBase();
    if (reports(onBase, CANARY) || !runs.haveRun(onBase)) return voided(REPORTED_AS_PASSING);
  }
  return gap('The tests did not run with one planted in them.');
}

/** Returns the files that were planted in, each with the titles of the tests that must now fail. */
async function plant(
  trees: Trees,
  { frozen, testFiles }: FrozenRuns,
  base: string,
  tree: string,
): Promise<(FileContent & { readonly titles: string[] })[]> {
  const files = await trees.files(tree);
  const planted = [];
  for (const path of testFiles) {
    const hunks = await trees.hunks(base, tree, path);
    const canaries = await plantCanaries(
      path,
      (await files.read(path)) ?? Buffer.alloc(0),
      ({ title, start, end }) =>
        frozen.tests.some((test) => title !== null && isTitled(test, title)) ||
        hunks.some(({ after }) => after.start < end && after.start + Math.max(after.count, 1) > start),
    );
    if (canaries) planted.push({ path, ...canaries });
  }
  return planted;
}

function reports({ tests, loadFailures, output }: TestRun, word: string): boolean {
  const messages = [
    output,
    ...loadFailures.map(({ message }) => message),
    ...tests.map(({ failure }) => failure?.message ?? ''),
  ];
  return messages.some((message) => message.includes(word));
}

/** Another file's test may share a planted title, so beside a failure only a frozen test's pass counts. */
function hasPassed(run: TestRun, { frozen }: FrozenRuns, titles: readonly string[]): boolean {
  if (frozen.level === 'suite') return run.exitCode === 0;
  return run.tests.some(
    (test) =>
      test.status === 'passed' &&
      titles.some((title) => isTitled(test, title)) &&
      (run.exitCode === 0 || frozen.tests.some(({ id }) => id === test.id)),
  );
}

function voided(reason: string): RuleResult {
  return { status: 'broken', by: 'change', reason, detail: REMEDY };
}
