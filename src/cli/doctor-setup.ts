import { randomUUID } from 'node:crypto';
import type { Models, Usage } from '../agent/model/types.ts';
import { takesRecipe } from '../config/recipe.ts';
import { initialState, policyFor } from '../core/pipeline/transitions.ts';
import type { Obstacle } from '../core/task/notes.ts';
import { spendOf } from '../doctor/model.ts';
import { type CheckTarget, examineRepository } from '../doctor/repository.ts';
import { baselinesInMemory } from '../hosts/terminal/verify.ts';
import { count, paragraphs } from '../lib/format.ts';
import { UsageError } from '../lib/usage-error.ts';
import { dollars } from '../messages/cost.ts';
import { SetupBudget } from '../stages/setup/budget.ts';
import { findRecipe, type SetupContext } from '../stages/setup/find-recipe.ts';
import type { OpenStore } from '../store/open.ts';
import { type Diagnosis, isReady, type Readiness } from '../store/readiness.ts';
import type { Recipes } from '../store/recipes.ts';
import { CheckoutFactory } from '../workspace/checkout-factory.ts';

export interface SetupReport {
  /** `reused` means that the kept recipe still works, and `skipped` that no model could be asked. */
  readonly status: 'not-needed' | 'reused' | 'found' | 'not-found' | 'skipped';
  readonly recipe: string | null;
  /** Whether the database holds the recipe. */
  readonly isKept: boolean;
  readonly usages: readonly Usage[];
}

export interface SetupExamination extends Readiness {
  readonly setup?: SetupReport;
}

export interface SetupDeps {
  /** The id under which local tasks look for the recipe. */
  readonly repositoryId: string;
  readonly models: Models | null;
  openStore(): Promise<OpenStore>;
}

const NO_RECIPE = { recipe: null, isKept: false, usages: [] };

/** Examines the repository with no model, and says when `--setup` could help. */
export async function examineWithoutSetup(target: CheckTarget): Promise<Readiness> {
  const found = await examineRepository(target);
  if (hasResults(found) || !takesRecipe(target.settings)) return found;
  const cure = "Run `redgreen doctor --setup` to let a model look for some, at the model's price.";
  return noted(found, 'warning', 'The detected commands give no usable result for each test.', cure);
}

/** Does what a task does: it tries the kept recipe, then detection, and then the `setup` stage. */
export async function examineWithSetup(target: CheckTarget, deps: SetupDeps): Promise<SetupExamination> {
  const { repositoryId, models } = deps;
  const isAllowed = takesRecipe(target.settings);
  const kept = isAllowed ? await inStore(deps, (recipes) => recipes.get(repositoryId)) : null;
  let outdated: string | null = null;
  if (typeof kept === 'string') {
    const replayed = await examineRepository({ ...target, recipe: kept });
    if (isReady(replayed) && replayed.trial?.tests?.passed)
      return { ...replayed, setup: { status: 'reused', recipe: kept, isKept: true, usages: [] } };
    const { summary, detail } = obstacleIn(replayed);
    outdated = paragraphs(kept, summary, detail);
  }

  const found = await examineRepository(target);
  if (hasResults(found)) {
    if (outdated) await inStore(deps, (recipes) => recipes.set(repositoryId, null));
    return { ...found, setup: { ...NO_RECIPE, status: 'not-needed' } };
  }
  if (isAllowed && models) return askForRecipe(target, { ...deps, models }, found, outdated);
  const reason = isAllowed
    ? 'none is configured'
    : '`agent.yml` sets `setup`, `test` or `projects`, or turns `stages.setup` off';
  const skipped = noted(found, 'warning', `No model was asked, since ${reason}.`);
  return { ...skipped, setup: { ...NO_RECIPE, status: 'skipped' } };
}

