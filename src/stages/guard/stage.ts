import { authorOf, isAboutDocument } from '../../core/pipeline/documents.ts';
import type { ReadBack } from '../../core/task/document.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { DOCUMENT_RULES, readBack } from '../../features/documents/guard-rules.ts';
import type { StageContext } from '../context.ts';
import { changeOf } from '../shared/state.ts';
import { inspect, type Rule } from './inspect.ts';
import { ROUTE_RULES } from './route-rules.ts';
import { SAFETY_RULES } from './safety-rules.ts';
import { TEST_RULES } from './test-rules.ts';

export const ALL_RULES: readonly Rule[] = [...SAFETY_RULES, ...TEST_RULES, ...ROUTE_RULES];

export async function guard(context: StageContext): Promise<Outcome<ReadBack | null>> {
  const { state, mirror } = context;
  const change = changeOf(state);
  const rules = authorOf(state) === 'document' ? DOCUMENT_RULES : ALL_RULES;
  // A review pushes nothing, and comes here only to have its documents opened.
  const [summary, ...others] = state.kind === 'review' ? [] : await inspect(context, change, rules);
  if (summary) return failed({ type: 'patch', summary, detail: others.join('\n') });
  return isAboutDocument(state) ? readBack(mirror.trees, state, change.tree) : passed(null);
}
