import { randomUUID } from 'node:crypto';
import { WINDOW_REMEDY } from '../agent/model/failure.ts';
import { type ModelProbe, probeModel, type WindowProbe } from '../agent/model/probe.ts';
import type { Models } from '../agent/model/types.ts';
import type { ModelCatalog, ModelSpec } from '../config/models.ts';
import type { Diagnosis } from '../store/readiness.ts';

const REPLY_TIMEOUT_MS = 120_000;
const PROBE_TIMEOUT_MS = 300_000;
const SMALLEST_USEFUL_WINDOW = 8_000;
const subject = 'Model';

type Finding = Omit<Diagnosis, 'subject'>;

/** Sends one request of a few tokens, which shows that the endpoint, the key and the model's name all work. */
export async function examineModel(models: Models, signal: AbortSignal): Promise<Diagnosis> {
  const model = models.pick({ taskId: `doctor-${randomUUID()}`, stage: 'doctor', tier: 'primary' });
  const messages = [{ role: 'user', text: 'Answer with the one word: ready' }] as const;
  const timeout = AbortSignal.timeout(REPLY_TIMEOUT_MS);
  const reply = await model
    .complete({ messages, tools: [], signal: AbortSignal.any([signal, timeout]) })
    .catch((error: unknown) => {
      if (error !== timeout.reason) throw error;
      return null;
    });

  if (reply?.ok) return describeAnswering(model.name, reply.usage.usd !== null);
  return describeNoAnswer(reply?.error.message ?? `${model.name} did not answer within ${REPLY_TIMEOUT_MS / 1000} s.`);
}

function describeNoAnswer(finding: string): Diagnosis {
  return { subject, status: 'problem', finding, cure: "The operator should check the model's endpoint, key and name." };
}

function describeAnswering(name: string, hasPrice: boolean): Diagnosis {
  if (hasPrice) return { subject, status: 'ok', finding: `${name} answers.` };
  const finding = `${name} answers. Its price is not known, so limits in dollars do not apply.`;
  return { subject, status: 'warning', finding, cure: 'The operator can give its price in AGENT_MODELS_FILE.' };
}

/** Checks that each configured model answers, calls tools, and has the context window that Redgreen assumes. */
export async function examineCatalog(catalog: ModelCatalog, signal: AbortSignal): Promise<Diagnosis[]> {
  const { primary, stages, fallback, escalation, named } = catalog;
  const all = [primary, ...stages.values(), fallback, escalation, ...named.values()].filter((model) => model !== null);
  const diagnoses: Diagnosis[] = [];
  // One at a time, since a local server may hold only one model in memory.
  for (const model of new Map(all.map((each) => [each.name, each])).values()) {
    diagnoses.push(...describe(model, await probeWithTimeout(model, signal)));
  }
  return diagnoses;
}

function probeWithTimeout(model: ModelSpec, signal: AbortSignal): Promise<ModelProbe> {
  const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  return probeModel(model, AbortSignal.any([signal, timeout])).catch((error: unknown) => {
    if (error !== timeout.reason) throw error;
    return { answers: false, reason: `${model.name} did not finish answering within ${PROBE_TIMEOUT_MS / 1000} s.` };
  });
}

function describe(model: ModelSpec, probe: ModelProbe): Diagnosis[] {
  if (!probe.answers) return [describeNoAnswer(probe.reason)];
  return [
    describeAnswering(model.name, model.price !== null),
    { subject: 'Tool calling', ...describeCalling(model, probe) },
    { subject: 'Context window', ...describeWindow(model, probe.window) },
  ];
}

function describeCalling({ name, toolCalls }: ModelSpec, { calls, through }: ModelProbe & { answers: true }): Finding {
  const jsonRemedy = 'set AGENT_MODEL_TOOL_CALLS=json, or `tool_calls: json` in AGENT_MODELS_FILE';
  const turnOn = "Turn on the server's tool calling (--jinja for llama.cpp, --enable-auto-tool-choice for vLLM)";
  if (!calls) {
    const cure =
      through === 'native'
        ? `${turnOn}, or ${jsonRemedy}.`
        : 'Use a stronger model, or a server that enforces a JSON schema.';
    return { status: 'warning', finding: `${name} was asked to call a tool, and did not.`, cure };
  }
  if (through === toolCalls) {
    return { status: 'ok', finding: `${name} calls tools${through === 'native' ? '' : ` (tool_calls: ${through})`}.` };
  }
  const finding = `The endpoint of ${name} refuses tools, so they are called through JSON, which works.`;
  return { status: 'warning', finding, cure: `${turnOn}, or ${jsonRemedy}.` };
}

function describeWindow({ name, contextWindow }: ModelSpec, window: WindowProbe): Finding {
  const warning = (finding: string, cure = WINDOW_REMEDY): Finding => ({ status: 'warning', finding, cure });
  const problem = (finding: string): Finding => ({ status: 'problem', finding, cure: WINDOW_REMEDY });
  if (window.type === 'unknown') return warning(`The window of ${name} could not be measured. ${window.reason}`);
  const tokens = `${window.tokens.toLocaleString('en-US')} tokens`;
  const assumed = `Redgreen assumes ${contextWindow.toLocaleString('en-US')}`;
  switch (window.type) {
    case 'truncates':
      return problem(`The endpoint of ${name} silently truncates a long prompt to ${tokens}.`);
    case 'less-than':
      return warning(`${name} refuses ${tokens}, and ${assumed}.`);
    case 'at-least':
      return { status: 'ok', finding: `${name} took ${tokens}. Its endpoint names no limit, and ${assumed}.` };
    case 'known': {
      const [finding, actual] = [`${name} has ${tokens}, and ${assumed}.`, window.tokens];
      const needed = `Its prompts need ${SMALLEST_USEFUL_WINDOW.toLocaleString('en-US')}.`;
      if (actual < SMALLEST_USEFUL_WINDOW) return problem(`${finding} ${needed}`);
      if (actual >= contextWindow) return { status: 'ok', finding };
      return warning(
        finding,
        `Set AGENT_MODEL_WINDOW=${actual}, or \`context_window: ${actual}\` in AGENT_MODELS_FILE.`,
      );
    }
  }
}
