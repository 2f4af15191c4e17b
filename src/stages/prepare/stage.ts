import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Facts } from '../../features/learning/facts-types.ts';
import type { StageContext } from '../context.ts';
import { pinsOf } from '../shared/state.ts';

/** Installs the base commit and runs its tests, so that a broken environment is found before a model writes code. */
export async function prepare({ checkouts, state, facts }: StageContext): Promise<Outcome<Facts | null>> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  const nothingPassed = !baseline.tests.some(({ status }) => status === 'passed');
  if (baseline.failureType === 'environment' && nothingPassed) {
    return failed({
      type: 'environment',
      summary: `\`${baseline.command}\` cannot run in the sandbox.`,
      detail: baseline.output,
    });
  }
  return passed(await facts.atBase(baseline));
}
