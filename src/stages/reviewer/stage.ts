import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Review } from '../../core/task/evidence.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { runGate } from '../shared/gate.ts';
import { missingReviewRules } from '../shared/repository-rules.ts';

export const reviewer = defineStage({ name: 'reviewer', run });

async function run(context: StageContext): Promise<Outcome<Review>> {
  const mode = context.state.policy.reviewMode;
  const rulesError = await missingReviewRules(context, pinsOf(context.state).trusted);
  if (rulesError) return rulesError;
  const promptFiles =
    mode === 'custom' ? ['modes/custom'] : mode === 'standard' ? ['prompt'] : ['prompt', `modes/${mode}`];
  const prompts = promptFiles.map((page) => new URL(`${page}.md`, import.meta.url));
  return runGate(context, prompts, []);
}
