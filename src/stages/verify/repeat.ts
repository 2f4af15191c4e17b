// The rule that red and green both repeat. Each run also carries the other side's source text in a comment, so that a
// test which reads the source gives the wrong result.
import type { ProofContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { withComment } from '../../languages/probes.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import { type ChangeParts, type CodeFile, rewrite } from './code-changes.ts';
import { type FrozenRuns, gap, MET, type RuleResult, weakTest } from './frozen-runs.ts';
import { failingTests } from './problems.ts';

/** Runs the base commit again. Returns the frozen tests that are still red there, or why none is. */
export async function redAgain(
  { mirror }: ProofContext,
  runs: FrozenRuns,
  { withTests, code }: ChangeParts,
): Promise<{ frozen: FrozenTests } | { reason: string }> {
  const { frozen } = runs;
  const quoted = code
    .filter(({ isNew }) => !isNew)
    .map(({ path, before, after }) => ({ path, content: withComment(path, before, after) }));
  const quotingTree = await rewrite(mirror.trees, withTests, quoted);
  const quoting = await runs.afresh(quotingTree);
  const redIn = (run: TestRun): boolean[] =>
    runs.statuses(run).map((status) => status === 'failed' || (status === 'missing' && failedToLoad(frozen, run)));
  // An exit code does not show whether it was the comment that failed the run, as a linter's would.
  const isConclusive = quotingTree === withTests || (frozen.level === 'test' && redIn(quoting).every(Boolean));
  const redAsItIs = redIn(isConclusive ? quoting : await runs.afresh(withTests));
  const isRed = runs.statuses(quoting).map((status, i) => status !== 'passed' && redAsItIs[i]);
  if (isRed.includes(true)) return { frozen: { ...frozen, tests: frozen.tests.filter((_, i) => isRed[i]) } };
  return {
    reason: redAsItIs.includes(true)
      ? "The tests pass on the base commit once the change's text is added as a comment, so they read the source or fail by chance."
      : 'The tests do not fail when the base commit is run again, so time, chance or a leftover file made them red.',
  };
}

/** Whether the tests were red because their file did not load, and it still does not. */
function failedToLoad(frozen: FrozenTests, run: TestRun): boolean {
  return frozen.output !== '' && run.loadFailures.length > 0;
}

/** The change's content of a file, with the old text as a comment. */
export function quotingOld({ path, before, isNew }: CodeFile, content: Buffer): Buffer {
  return (isNew ? null : withComment(path, content, before)) ?? content;
}

/** Judges the second run on the change. It had comments and marks, so a failure is tried again without them. */
export async function greenAgain(
  runs: FrozenRuns,
  { tree, code }: ChangeParts,
  checkout: AlteredCheckout,
  altered: TestRun,
): Promise<RuleResult> {
  if (runs.isGreen(altered)) return MET;
  const plain = await runs.afresh(tree);
  if (!runs.isGreen(plain)) {
    const failing = [
      ...plain.loadFailures.map((failure) => ({ name: failure.file ?? 'a test file', failure })),
      ...plain.tests.filter(({ failure }) => failure),
    ];
    const reason = 'The new tests passed once, and fail when they are run again by themselves on a fresh checkout.';
    return {
      status: 'broken',
      by: 'change',
      reason,
      detail: failing.length > 0 ? failingTests('', failing).detail : plain.output,
    };
  }
  const passesWith = async (comment: (old: Buffer) => Buffer): Promise<boolean> => {
    const quoted = code.map((file) => ({
      path: file.path,
      content: quotingOld({ ...file, before: comment(file.before) }, file.after),
    }));
    return runs.isGreen(await runs.on(checkout, quoted));
  };
  const hasResults = runs.frozen.level === 'test';
  if ((hasResults && !runs.haveRun(altered)) || (await passesWith((old) => old))) return MET;
  // A linter in a custom command refuses any such comment, but only a test that reads the source minds what it says.
  const isLinter = !hasResults && !(await passesWith((old) => Buffer.from(String(old).replaceAll(/[a-z]/gi, 'x'))));
  return isLinter
    ? gap('They do, but the test command refuses an added comment, so a test that reads the source could go unnoticed.')
    : weakTest(
        'The tests fail on the change once a comment is added to it, so they read the source or pass by chance.',
      );
}
