import type { ModelCatalog, ModelSpec } from '../config/models.ts';
import type { Model, ModelChoice, ModelReply, Models } from '../domain/model.ts';
import { UsageError } from '../domain/usage-error.ts';
import { complete } from './complete.ts';
import { ModelGateway } from './gateway/gateway.ts';

const RETRY_DELAYS_MS = [500, 1_500, 4_000];

/** `pick` throws a UsageError for a name that the catalog lacks. */
export function createModels(catalog: ModelCatalog, retryDelaysMs: readonly number[] = RETRY_DELAYS_MS): Models {
  // By model name, and shared by every task, so that only the first of them pays for an overflow.
  const learnedWindows = new Map<string, number>();

  function pick(choice: ModelChoice): Model {
    const model = choose(catalog, choice);
    const headers = { 'x-agent-stage': choice.stage, 'x-agent-task': choice.taskId };
    return {
      name: model.name,
      mode: model.mode,
      openGateway: async (tolls) => new ModelGateway(model, headers, tolls),
      contextWindow: () => Math.min(model.contextWindow, learnedWindows.get(model.name) ?? model.contextWindow),
      async complete(request): Promise<ModelReply> {
        const reply = await complete({ model, headers, retryDelaysMs }, request);
        const window = !reply.ok && reply.fault.type === 'overflow' ? reply.fault.window : null;
        if (window !== null) learnedWindows.set(model.name, window);
        return reply;
      },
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
