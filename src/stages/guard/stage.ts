import { failed, type Outcome, passed } from '../../domain/outcome.ts';
import type { StageContext } from '../context.ts';
import { changeOf } from '../shared/state.ts';
import { inspect, type Rule } from './inspect.ts';
import { ROUTE_RULES } from './route-rules.ts';
import { SAFETY_RULES } from './safety-rules.ts';
import { TEST_RULES } from './test-rules.ts';

export const ALL_RULES: readonly Rule[] = [...SAFETY_RULES, ...TEST_RULES, ...ROUTE_RULES];

export async function guard(context: StageContext): Promise<Outcome<null>> {
  const [summary, ...others] = await inspect(context, changeOf(context.state), ALL_RULES);
  return summary ? failed({ type: 'patch', summary, detail: others.join('\n') }) : passed(null);
}
