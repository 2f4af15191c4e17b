// Words what a model's probe found.
import { WINDOW_REMEDY } from '../agent/model/failure.ts';
import { answerBudget } from '../agent/model/tokens.ts';
import type { ModelSpec } from '../config/models.ts';
import { count } from '../lib/format.ts';
import type { Diagnosis } from '../store/readiness.ts';
import type { ModelProbe } from './model-probe.ts';
import type { WindowProbe } from './model-window.ts';

const SMALLEST_USEFUL_WINDOW = 8_000;
const TOOLS_REMEDY =
  "Turn on the server's tool calling (--jinja for llama.cpp, --enable-auto-tool-choice and --tool-call-parser for vLLM), " +
  'or set AGENT_MODEL_TOOL_CALLS=json, or `tool_calls: json` in AGENT_MODELS_FILE.';
const WEAK_MODEL_REMEDY = 'Use a stronger model, or a server that enforces a JSON schema.';
const CACHE_REMEDY =
  'Claude needs the Messages API or OpenRouter, and `cache` not set to `off`. vLLM reports its cache only with ' +
  '--enable-prompt-tokens-details, and Ollama caches without reporting it. A hosted cache can miss, so try again.';

type Finding = Omit<Diagnosis, 'subject'>;

const ok = (finding: string): Finding => ({ status: 'ok', finding });
const warning = (finding: string, cure: string): Finding => ({ status: 'warning', finding, cure });
const problem = (finding: string, cure: string): Finding => ({ status: 'problem', finding, cure });

export function describeNoAnswer(finding: string): Diagnosis {
  return { subject: 'Model', ...problem(finding, "The operator should check the model's endpoint, key and name.") };
}

export function describeAnswering(name: string, hasPrice: boolean): Diagnosis {
  if (hasPrice) return { subject: 'Model', ...ok(`${name} answers.`) };
  const finding = `${name} answers. Its price is not known, so limits in dollars do not apply.`;
  return { subject: 'Model', ...warning(finding, 'The operator can give its price in AGENT_MODELS_FILE.') };
}

/** A check that the probe did not reach is left out. */
export function describeProbe(model: ModelSpec, probe: ModelProbe): Diagnosis[] {
  const { turns, error, window, usages } = probe;
  const about = (subject: string, finding: Finding | null): Diagnosis[] => (finding ? [{ subject, ...finding }] : []);
  const windowDiagnoses = about('Context window', window && describeWindow(model, window));
  if (error && !turns.some((reply) => reply.ok)) return [describeNoAnswer(error.message), ...windowDiagnoses];
  const hasPrice = usages.every(({ usd }) => usd !== null);
  return [
    describeAnswering(model.name, hasPrice),
    ...about('Tool calling', describeCalling(model, probe)),
    ...about('Second turn', describeSecondTurn(model, probe)),
    ...about('Guided mode', describeSample(model, probe)),
    ...windowDiagnoses,
    ...about('Caching', describeCaching(model, probe)),
  ];
}

function describeCalling({ name, toolCalls }: ModelSpec, { progress, through }: ModelProbe): Finding {
  if (progress === 'no-call') {
    const cure = through === 'native' ? TOOLS_REMEDY : WEAK_MODEL_REMEDY;
    return warning(`${name} was asked to call a tool, and did not.`, cure);
  }
  if (through === toolCalls)
    return ok(`${name} calls tools${through === 'native' ? '' : ` (tool_calls: ${through})`}.`);
  return warning(`The endpoint of ${name} refuses tools, so they are called through JSON, which works.`, TOOLS_REMEDY);
}

function describeSecondTurn({ name }: ModelSpec, { progress, error }: ModelProbe): Finding | null {
  if (error) {
    const finding = `${name} answered once, and then a later turn failed. ${error.message}`;
    if (error.type === 'rate-limit') return warning(finding, 'Try again in a minute.');
    return problem(
      finding,
      "Tasks send the model's earlier turns back, with their reasoning, and would fail there too.",
    );
  }
  if (progress === 'no-call') return null;
  if (progress === 'submitted') return ok(`${name} took its own turn back, and used the tool's answer.`);
  const cure = "Check the server's chat template, or use a stronger model.";
  return warning(`${name} took its own turn back, but did not use the tool's answer.`, cure);
}

function describeSample({ name }: ModelSpec, { sample }: ModelProbe): Finding | null {
  if (sample === null) return null;
  if (sample === 'fixed') return ok(`${name} fixed a one-line function.`);
  if (sample === 'not-fixed') return warning(`${name} did not fix a one-line function.`, 'Use a stronger model.');
  return { status: sample.type === 'rate-limit' ? 'warning' : 'problem', finding: sample.message };
}

function describeCaching({ name }: ModelSpec, { turns }: ModelProbe): Finding | null {
  const laterTurns = turns.flatMap((reply) => (reply.ok ? reply.usage : [])).slice(1);
  if (laterTurns.length === 0) return null;
  const hit = laterTurns.find(({ cachedTokens }) => cachedTokens > 0);
  if (!hit) {
    return warning(`${name} reported no cached tokens, so each turn may pay for its whole prompt.`, CACHE_REMEDY);
  }
  const cached = hit.cachedTokens.toLocaleString('en');
  return ok(`${name} read ${cached} of a later turn's ${count(hit.inputTokens, 'token')} from its cache.`);
}

function describeWindow({ name, contextWindow }: ModelSpec, window: WindowProbe): Finding {
  if (window.type === 'unknown') {
    return warning(`The window of ${name} could not be measured. ${window.reason}`, WINDOW_REMEDY);
  }
  const tokens = count(window.tokens, 'token');
  const assumed = `Redgreen assumes ${contextWindow.toLocaleString('en')}`;
  const judged = (finding: string, cureIfTooSmall = WINDOW_REMEDY): Finding => {
    const needed = `Its prompts need ${SMALLEST_USEFUL_WINDOW.toLocaleString('en')}.`;
    if (window.tokens < SMALLEST_USEFUL_WINDOW) return problem(`${finding} ${needed}`, cureIfTooSmall);
    if (window.tokens >= contextWindow) return ok(finding);
    const settings = `AGENT_MODEL_WINDOW=${window.tokens}, or \`context_window: ${window.tokens}\` in AGENT_MODELS_FILE`;
    return warning(finding, `Set ${settings}.`);
  };
  switch (window.type) {
    case 'reported':
      return judged(`The endpoint of ${name} reports ${tokens}, and ${assumed}.`);
    case 'catalogued':
      return judged(`The price catalogue lists ${tokens} for ${name}, which was not tried, and ${assumed}.`);
    case 'limited':
      return judged(`The endpoint of ${name} refuses a request of over ${tokens}, and ${assumed}.`, window.reason);
    case 'truncates':
      return problem(`The endpoint of ${name} silently truncates a long prompt to ${tokens}.`, WINDOW_REMEDY);
    case 'refused':
      return problem(`${name} refuses ${tokens}, and ${assumed}.`, WINDOW_REMEDY);
    case 'uncounted':
      return warning(
        `${name} took ${tokens}, but its endpoint does not say how many it read. ${assumed}.`,
        'Check that the server has a window of that size.',
      );
    case 'read': {
      const finding = `${name} read a prompt of ${tokens}. Nothing longer was tried, and ${assumed}.`;
      const isFull = window.tokens >= contextWindow - answerBudget(contextWindow);
      return isFull ? ok(finding) : ok(`${finding} \`redgreen doctor --full-window\` tries that, at its price.`);
    }
  }
}
