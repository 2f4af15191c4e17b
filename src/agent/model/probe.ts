import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { ModelSpec } from '../../config/models.ts';
import type { ToolCalls } from '../../config/models-file.ts';
import { complete, type ModelTarget } from './complete.ts';
import { DEFAULT_RETRY_POLICY } from './models.ts';
import { LearnedQuirks, LISTED_WINDOW } from './quirks.ts';
import { send } from './transport.ts';
import type { ModelReply, ModelRequest } from './types.ts';

/** Well over the windows that local servers start with, and a few cents on the most expensive model. */
const MAX_PROBE_TOKENS = 12_000;
const PROBE_SHARE_OF_WINDOW = 0.9;
const CALL_TOKENS = 1_000;
const MIN_ANSWER_TOKENS = 16;
const IDLE_TIMEOUT_MS = 120_000;
const LIST_TIMEOUT_MS = 10_000;

const TOOL = {
  name: 'report',
  description: 'Reports a word.',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
};

export type WindowProbe =
  /** The server gave the number, in its list of models or in a refusal. */
  | { readonly type: 'known'; readonly tokens: number }
  /** The server silently read only this many tokens of a longer prompt. */
  | { readonly type: 'truncates'; readonly tokens: number }
  | { readonly type: 'at-least' | 'less-than'; readonly tokens: number }
  | { readonly type: 'unknown'; readonly reason: string };

export type ModelProbe =
  | { readonly answers: false; readonly reason: string }
  | { readonly answers: true; readonly calls: boolean; readonly through: ToolCalls; readonly window: WindowProbe };

/** Asks a model for one tool call, and finds its real window. It sends at most one long prompt. */
export async function probeModel(model: ModelSpec, signal: AbortSignal): Promise<ModelProbe> {
  const headers = { 'x-agent-stage': 'doctor', 'x-agent-task': `doctor-${randomUUID()}` };
  const target = {
    ...DEFAULT_RETRY_POLICY,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
    model,
    learned: new LearnedQuirks(model),
    headers,
  };
  const text = 'Call the tool `report` with the word "ready".';
  const reply = await ask(target, text, { tools: [TOOL], maxTokens: CALL_TOKENS, signal });
  if (!reply.ok) return { answers: false, reason: reply.error.message };

  const reportedWindow = await listedWindow(target, signal);
  return {
    answers: true,
    calls: reply.turn.calls.some(({ name }) => name === TOOL.name),
    through: target.learned.toolCalls,
    window: reportedWindow === null ? await tryWindow(target, signal) : { type: 'known', tokens: reportedWindow },
  };
}

function ask(target: ModelTarget, text: string, request: Omit<ModelRequest, 'messages'>): Promise<ModelReply> {
  return complete(target, { ...request, messages: [{ role: 'user', text }] });
}

const listSchema = z.object({ data: z.array(z.looseObject({ id: z.string() })) });
const nodeSchema = z.looseObject({}).catch({});

async function listedWindow({ model, headers }: ModelTarget, signal: AbortSignal): Promise<number | null> {
  const listSignal = AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
  const list = await send(model.endpoint, { path: '/models', headers, signal: listSignal })
    .then((response) => response.json())
    .catch(() => signal.throwIfAborted());
  const entries = listSchema.safeParse(list).data?.data ?? [];
  // Use a lone entry whatever its id, because a server with one model answers to any name.
  const entry = entries.length === 1 ? entries[0] : entries.find(({ id }) => id === model.id);
  const values = LISTED_WINDOW.map((path) => path.reduce<unknown>((node, key) => nodeSchema.parse(node)[key], entry));
  return values.map((value) => z.int().positive().safeParse(value).data).find(Boolean) ?? null;
}

async function tryWindow(target: ModelTarget, signal: AbortSignal): Promise<WindowProbe> {
  const tokens = Math.min(MAX_PROBE_TOKENS, Math.floor(target.model.contextWindow * PROBE_SHARE_OF_WINDOW));
  const text = `${' one'.repeat(tokens)}\nAnswer with the word "ready".`;
  const reply = await ask(target, text, { tools: [], maxTokens: MIN_ANSWER_TOKENS, signal });
  if (reply.ok) return { type: 'at-least', tokens };
  const { error } = reply;
  if (error.type === 'overflow') {
    return error.window === null ? { type: 'less-than', tokens } : { type: 'known', tokens: error.window };
  }
  if (error.type === 'refused' && error.keptTokens) return { type: 'truncates', tokens: error.keptTokens };
  return { type: 'unknown', reason: error.message };
}
