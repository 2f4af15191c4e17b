import type { ModelCatalog, ModelSpec } from '../../config/models.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { complete, type Patience } from './complete.ts';
import { ModelGateway } from './gateway/gateway.ts';
import { Habits } from './habits.ts';
import type { Model, ModelChoice, Models } from './types.ts';

export const PATIENCE: Patience = { retryDelaysMs: [500, 1_500, 4_000], silenceMs: 10 * 60_000 };

/** `pick` throws a UsageError for a name that the catalog lacks. */
export function createModels(
  catalog: ModelCatalog,
  retryDelaysMs: readonly number[] = PATIENCE.retryDelaysMs,
  silenceMs: number = PATIENCE.silenceMs,
): Models {
  const habitsByName = new Map<string, Habits>();

  function pick(choice: ModelChoice): Model {
    const model = choose(catalog, choice);
    const habits = habitsByName.get(model.name) ?? new Habits(model);
    habitsByName.set(model.name, habits);
    const headers = { 'x-agent-stage': choice.stage, 'x-agent-task': choice.taskId };
    return {
      name: model.name,
      mode: model.mode,
      openGateway: async (hooks) => new ModelGateway(model, headers, hooks),
      contextWindow: () => habits.window,
      complete: (request) => complete({ model, habits, headers, retryDelaysMs, silenceMs }, request),
    };
  }

  return { names: [...catalog.named.keys()], has: (tier) => catalog[tier] !== null, pick };
}

function choose(catalog: ModelCatalog, { stage, tier, name }: ModelChoice): ModelSpec {
  const ofTier = tier === 'primary' ? null : catalog[tier];
  if (ofTier) return ofTier;
  if (name === undefined) return catalog.stages.get(stage) ?? catalog.primary;

  const named = catalog.named.get(name);
  if (named) return named;
  const names = [...catalog.named.keys()].join(', ') || 'none';
  throw new UsageError(`The model chosen for ${stage} is not one that the operator has named. Those are: ${names}.`);
}
