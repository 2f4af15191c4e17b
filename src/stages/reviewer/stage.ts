import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Review } from '../../core/task/evidence.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { runGate } from '../shared/gate.ts';
import { missingReviewRules } from '../shared/repository-rules.ts';

export const reviewer = defineStage({ name: 'reviewer', run });

async function run(context: StageContext): Promise<Outcome<Review>> {
  const mode = context.state.policy.reviewMode;
  const missing = await missingReviewRules(context, pinsOf(context.state).trusted);
  if (missing) return missing;
  const pages = mode === 'custom' ? ['modes/custom'] : mode === 'standard' ? ['prompt'] : ['prompt', `modes/${mode}`];
  const prompts = pages.map((page) => new URL(`${page}.md`, import.meta.url));
  return runGate(context, prompts, []);
}
