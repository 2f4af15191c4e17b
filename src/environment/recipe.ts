import { withRecipe } from '../config/recipe.ts';
import { type Requirement, RUNTIME_TITLES } from '../core/task/runtimes.ts';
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
  const isFromRecipe = ({ kind, runtime }: Requirement): boolean =>
    kind === 'setting' && written.runtimes[runtime] === undefined;
  const replacedPins = plan.requirements
    .filter(isFromRecipe)
    .flatMap(({ runtime, version }) =>
      plan.requirements
        .filter((pin) => pin.runtime === runtime && pin.kind === 'pin' && pin.version !== version)
        .map(
          ({ file }) => `The recipe asks for ${RUNTIME_TITLES[runtime]} ${version}, in place of the pin in ${file}.`,
        ),
    );
  return {
    ...plan,
    requirements: plan.requirements.map((it) => (isFromRecipe(it) ? { ...it, file: RECIPE } : it)),
    warnings: [...plan.warnings, ...replacedPins],
  };
}
