import type { State } from '../core/task/state.ts';
import { paragraphs } from '../lib/format.ts';
import { fenced } from './safe-markdown.ts';

/** Above the size of any recipe, since a part of a command could do something else. */
export const MAX_RECIPE_BYTES = 20_000;

/** The line of the evidence that says who chose the commands. */
export function describeRecipe({ notes: { recipe } }: State): string | null {
  if (!recipe) return null;
  return 'A model wrote the commands that install and test this repository. Redgreen replayed them from nothing, and saw the results follow the test files and the code.';
}

/** Only the task that made a recipe offers it. */
export function offerRecipe({ notes: { recipe } }: State): string | null {
  if (!recipe?.isNew) return null;
  return paragraphs(
    'The detected commands did not run the tests, so a model wrote these. To make them yours, read them and paste them into `.github/agent.yml`:',
    fenced(recipe.text, MAX_RECIPE_BYTES, 'yaml'),
  );
}
