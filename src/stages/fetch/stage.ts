import { takesRecipe } from '../../config/recipe.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Pins } from '../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { missingReviewRules } from '../shared/repository-rules.ts';

/** Fetches the branches, and records (pins) the commits that later stages work against. */
export const fetch = defineStage({ name: 'fetch', run });

async function run(context: StageContext): Promise<Outcome<Pins>> {
  const { host, mirror } = context;
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const preflight = await host.preflight();
  if (preflight.status !== 'passed') return preflight;

  const { base: tip, head, trusted } = heads.output;
  // Check for custom review rules now, before any model call. A retry then pins the commit that adds them.
  const rulesError = await missingReviewRules(context, trusted);
  if (rulesError) return rulesError;
  const base = head ? await mirror.history.mergeBase(tip, head) : tip;
  if (!base) return failed({ type: 'patch', summary: 'The branch shares no history with its base.' });
  await recallRecipe(context);
  const start = head ?? tip;
  return passed({ base, start, startTree: await mirror.trees.of(start), trusted });
}

/** A task starts with the recipe that an earlier one found. `prepare` shows whether it still works. */
async function recallRecipe({ task, state, recipes, saveNotes }: StageContext): Promise<void> {
  if (state.notes.recipe || !takesRecipe(task.settings)) return;
  const text = await recipes.get(task.repositoryId);
  if (text !== null) await saveNotes(() => ({ recipe: { text, isNew: false } }));
}
