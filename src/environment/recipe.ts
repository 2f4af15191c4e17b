import { withRecipe } from '../config/recipe.ts';
import type { Requirement } from '../core/task/runtimes.ts';
import type { Settings } from '../core/task/settings.ts';
import type { TreeFiles } from '../lib/files.ts';
import { type EnvironmentPlan, planEnvironment } from './plan.ts';

/** Stands where a message names the file that asks for a version. */
const RECIPE = "the model's recipe";

/** Plans as if the recipe were a part of `agent.yml`, but names the recipe as the source of its own versions. */
export async function planWithRecipe(
  base: TreeFiles,
  written: Settings,
  recipe: string | null,
): Promise<EnvironmentPlan> {
  const plan = await planEnvironment(base, withRecipe(written, recipe));
  const requirements = plan.requirements.map(
    (it): Requirement =>
      it.kind === 'setting' && written.runtimes[it.runtime] === undefined
        ? { ...it, kind: 'recipe', file: RECIPE }
        : it,
  );
  return { ...plan, requirements };
}
