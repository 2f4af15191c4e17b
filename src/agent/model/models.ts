import type { ModelCatalog, ModelSpec } from '../../config/models.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { complete, type RetryPolicy } from './complete.ts';
import { ModelGateway } from './gateway/gateway.ts';
import { LearnedQuirks } from './quirks.ts';
import type { Model, ModelChoice, Models } from './types.ts';

export const DEFAULT_RETRY_POLICY: RetryPolicy = { retryDelaysMs: [500, 1_500, 4_000], idleTimeoutMs: 10 * 60_000 };

/** `pick` throws a UsageError for a name that the catalog lacks. */
export function createModels(
  catalog: ModelCatalog,
  retryDelaysMs: readonly number[] = DEFAULT_RETRY_POLICY.retryDelaysMs,
  idleTimeoutMs: number = DEFAULT_RETRY_POLICY.idleTimeoutMs,
): Models {
  const learnedByName = new Map<string, LearnedQuirks>();

  function pick(choice: ModelChoice): Model {
    const model = choose(catalog, choice);
    const learned = learnedByName.get(model.name) ?? new LearnedQuirks(model);
    learnedByName.set(model.name, learned);
    const headers = { 'x-agent-stage': choice.stage, 'x-agent-task': choice.taskId };
    return {
      name: model.name,
      mode: model.mode,
      openGateway: async (hooks) => new ModelGateway(model, headers, hooks),
      contextWindow: () => learned.window,
      complete: (request) => complete({ model, learned, headers, retryDelaysMs, idleTimeoutMs }, request),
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
