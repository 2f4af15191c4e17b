import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { ModelSpec } from '../../config/models.ts';
import type { ToolCalls } from '../../config/models-file.ts';
import { complete, type Route } from './complete.ts';
import { Habits } from './habits.ts';
import { PATIENCE } from './models.ts';
import { LISTED_WINDOW } from './quirks.ts';
import { send } from './send.ts';
import type { ModelReply, ModelRequest } from './types.ts';

/** Well over the windows that local servers start with, and a few cents on the dearest model. */
const MAX_PROBE_TOKENS = 12_000;
const PROBE_SHARE_OF_WINDOW = 0.9;
const CALL_TOKENS = 1_000;
const FEWEST_TOKENS = 16;
const SILENCE_MS = 120_000;
const LIST_TIMEOUT_MS = 10_000;

const TOOL = {
  name: 'report',
  description: 'Reports a word.',
  parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
};

export type WindowProbe =
  /** The server gave the number, in its list of models or in a refusal. */
  | { readonly type: 'known'; readonly tokens: number }
  /** It read only so many tokens of a longer prompt, and did not say so. */
  | { readonly type: 'truncates'; readonly tokens: number }
  | { readonly type: 'at-least' | 'less-than'; readonly tokens: number }
  | { readonly type: 'unknown'; readonly reason: string };

export type ModelProbe =
  | { readonly answers: false; readonly reason: string }
  | { readonly answers: true; readonly calls: boolean; readonly through: ToolCalls; readonly window: WindowProbe };

/** Asks a model for one tool call, and finds its real window. It sends at most one long prompt. */
export async function probeModel(model: ModelSpec, signal: AbortSignal): Promise<ModelProbe> {
  const headers = { 'x-agent-stage': 'doctor', 'x-agent-task': `doctor-${randomUUID()}` };
  const route = { ...PATIENCE, silenceMs: SILENCE_MS, model, habits: new Habits(model), headers };
  const text = 'Call the tool `report` with the word "ready".';
  const reply = await ask(route, text, { tools: [TOOL], maxTokens: CALL_TOKENS, signal });
  if (!reply.ok) return { answers: false, reason: reply.fault.message };

  const listed = await listedWindow(route, signal);
  return {
    answers: true,
    calls: reply.turn.calls.some(({ name }) => name === TOOL.name),
    through: route.habits.toolCalls,
    window: listed === null ? await tryWindow(route, signal) : { type: 'known', tokens: listed },
  };
}

function ask(route: Route, text: string, request: Omit<ModelRequest, 'messages'>): Promise<ModelReply> {
  return complete(route, { ...request, messages: [{ role: 'user', text }] });
}

const listSchema = z.object({ data: z.array(z.looseObject({ id: z.string() })) });
const nodeSchema = z.looseObject({}).catch({});

async function listedWindow({ model, headers }: Route, signal: AbortSignal): Promise<number | null> {
  const limited = AbortSignal.any([signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
  const list = await send(model.endpoint, { path: '/models', headers, signal: limited })
    .then((response) => response.json())
    .catch(() => signal.throwIfAborted());
  const cards = listSchema.safeParse(list).data?.data ?? [];
  // A server with one model answers to any name.
  const card = cards.length === 1 ? cards[0] : cards.find(({ id }) => id === model.id);
  const values = LISTED_WINDOW.map((path) => path.reduce<unknown>((node, key) => nodeSchema.parse(node)[key], card));
  return values.map((value) => z.int().positive().safeParse(value).data).find(Boolean) ?? null;
}

async function tryWindow(route: Route, signal: AbortSignal): Promise<WindowProbe> {
  const tokens = Math.min(MAX_PROBE_TOKENS, Math.floor(route.model.contextWindow * PROBE_SHARE_OF_WINDOW));
  const text = `${' one'.repeat(tokens)}\nAnswer with the word "ready".`;
  const reply = await ask(route, text, { tools: [], maxTokens: FEWEST_TOKENS, signal });
  if (reply.ok) return { type: 'at-least', tokens };
  const { fault } = reply;
  if (fault.type === 'overflow') {
    return fault.window === null ? { type: 'less-than', tokens } : { type: 'known', tokens: fault.window };
  }
  if (fault.type === 'refused' && fault.keptTokens) return { type: 'truncates', tokens: fault.keptTokens };
  return { type: 'unknown', reason: fault.message };
}
