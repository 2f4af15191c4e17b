import { type ModelProbe, probeModel, type WindowProbe } from '../agent/model/probe.ts';
import { WINDOW_CURE } from '../agent/model/truncation.ts';
import type { ModelCatalog, ModelSpec } from '../config/models.ts';
import type { Diagnosis } from '../store/readiness-types.ts';
import { describeAnswering, describeSilence } from './model.ts';

const SMALLEST_USEFUL_WINDOW = 8_000;
const TIMEOUT_MS = 300_000;

type Finding = Omit<Diagnosis, 'subject'>;

/** Whether each configured model answers, calls tools, and has the window that Redgreen takes it to have. */
export async function examineCatalog(catalog: ModelCatalog, signal: AbortSignal): Promise<Diagnosis[]> {
  const { primary, stages, fallback, escalation, named } = catalog;
  const all = [primary, ...stages.values(), fallback, escalation, ...named.values()].filter((model) => model !== null);
  const diagnoses: Diagnosis[] = [];
  // One at a time, since a local server may hold only one model in memory.
  for (const model of new Map(all.map((each) => [each.name, each])).values()) {
    diagnoses.push(...describe(model, await probeInTime(model, signal)));
  }
  return diagnoses;
}

function probeInTime(model: ModelSpec, signal: AbortSignal): Promise<ModelProbe> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  return probeModel(model, AbortSignal.any([signal, timeout])).catch((error: unknown) => {
    if (error !== timeout.reason) throw error;
    return { answers: false, reason: `${model.name} did not finish answering within ${TIMEOUT_MS / 1000} s.` };
  });
}

function describe(model: ModelSpec, probe: ModelProbe): Diagnosis[] {
  if (!probe.answers) return [describeSilence(probe.reason)];
  return [
    describeAnswering(model.name, model.price !== null),
    { subject: 'Tool calling', ...describeCalling(model, probe) },
    { subject: 'Context window', ...describeWindow(model, probe.window) },
  ];
}

function describeCalling({ name, toolCalls }: ModelSpec, { calls, through }: ModelProbe & { answers: true }): Finding {
  const setJson = 'set AGENT_MODEL_TOOL_CALLS=json, or `tool_calls: json` in AGENT_MODELS_FILE';
  const enable = "Turn on the server's tool calling (--jinja for llama.cpp, --enable-auto-tool-choice for vLLM)";
  if (!calls) {
    const cure =
      through === 'native'
        ? `${enable}, or ${setJson}.`
        : 'Use a stronger model, or a server that enforces a JSON schema.';
    return { status: 'warning', finding: `${name} was asked to call a tool, and did not.`, cure };
  }
  if (through === toolCalls) {
    return { status: 'ok', finding: `${name} calls tools${through === 'native' ? '' : ` (tool_calls: ${through})`}.` };
  }
  const finding = `The endpoint of ${name} refuses tools, so they are called through JSON, which works.`;
  return { status: 'warning', finding, cure: `${enable}, or ${setJson}.` };
}

function describeWindow({ name, contextWindow }: ModelSpec, window: WindowProbe): Finding {
  const cure = WINDOW_CURE;
  if (window.type === 'unknown') {
    return { status: 'warning', finding: `That of ${name} could not be measured. ${window.reason}`, cure };
  }
  const [tokens, assumed] = [window.tokens, contextWindow].map((count) => count.toLocaleString('en-US'));
  switch (window.type) {
    case 'truncates':
      return {
        status: 'problem',
        finding: `The endpoint of ${name} silently truncates a long prompt to ${tokens} tokens.`,
        cure,
      };
    case 'less-than':
      return {
        status: 'warning',
        finding: `${name} refuses ${tokens} tokens, and Redgreen counts on ${assumed}.`,
        cure,
      };
    case 'at-least':
      return {
        status: 'ok',
        finding: `${name} took ${tokens} tokens. Its endpoint names no limit, and Redgreen counts on ${assumed}.`,
      };
    case 'known':
      return describeKnown(
        `${name} has ${tokens} tokens, and Redgreen counts on ${assumed}.`,
        window.tokens,
        contextWindow,
      );
  }
}

function describeKnown(finding: string, real: number, assumed: number): Finding {
  if (real < SMALLEST_USEFUL_WINDOW) {
    const needed = `Its prompts need ${SMALLEST_USEFUL_WINDOW.toLocaleString('en-US')}.`;
    return { status: 'problem', finding: `${finding} ${needed}`, cure: WINDOW_CURE };
  }
  if (real >= assumed) return { status: 'ok', finding };
  const cure = `Set AGENT_MODEL_WINDOW=${real}, or \`context_window: ${real}\` in AGENT_MODELS_FILE.`;
  return { status: 'warning', finding, cure };
}
