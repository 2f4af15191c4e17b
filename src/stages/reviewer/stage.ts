import type { Review } from '../../domain/evidence.ts';
import type { Outcome } from '../../domain/outcome.ts';
import type { StageContext } from '../context.ts';
import { runGate } from '../shared/gate.ts';
import { readStageRules } from '../shared/rules.ts';
import { pinsOf } from '../shared/state.ts';

export async function reviewer(context: StageContext): Promise<Outcome<Review>> {
  const { state, mirror } = context;
  const mode = state.policy.reviewMode;
  if (mode === 'custom' && !(await readStageRules(await mirror.trees.files(pinsOf(state).trusted), 'reviewer'))) {
    const reason = '`review_mode` is `custom`, but the default branch has no `.github/agent/reviewer.md`.';
    return { status: 'errored', reason, retry: 'never' };
  }
  const pages = mode === 'custom' ? ['modes/custom'] : mode === 'standard' ? ['prompt'] : ['prompt', `modes/${mode}`];
  return runGate(
    context,
    pages.map((page) => new URL(`${page}.md`, import.meta.url)),
    [],
  );
}
