import { takesRecipe } from '../../config/recipe.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Obstacle, UsedRecipe } from '../../core/task/notes.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { isFollowUp } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { hashOf } from '../../languages/trees.ts';
import { paragraphs, visible } from '../../lib/format.ts';
import { FAILURE_DAYS } from '../../store/recipes.ts';
import { findObstacle } from '../shared/obstacle.ts';
import { guidesIn } from './briefing.ts';
import { SetupBudget } from './budget.ts';
import { findRecipe } from './find-recipe.ts';

/** The last resort when the base commit's tests do not run: a model writes the commands, and Redgreen replays them. */
export const setup = defineStage({ name: 'setup', run });

async function run(context: StageContext): Promise<Outcome<UsedRecipe | null>> {
  const { task, state, recipes, saveNotes } = context;
  if (!takesRecipe(task.settings)) return skipped('`agent.yml` gives the commands, or turns this stage off.');
  const outcome = await choose(context);
  // Without a recipe, `prepare` reports what is wrong with the detected commands.
  if (outcome.status === 'skipped') await saveNotes(() => ({ recipe: null }));
  if (outcome.status !== 'passed') return outcome;

  // A pull request's merge base may be old, or on any branch. Other tasks start from the target branch's tip.
  const { base, trusted } = pinsOf(state);
  if (base === trusted || !isFollowUp(state.kind)) await recipes.set(task.repositoryId, outcome.output);
  return passed(outcome.output === null ? null : { text: outcome.output, isNew: true });
}

async function choose(context: StageContext): Promise<Outcome<string | null>> {
  const { task, state, model, recipes, signal } = context;
  const { recipe, setupRequest } = state.notes;
  if (!setupRequest) throw new Error('The setup stage ran without a request.');
  const seen = setupRequest.obstacle;
  // If it was a recipe that failed, the repository may have changed so that it needs none.
  const obstacle = recipe ? await findObstacle(context.checkoutsWith(null, signal), pinsOf(state).base) : seen;
  if (!obstacle) return passed(null);
  if (model.mode === 'guided') return skipped('Guided mode does not explore the repository.');

  const key = await keyOfTry(context, obstacle);
  const earlier = await recipes.failure(task.repositoryId, key);
  if (earlier !== null)
    return skipped(`It failed in the last ${FAILURE_DAYS} days, and no build file has changed since. ${earlier}`);

  const outdated = recipe ? paragraphs(recipe.text, seen.summary, seen.detail) : null;
  const outcome = await findRecipe(context, new SetupBudget(task.settings.limits, signal), obstacle, outdated);
  if (outcome.status === 'skipped') await recipes.addFailure(task.repositoryId, key, visible(outcome.reason));
  return outcome;
}

/** Changes with whatever could let another try succeed: the failure, the build files, the settings or the model. */
async function keyOfTry(context: StageContext, { summary }: Obstacle): Promise<string> {
  const { task, state, mirror, model, signal } = context;
  const { base } = pinsOf(state);
  const [files, project] = [await mirror.trees.files(base), await context.checkoutsWith(null, signal).project(base)];
  const guides = guidesIn(files, project).map(({ blob }) => blob);
  const { image, runtimes, env, services, build, limits } = task.settings;
  return hashOf(summary, guides, [image, runtimes, env, services, build, limits], model.name);
}
