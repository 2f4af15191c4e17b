import { randomUUID } from 'node:crypto';
import type { Model, ModelReply, Models, Usage } from '../agent/model/types.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { Spend } from '../core/task/task.ts';
import { count } from '../lib/format.ts';
import { dollars } from '../messages/cost.ts';
import type { Diagnosis } from '../store/readiness.ts';
import { describeAnswering, describeNoAnswer, describeProbe } from './model-findings.ts';
import { type ProbeOptions, probeModel, withinTime } from './model-probe.ts';

export interface CatalogExamination {
  readonly diagnoses: readonly Diagnosis[];
  readonly spend: Spend;
}

export async function examineModel(models: Models, signal: AbortSignal): Promise<Diagnosis> {
  const { model, reply } = await greetModel(models, signal);
  return reply.ok ? describeAnswering(model.name, reply.usage.usd !== null) : describeNoAnswer(reply.error.message);
}

/** Sends one request of a few tokens, which shows that the endpoint, the key and the model's name all work. */
export async function greetModel(models: Models, signal: AbortSignal): Promise<{ model: Model; reply: ModelReply }> {
  const model = models.pick({ taskId: `doctor-${randomUUID()}`, stage: 'doctor', tier: 'primary' });
  const messages = [{ role: 'user', text: 'Answer with the one word: ready' }] as const;
  const reply = await withinTime(model.name, { signal }, (limited) =>
    model.complete({ messages, tools: [], signal: limited }),
  );
  return { model, reply };
}

/** Tries each configured model as a task would. The last diagnosis says what that spent. */
export async function examineCatalog(catalog: ModelCatalog, options: ProbeOptions): Promise<CatalogExamination> {
  const { primary, stages, fallback, escalation, named } = catalog;
  const all = [primary, ...stages.values(), fallback, escalation, ...named.values()].filter((model) => model !== null);
  const diagnoses: Diagnosis[] = [];
  const usages: Usage[] = [];
  // One at a time, since a local server may hold only one model in memory.
  for (const model of new Map(all.map((each) => [each.name, each])).values()) {
    const probe = await probeModel(model, options);
    diagnoses.push(...describeProbe(model, probe));
    usages.push(...probe.usages);
  }
  const spend = spendOf(usages);
  return { diagnoses: [...diagnoses, describeSpend(spend)], spend };
}

/** The dollars are null if any call has no price. */
export function spendOf(usages: readonly Usage[]): Spend {
  const sum = (amount: (usage: Usage) => number): number => usages.reduce((total, usage) => total + amount(usage), 0);
  return {
    calls: usages.length,
    tokens: sum(({ inputTokens, outputTokens }) => inputTokens + outputTokens),
    cachedTokens: sum(({ cachedTokens }) => cachedTokens),
    usd: usages.some(({ usd }) => usd === null) ? null : sum(({ usd }) => usd ?? 0),
  };
}

function describeSpend({ calls, tokens, cachedTokens, usd }: Spend): Diagnosis {
  const cached = `${cachedTokens.toLocaleString('en')} cached`;
  const finding = `${count(calls, 'model call')}, ${count(tokens, 'token')} (${cached}), ${dollars(usd)}.`;
  return { subject: 'Spent', status: 'ok', finding };
}
