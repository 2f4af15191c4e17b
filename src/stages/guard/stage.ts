import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { changeOf } from '../../core/task/state.ts';
import { measurementKept } from '../measurements/stages.ts';
import { findViolations, ROUTE_RULES, type Rule, SAFETY_RULES, TEST_RULES } from './rules.ts';

export const ALL_RULES: readonly Rule[] = [...SAFETY_RULES, ...TEST_RULES, measurementKept, ...ROUTE_RULES];

export const guard = defineStage({ name: 'guard', run: (context) => enforce(context, ALL_RULES) });

export async function enforce(context: StageContext, rules: readonly Rule[]): Promise<Outcome<null>> {
  const [summary, ...others] = await findViolations(context, changeOf(context.state), rules);
  return summary ? failed({ type: 'patch', summary, detail: others.join('\n') }) : passed(null);
}
