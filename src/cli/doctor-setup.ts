import { randomUUID } from 'node:crypto';
import type { Models, Usage } from '../agent/model/types.ts';
import { takesRecipe, withRecipe } from '../config/recipe.ts';
import { initialState, policyFor } from '../core/pipeline/transitions.ts';
import type { Obstacle } from '../core/task/notes.ts';
import { spendOf } from '../doctor/model.ts';
import { type CheckTarget, examineRepository } from '../doctor/repository.ts';
import { baselinesInMemory } from '../hosts/terminal/verify.ts';
import { count, paragraphs } from '../lib/format.ts';
import { dollars } from '../messages/cost.ts';
import { SetupBudget } from '../stages/setup/budget.ts';
import { findRecipe, type SetupContext } from '../stages/setup/find-recipe.ts';
import { type Diagnosis, isReady, type Readiness } from '../store/readiness.ts';
import { CheckoutFactory } from '../workspace/checkout-factory.ts';

export interface SetupExamination extends Readiness {
  readonly usages: readonly Usage[];
}

/** Runs the `setup` stage, unless the repository already gives per-test results, and then examines it with the recipe. */
export async function examineWithSetup(
  target: CheckTarget,
  found: Readiness,
  models: Models,
): Promise<SetupExamination> {
  const { settings, sandboxes, signal } = target;
  if (isReady(found) && found.trial?.tests?.passed) return { ...found, usages: [] };
  const warn = (finding: string, usages: readonly Usage[]): SetupExamination => ({
    ...found,
    diagnoses: [...found.diagnoses, { subject: 'Set-up', status: 'warning', finding }],
    usages,
  });
  if (!takesRecipe(settings))
    return warn(
      'No model was asked, since `agent.yml` sets `setup`, `test` or `projects`, or turns `stages.setup` off.',
      [],
    );

  console.error('Asking the model for commands that run the tests…');
  const repositoryId = `doctor-${randomUUID()}`;
  await using _snapshots = { [Symbol.asyncDispose]: () => sandboxes.forget(repositoryId) };
  const budget = new SetupBudget(settings.limits, signal);
  const outcome = await findRecipe(await contextFor(target, repositoryId, models), budget, obstacleIn(found));
  const { calls, tokens, usd } = spendOf(budget.usages);
  const spent = `It took ${count(calls, 'model call')}, ${count(tokens, 'token')}, ${dollars(usd)}.`;
  if (outcome.status !== 'passed') return warn(`${'reason' in outcome ? outcome.reason : ''} ${spent}`, budget.usages);

  console.error('Installing and testing the repository with those commands…');
  const recipe = outcome.output;
  const { diagnoses, trial } = await examineRepository({ ...target, settings: withRecipe(settings, recipe) });
  const finding = recipe ? 'A model wrote the commands below, and Redgreen replayed them.' : 'A second try worked.';
  const setUp: Diagnosis = {
    subject: 'Set-up',
    status: 'ok',
    finding: `${finding} ${spent}`,
    settings: recipe ? [recipe] : [],
  };
  return { diagnoses: [setUp, ...diagnoses], trial, usages: budget.usages };
}

async function contextFor(target: CheckTarget, repositoryId: string, models: Models): Promise<SetupContext> {
  const { mirror, commit, settings, sandboxes, signal } = target;
  const policy = policyFor(settings, { planFirst: false, hasFallback: false, hasEscalation: false });
  const pins = { base: commit, start: commit, startTree: await mirror.trees.of(commit), trusted: commit };
  const state = { ...initialState({ policy, kind: 'fix', guidance: [] }), pins };
  const baselines = baselinesInMemory();
  return {
    stage: 'setup',
    state,
    mirror,
    signal,
    model: models.pick({ taskId: repositoryId, stage: 'setup', tier: 'primary', name: settings.models.setup }),
    onStep: ({ tool }) => console.error(tool === 'submit' ? 'Replayed what it submitted.' : 'Ran a command for it.'),
    checkoutsWith: (recipe, signal) => {
      const task = { repositoryId, settings: withRecipe(settings, recipe), state };
      return new CheckoutFactory({ task, mirror, sandboxes, baselines, signal });
    },
  };
}

function obstacleIn({ diagnoses, trial }: Readiness): Obstacle {
  const faults = diagnoses.filter(({ status }) => status !== 'ok');
  return {
    summary: faults.map(({ subject, finding }) => `${subject}: ${finding}`).join('\n'),
    detail: paragraphs(...faults.map(({ detail }) => detail)),
    isInstalled: typeof trial?.installSeconds === 'number',
  };
}
