import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import { exitCodeRun } from '../../../languages/test-run.ts';
import { failedRun, listNames, ruleViolation, type TestProblem } from '../../verify/problems.ts';
import type { Suite } from '../../verify/suite.ts';
import { baseWithFrozenFiles } from '../base.ts';
import type { Judgement, Method } from '../method.ts';
import { weakenings } from './frozen.ts';
import { findFailingCheck } from './reproduce.ts';
import { runCheck } from './run.ts';

const GREEN_RUNS = 2;

/** A failing lint, type check or build is proven by the same command passing, with nothing that defines it changed. */
export const check: Method<'check'> = {
  reproduce: findFailingCheck,
  violations: async ({ state, trees, startTree, tree }, measurement) => {
    const found = await weakenings(trees, measurement, state.resetTree ?? startTree, tree);
    return found.map((sentence) => `${sentence} Undo that, and correct the code.`);
  },
  confirm,
};

async function confirm(
  context: ProofContext,
  measurement: Measurement<'check'>,
  suite: Suite | null,
): Promise<Judgement<'check'>> {
  const { command } = measurement;
  const problem = await stillFails(context, command);
  if (problem) return { status: 'failed', problem };

  const baseTree = await baseWithFrozenFiles(context, measurement);
  const [weakening] = await weakenings(context.mirror.trees, measurement, baseTree, changeOf(context.state).tree);
  const doubt = weakening ?? (suite && (await passesByEditedTests(context, suite)));
  if (doubt) return { status: 'unproven', reason: doubt };

  const { exitCode, output } = await runCheck(context, baseTree, command);
  if (exitCode === 0 || exitCode === null) {
    const reason = `\`${command}\` did not fail when the base commit was run again.`;
    return { status: 'unproven', reason, isTestAtFault: true };
  }
  const { base } = pinsOf(context.state);
  return {
    status: 'proven',
    measurement: { ...measurement, base, red: { exitCode, output }, green: { runs: GREEN_RUNS } },
  };
}

async function stillFails(context: ProofContext, command: string): Promise<TestProblem | null> {
  for (let run = 0; run < GREEN_RUNS; run++) {
    const { corrected, ...execution } = await runCheck(context, changeOf(context.state).tree, command);
    if (execution.exitCode !== 0) {
      const problem = failedRun(`\`${command}\` still fails.`, exitCodeRun(command, execution));
      // No test failed, so there is nothing for a debugger to record.
      return { ...problem, type: 'patch' };
    }
    if (corrected.length > 0) {
      const summary = `\`${command}\` passes only after it has rewritten code. Run it, and keep what it writes.`;
      return ruleViolation(summary, corrected.join('\n'));
    }
  }
  return null;
}

/** The command may run tests, and a failing test that was edited, skipped or removed shows nothing about the code. */
async function passesByEditedTests({ state, mirror, checkouts }: ProofContext, suite: Suite): Promise<string | null> {
  const { baseline, run } = suite;
  if (baseline.exitCode === 0) return null;
  const { tree } = changeOf(state);
  const project = await checkouts.project(tree);
  const changes = await mirror.trees.changes(pinsOf(state).base, tree);
  const edited = changes.filter(({ path, before }) => before && project.isTest(path)).map(({ path }) => path);
  if (baseline.level === 'suite') {
    return edited.length > 0 ? `The tests fail on the base commit, and were edited: ${edited.join(', ')}.` : null;
  }
  const statusNow = new Map(run.tests.map(({ id, status }) => [id, status]));
  const altered = baseline.tests.filter(({ id, status }) => {
    const now = statusNow.get(id);
    return status === 'failed' && now !== 'failed' && (now !== 'passed' || edited.length > 0);
  });
  return altered.length > 0
    ? `Tests that fail on the base commit were skipped or removed, or pass with edited test files: ${listNames(altered)}.`
    : null;
}
