import { defineStage, type ProofContext } from '../../core/runner/stage.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';

/** Installs the base commit and runs its tests, so that a broken environment is found before a model writes code. */
export const prepare = defineStage({ name: 'prepare', run: prepareBase });

export async function prepareBase({ checkouts, state }: ProofContext): Promise<Outcome<null>> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  const nothingPassed = !baseline.tests.some(({ status }) => status === 'passed');
  if (baseline.failureType === 'environment' && nothingPassed) {
    return failed({
      type: 'environment',
      summary: `\`${baseline.command}\` cannot run in the sandbox.`,
      detail: baseline.output,
    });
  }
  return passed(null);
}
