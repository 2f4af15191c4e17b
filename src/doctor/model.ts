import { randomUUID } from 'node:crypto';
import type { Models } from '../agent/model/types.ts';
import type { Diagnosis } from '../store/readiness-types.ts';

const TIMEOUT_MS = 120_000;
const subject = 'Model';

/** One request of a few tokens, which shows that the endpoint, the key and the model's name all work. */
export async function examineModel(models: Models, signal: AbortSignal): Promise<Diagnosis> {
  const model = models.pick({ taskId: `doctor-${randomUUID()}`, stage: 'doctor', tier: 'primary' });
  const messages = [{ role: 'user', text: 'Answer with the one word: ready' }] as const;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await model
    .complete({ messages, tools: [], signal: AbortSignal.any([signal, timeout]) })
    .catch((error: unknown) => {
      if (error !== timeout.reason) throw error;
      return null;
    });

  if (reply?.ok) return describeAnswering(model.name, reply.usage.usd !== null);
  return describeSilence(reply?.fault.message ?? `${model.name} did not answer within ${TIMEOUT_MS / 1000} s.`);
}

export function describeSilence(finding: string): Diagnosis {
  return { subject, status: 'problem', finding, cure: "The operator should check the model's endpoint, key and name." };
}

export function describeAnswering(name: string, hasPrice: boolean): Diagnosis {
  if (hasPrice) return { subject, status: 'ok', finding: `${name} answers.` };
  const finding = `${name} answers. Its price is not known, so limits in dollars do not hold.`;
  return { subject, status: 'warning', finding, cure: 'The operator can give its price in AGENT_MODELS_FILE.' };
}