async function askForRecipe(
  target: CheckTarget,
  deps: SetupDeps & { readonly models: Models },
  found: Readiness,
  outdated: string | null,
): Promise<SetupExamination> {
  const { settings, sandboxes, signal } = target;
  console.error('Asking the model for commands that run the tests…');
  const scratchId = `doctor-${randomUUID()}`;
  await using _snapshots = { [Symbol.asyncDispose]: () => sandboxes.forget(scratchId) };
  // No work follows, so the search may take all of a task's minutes.
  const budget = new SetupBudget(settings.limits, signal, settings.limits.minutes);
  const context = await contextFor(target, scratchId, deps.models);
  const outcome = await findRecipe(context, budget, obstacleIn(found), outdated);
  const { usages } = budget;
  const { calls, tokens, usd } = spendOf(usages);
  const spent = `The search took ${count(calls, 'model call')}, ${count(tokens, 'token')}, ${dollars(usd)}.`;
  if (outcome.status !== 'passed') {
    const failed = noted(found, 'warning', `${'reason' in outcome ? outcome.reason : ''} ${spent}`);
    return { ...failed, setup: { ...NO_RECIPE, status: 'not-found', usages } };
  }

  const recipe = outcome.output;
  const refusal = await inStore(deps, (recipes) => recipes.set(deps.repositoryId, recipe));
  console.error('Installing and testing the repository with those commands…');
  const replayed = await examineRepository({ ...target, recipe });
  if (recipe === null) {
    const retried = noted(replayed, 'ok', `The detected commands worked on a second try. ${spent}`);
    return { ...retried, setup: { ...NO_RECIPE, status: 'not-needed', usages } };
  }
  const reported = refusal
    ? noted(replayed, 'warning', `${spent} The recipe was not kept.`, refusal.message)
    : noted(replayed, 'ok', `${spent} The recipe is kept for \`redgreen fix\` in this clone.`);
  return { ...reported, setup: { status: 'found', recipe, isKept: !refusal, usages } };
}

/** The database is held for one query, and another process may have it. That is returned, and stops no check. */
async function inStore<T>(deps: SetupDeps, query: (recipes: Recipes) => Promise<T>): Promise<T | UsageError> {
  try {
    await using opened = await deps.openStore();
    return await query(opened.store.recipes);
  } catch (error) {
    if (error instanceof UsageError) return error;
    throw error;
  }
}

function hasResults(readiness: Readiness): boolean {
  const { passed = 0, failed = 0 } = readiness.trial?.tests ?? {};
  return isReady(readiness) && passed > failed;
}

function noted(readiness: Readiness, status: Diagnosis['status'], finding: string, cure?: string): Readiness {
  return { ...readiness, diagnoses: [...readiness.diagnoses, { subject: 'Set-up', status, finding, cure }] };
}

async function contextFor(target: CheckTarget, repositoryId: string, models: Models): Promise<SetupContext> {
  const { mirror, commit, settings, sandboxes, signal } = target;
  const policy = policyFor(settings, { planFirst: false, hasFallback: false, hasEscalation: false });
  const pins = { base: commit, start: commit, startTree: await mirror.trees.of(commit), trusted: commit };
  const state = { ...initialState({ policy, kind: 'fix', guidance: [] }), pins };
  const deps = { task: { repositoryId, settings, state }, mirror, sandboxes, baselines: baselinesInMemory() };
  return {
    stage: 'setup',
    state,
    mirror,
    signal,
    model: models.pick({ taskId: repositoryId, stage: 'setup', tier: 'primary', name: settings.models.setup }),
    onStep: ({ tool }) => console.error(tool === 'submit' ? 'Checked what it submitted.' : 'Ran a command for it.'),
    checkoutsWith: (recipe, signal) => new CheckoutFactory({ ...deps, recipe, signal }),
  };
}

function obstacleIn(readiness: Readiness): Obstacle {
  const { diagnoses, trial } = readiness;
  const faults = diagnoses.filter(({ status }) => status !== 'ok');
  return {
    summary: faults.map(({ subject, finding }) => `${subject}: ${finding}`).join('\n'),
    detail: paragraphs(...faults.map(({ detail }) => detail)),
    isInstalled: typeof trial?.installSeconds === 'number',
    passes: (isReady(readiness) && trial?.tests?.passed) || 0,
  };
}
