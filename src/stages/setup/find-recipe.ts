import { z } from 'zod';
import { readRecipe } from '../../config/recipe.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { Obstacle } from '../../core/task/notes.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { runtimeNameSchema } from '../../core/task/runtimes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { count, paragraphs } from '../../lib/format.ts';
import { type CheckoutFactory, InstallError } from '../../workspace/checkout-factory.ts';
import { type AskContext, askModel } from '../shared/ask.ts';
import { describeRun, findObstacle, total } from '../shared/obstacle.ts';
import { briefing } from './briefing.ts';
import type { SetupBudget } from './budget.ts';
import { type Replay, replay } from './replay.ts';
import { type Place, Workbench } from './workbench.ts';

const PROMPT = new URL('prompt.md', import.meta.url);
const MAX_TURNS = 30;
const MAX_REPLAYS = 8;
/** With more failures than this for each pass, the model is asked once whether it can do better. */
const TOLERATED_FAILURES = 0.1;

const resultSchema = z.object({
  recipe: z.string().max(8000).optional().describe('The YAML. Leave it out to give up'),
  summary: z.string().max(400).default('').describe('Only when you give up: what is missing, for the maintainers'),
});

/** `redgreen doctor` can provide this too, since it takes no host and no database. */
export type SetupContext = AskContext & Pick<StageContext, 'checkoutsWith'>;

/**
 * Lets a model look for a recipe. The outcome is `skipped` if it finds none, and `errored` only if the model could not
 * be asked. A recipe of null means that detection worked after all. No feature joins this conversation, since a feature
 * could bring in text from elsewhere.
 */
export async function findRecipe(
  context: SetupContext,
  budget: SetupBudget,
  obstacle: Obstacle,
  outdated: string | null = null,
): Promise<Outcome<string | null>> {
  const { base } = pinsOf(context.state);
  const detected = context.checkoutsWith(null, budget.signal);
  const [plan, project] = [await detected.plan(), await detected.project(base)];
  const runtimes = await detected.runtimes().catch(orNone);
  const files = await context.mirror.trees.files(base);
  const tree = await context.mirror.trees.of(base);
  await using workbench = new Workbench(async () => ({ project, checkout: await openAsFar(detected, tree, obstacle) }));
  const trials = new Trials(context, budget, workbench, { tree, passes: obstacle.passes });

  const outcome = await askModel(
    { ...context, model: budget.wrap(context.model), signal: budget.signal },
    {
      prompts: [PROMPT],
      variables: {
        runtimes: runtimeNameSchema.options.join(', '),
        budget: `${MAX_TURNS} turns, ${MAX_REPLAYS} replays and ${count(Math.ceil(budget.minutes), 'minute')}`,
      },
      sections: await briefing({ files, plan, project, runtimes, obstacle, outdated }),
      tools: [workbench.tool(Math.ceil(plan.settings.limits.command_seconds * 1000))],
      result: resultSchema,
      review: async ({ recipe }) => (recipe?.trim() ? trials.review(recipe) : null),
      maxTurns: MAX_TURNS,
    },
  ).catch((error: unknown) => {
    if (context.signal.aborted || !budget.signal.aborted) throw error;
    return skipped(`The model found no way to run the tests within ${budget.describe()}.`);
  });

  const accepted = await trials.accepted();
  if (accepted) return passed(accepted.recipe);
  if (outcome.status === 'errored') return budget.isModelFailing ? outcome : skipped(outcome.reason);
  if (outcome.status !== 'passed') return outcome;
  return skipped(`The model found no way to run the tests. ${outcome.output.summary}`.trim());
}

function orNone(error: unknown): never[] {
  if (error instanceof InstallError) return [];
  throw error;
}

/** An install that is known to fail is not repeated, and neither is the search for a runtime that does not exist. */
function openAsFar(checkouts: CheckoutFactory, tree: string, { isInstalled }: Obstacle): Promise<Place['checkout']> {
  return (isInstalled ? checkouts.installed(tree) : checkouts.uninstalled(tree)).catch((error: unknown) => {
    if (error instanceof InstallError) return checkouts.bare(tree);
    throw error;
  });
}

