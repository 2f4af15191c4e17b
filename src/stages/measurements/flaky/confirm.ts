import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import type { Project } from '../../../languages/project.ts';
import { describeCondition, describeTally } from '../../../messages/measurements/flaky.ts';
import { AlteredCheckout } from '../../verify/altered-checkout.ts';
import { canaryFails } from '../../verify/canary.ts';
import { partsOf } from '../../verify/code-changes.ts';
import { FrozenRuns, knownFrom, type RuleResult } from '../../verify/frozen-runs.ts';
import { failingTests, ruleViolation } from '../../verify/problems.ts';
import { type Suite, timedRun } from '../../verify/suite.ts';
import { baseWithFrozenFiles } from '../base.ts';
import type { Judgement } from '../method.ts';
import { CONTROL_FAILURES, leastRuns, runAgainstControl, type Side, type Verdict } from './control.ts';
import { openRepeater, sampleOf, samplerOf, secondsFor } from './repeater.ts';
import type { Sample } from './sampling.ts';
import { reviewTestEdits } from './test-edits.ts';

type Flaky = Measurement<'flaky'>;

export async function confirm(
  context: ProofContext,
  measurement: Flaky,
  suite: Suite | null,
): Promise<Judgement<'flaky'>> {
  const { checkouts, mirror, state } = context;
  const { red } = measurement;
  const trees = { base: await baseWithFrozenFiles(context, measurement), change: changeOf(state).tree };
  const project = await checkouts.project(trees.change);

  // The suite's own comparison excuses a test that failed on the base commit too, or that passed at a second try.
  const inSuite = suite && red.tests.length > 0 ? sampleOf(suite.run, red, { scope: 'suite' }) : null;
  if (inSuite?.failed.length) return stillFlaky(red, inSuite, 'in the whole suite');

  const canary = await plantFailure(context, project, measurement, suite);
  if (canary.status === 'broken') {
    const { reason, detail } = canary;
    return state.kind === 'review'
      ? { status: 'unproven', reason }
      : { status: 'failed', problem: ruleViolation(reason, detail) };
  }

  const open = (side: Side): ReturnType<typeof openRepeater> => openRepeater(context, trees[side], red, red.condition);
  const verdict = await runAgainstControl(red, samplerOf(secondsFor(context, 'proof'), open));
  if (verdict.status === 'failed') {
    const seed = red.condition.isShuffled ? `, with seed ${verdict.seed}` : '';
    return stillFlaky(red, verdict.sample, `in run ${verdict.runs}, ${describeCondition(red.condition)}${seed}`);
  }

  const { edited, refusals, doubts } = await reviewTestEdits(mirror.trees, project, trees.base, trees.change);
  const [obstacle] = [...refusals, ...doubts, ...tooFew(red, verdict)];
  const { runs, control } = verdict;
  if (obstacle) {
    const counts = `With the change ${describeTally({ runs, failures: 0 })}, and on the base commit ${describeTally(control)}.`;
    return { status: 'unproven', reason: `${obstacle} ${counts}` };
  }
  const gaps = canary.status === 'gap' ? [`Whether a planted failure is reported. ${canary.reason}`] : [];
  return { status: 'proven', measurement: { ...measurement, green: { runs, control, editedTests: edited, gaps } } };
}

function stillFlaky({ tests }: Flaky['red'], { passed, output }: Sample, where: string): Judgement<'flaky'> {
  const failure = output ? { type: 'assertion' as const, message: output } : null;
  const failing = tests.length > 0 ? tests.filter(({ id }) => !passed.includes(id)) : [{ name: 'the test command' }];
  const named = failing.map(({ name }) => ({ name, failure }));
  return { status: 'failed', problem: failingTests(`With the change, the flaky test did not pass ${where}`, named) };
}

function tooFew(red: Flaky['red'], { status, control }: Verdict): string[] {
  if (status === 'proven') return [];
  return [
    control.failures < CONTROL_FAILURES
      ? `To rule out luck, the base commit must fail ${CONTROL_FAILURES} times beside the change. It failed too seldom, or \`limits.minutes\` left too little time.`
      : `To rule out luck, the change needs ${leastRuns(red)} runs, which do not fit in \`limits.minutes\`.`,
  ];
}

/** A test that cannot fail at all would pass any number of runs. */
async function plantFailure(
  context: ProofContext,
  project: Project,
  { base, red: { tests, testFiles } }: Flaky,
  suite: Suite | null,
): Promise<RuleResult> {
  const { checkouts, mirror, state } = context;
  const parts = await partsOf(mirror.trees, project, pinsOf(state).base, changeOf(state).tree);
  await using checkout = await checkouts.installed(parts.tree);
  const { run, seconds } = suite ?? (await timedRun(project, checkout, testFiles));
  const frozen = {
    base,
    level: run.level,
    tests: tests.map(({ id, name }) => ({ id, name, message: '' })),
    files: testFiles.map((path) => ({ path, blob: '', hunks: [] })),
    output: '',
  };
  const known = suite ? knownFrom(suite) : { tests: run.tests, seconds, stableTests: run.tests };
  return await canaryFails(
    context,
    new FrozenRuns(context, project, frozen, known),
    parts,
    new AlteredCheckout(context, checkout),
  );
}
