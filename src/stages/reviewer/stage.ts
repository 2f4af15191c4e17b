import type { Review } from '../../core/task/evidence.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import type { StageContext } from '../context.ts';
import { runGate } from '../shared/gate.ts';
import { lackOfReviewRules } from '../shared/rules.ts';
import { pinsOf } from '../shared/state.ts';

export async function reviewer(context: StageContext): Promise<Outcome<Review>> {
  const mode = context.state.policy.reviewMode;
  const lack = await lackOfReviewRules(context, pinsOf(context.state).trusted);
  if (lack) return lack;
  const pages = mode === 'custom' ? ['modes/custom'] : mode === 'standard' ? ['prompt'] : ['prompt', `modes/${mode}`];
  return runGate(
    context,
    pages.map((page) => new URL(`${page}.md`, import.meta.url)),
    [],
  );
}