interface Base {
  readonly tree: string;
  /** How many of its tests pass without a recipe. */
  readonly passes: number;
}

interface Working {
  readonly recipe: string | null;
  readonly passes: number;
}

/** The recipes that one conversation submitted. */
class Trials {
  readonly #context: SetupContext;
  readonly #budget: SetupBudget;
  readonly #workbench: Workbench;
  readonly #base: Base;
  #replays = 0;
  /** The recipes that passed their replay, the one with the most passing tests first. */
  #working: Working[] = [];
  #confirmed: Working | null = null;

  constructor(context: SetupContext, budget: SetupBudget, workbench: Workbench, base: Base) {
    this.#context = context;
    this.#budget = budget;
    this.#workbench = workbench;
    this.#base = base;
  }

  /** Returns an objection, or null to end the conversation. */
  async review(text: string): Promise<string | null> {
    const read = readRecipe(text);
    if (!read.ok) return read.errors.map(({ key, message }) => `${key || 'recipe'}: ${message}`).join('\n');
    const recipe = read.value;
    const repeated = this.#working.find((working) => working.recipe === recipe);
    const objection = await (repeated ? this.#confirm(repeated, this.#budget.signal) : this.#try(recipe));
    if (objection === null || this.#replays >= MAX_REPLAYS) return null;
    const left = `${count(MAX_REPLAYS - this.#replays, 'replay')} and ${count(this.#budget.minutesLeft(), 'minute')}`;
    return paragraphs(objection, `[${left} left]`);
  }

  /** A recipe under which many tests fail is still better than none. */
  async accepted(): Promise<Working | null> {
    const [best] = this.#working;
    if (!this.#confirmed && best) await this.#confirm(best, this.#context.signal);
    return this.#confirmed;
  }

  async #try(recipe: string | null): Promise<string | null> {
    this.#replays += 1;
    const replayed = await this.#replay(this.#context.checkoutsWith(recipe, this.#budget.signal));
    if (!replayed.ok) return replayed.objection;
    const working = { recipe, passes: total(replayed.run, 'passed') };
    if (working.passes <= this.#base.passes)
      return paragraphs('No more tests pass than without a recipe.', describeRun(replayed.run));
    this.#working = [...this.#working, working].sort((a, b) => b.passes - a.passes);
    const isGood =
      replayed.run.loadFailures.length === 0 && total(replayed.run, 'failed') <= working.passes * TOLERATED_FAILURES;
    if (isGood) return this.#confirm(working, this.#budget.signal);
    const advice =
      'It works, but many tests fail. Fix that if a recipe can. Otherwise submit the same one to accept it.';
    return paragraphs(advice, describeRun(replayed.run));
  }

  async #replay(checkouts: CheckoutFactory): Promise<Replay> {
    try {
      const project = await checkouts.project(this.#base.tree);
      const { checkout, step } = await checkouts.installAfresh();
      await this.#workbench.moveTo({ project, checkout });
      return await replay({ project, checkout }, step, this.#context.mirror.trees);
    } catch (error) {
      if (!(error instanceof InstallError)) throw error;
      return { ok: false, objection: paragraphs(error.failure.summary, error.failure.detail) };
    }
  }

  /** A task tests a copy of the installed sandbox, so that is tried too. The task then finds both steps cached. */
  async #confirm(working: Working, signal: AbortSignal): Promise<string | null> {
    const { checkoutsWith, state } = this.#context;
    const obstacle = await findObstacle(checkoutsWith(working.recipe, signal), pinsOf(state).base);
    if (!obstacle) {
      this.#confirmed = working;
      return null;
    }
    this.#working = this.#working.filter((other) => other !== working);
    const problem = 'It worked once, and then failed in a copy of the installed sandbox, whose path may differ.';
    return paragraphs(problem, obstacle.summary, obstacle.detail);
  }
}
