// Finds a model's context window, from the cheapest source that knows it.
import { z } from 'zod';
import type { ModelTarget } from '../agent/model/complete.ts';
import { ollamaWindow } from '../agent/model/ollama.ts';
import { answerBudget, estimateTokens } from '../agent/model/tokens.ts';
import { getListing } from '../agent/model/transport.ts';
import type { ModelError, ModelReply, ModelRequest } from '../agent/model/types.ts';
import { findListing } from '../config/prices.ts';

/** Local servers start with this window, so the trial prompt is just over it. */
const DEFAULT_LOCAL_WINDOW = 4_096;
const TRIAL_TOKENS = 5_000;
const TRIAL_ANSWER_TOKENS = 16;
/** A server that counts fewer tokens than this gives a placeholder, and has not truncated the prompt. */
const MIN_REAL_COUNT = 900;
/** Allows for a tokenizer that joins some words. */
const MIN_READ_SHARE = 0.95;
const ANTHROPIC_VERSION = '2023-06-01';
/** Each word and the full stop is one token. */
const FILLER = { sentence: ' This line is only here to make the text long.', tokens: 11 };

/** Where a list of models has the window: llama.cpp, vLLM, OpenRouter, Groq, Mistral, Anthropic. */
const WINDOW_FIELDS: readonly (readonly string[])[] = [
  ['meta', 'n_ctx'],
  ['max_model_len'],
  ['context_length'],
  ['context_window'],
  ['max_context_length'],
  ['max_input_tokens'],
];

export type WindowProbe =
  /** The endpoint lists the number, or the price catalogue has it for this provider. */
  | { readonly type: 'reported' | 'catalogued'; readonly tokens: number }
  /** The endpoint read a prompt of this size, refused one, or took one without counting what it read. */
  | { readonly type: 'read' | 'refused' | 'uncounted'; readonly tokens: number }
  /** The endpoint silently read only this many tokens of a longer prompt. */
  | { readonly type: 'truncates'; readonly tokens: number }
  /** A refusal named this limit: the window, or the tokens that the account may use in a minute. */
  | { readonly type: 'limited'; readonly tokens: number; readonly reason?: string }
  | { readonly type: 'unknown'; readonly reason: string };

interface WindowSearch {
  readonly target: ModelTarget;
  /** The replies so far. */
  readonly turns: readonly ModelReply[];
  readonly ask: (activity: string, request: ModelRequest) => Promise<ModelReply>;
  readonly fullWindow?: boolean | undefined;
  readonly signal: AbortSignal;
}

/** Returns a text of about this many tokens. */
export function filler(tokens: number): string {
  return FILLER.sentence.repeat(Math.ceil(tokens / FILLER.tokens)).trimStart();
}

/** Sends at most one prompt. Returns null if the model never answered, and no refusal told of the window. */
export async function findWindow(search: WindowSearch): Promise<WindowProbe | null> {
  const { target, turns, fullWindow, signal } = search;
  const { model, learned } = target;
  const [shown] = turns.flatMap((reply) => (reply.ok ? [] : (shownBy(reply.error) ?? [])));
  if (shown || !turns.some(({ ok }) => ok)) return shown ?? null;

  const listed = await listedWindow(target, signal);
  // A refusal that a lower limit on the answer overcame may have named less than the list does.
  if (learned.window < Math.min(model.contextWindow, listed ?? Infinity))
    return { type: 'limited', tokens: learned.window };
  const largestPrompt = model.contextWindow - answerBudget(model.contextWindow);
  if (fullWindow && (listed ?? Infinity) >= model.contextWindow) return tryPrompt(search, largestPrompt);
  if (listed !== null) return { type: 'reported', tokens: listed };
  const catalogued = findListing(model.id, model.endpoint)?.contextWindow;
  if (catalogued) return { type: 'catalogued', tokens: catalogued };
  const cached = Math.max(...turns.map(({ usage }) => usage?.cachedTokens ?? 0));
  if (cached > DEFAULT_LOCAL_WINDOW) return { type: 'read', tokens: cached };
  return tryPrompt(search, Math.min(TRIAL_TOKENS, largestPrompt));
}

function shownBy(error: ModelError): WindowProbe | null {
  if (error.type === 'refused' && error.keptTokens) return { type: 'truncates', tokens: error.keptTokens };
  if (error.type !== 'overflow' || error.window === null) return null;
  return { type: 'limited', tokens: error.window, reason: error.message };
}

async function tryPrompt({ ask, signal }: WindowSearch, tokens: number): Promise<WindowProbe> {
  const messages = [{ role: 'user', text: `${filler(tokens)}\n\nAnswer with the word "ready".` }] as const;
  const activity = `a prompt of ${tokens.toLocaleString('en')} tokens`;
  const reply = await ask(activity, { messages, tools: [], maxTokens: TRIAL_ANSWER_TOKENS, signal });
  if (!reply.ok) {
    const { error } = reply;
    const isTooLarge = error.type === 'overflow';
    return shownBy(error) ?? (isTooLarge ? { type: 'refused', tokens } : { type: 'unknown', reason: error.message });
  }
  const { inputTokens } = reply.usage;
  // A reply carries the estimate where the endpoint gave no count.
  if (inputTokens < MIN_REAL_COUNT || inputTokens === estimateTokens(messages)) return { type: 'uncounted', tokens };
  return inputTokens < tokens * MIN_READ_SHARE ? { type: 'truncates', tokens: inputTokens } : { type: 'read', tokens };
}

const nodeSchema = z.looseObject({}).catch({});
const listSchema = z.object({ data: z.array(z.looseObject({ id: z.string() })) });

async function listedWindow({ model, headers }: ModelTarget, signal: AbortSignal): Promise<number | null> {
  const { id, endpoint } = model;
  const get = (path: string, more = {}): Promise<unknown> =>
    getListing(endpoint, { path, headers: { ...headers, ...more }, signal });

  if (endpoint.api === 'bedrock' || endpoint.api === 'vertex') return null;
  // Anthropic's list has pages and no aliases, so ask for the one model.
  if (endpoint.api === 'messages') {
    return windowIn(await get(`/models/${encodeURIComponent(id)}`, { 'anthropic-version': ANTHROPIC_VERSION }));
  }
  const entries = listSchema.safeParse(await get('/models')).data?.data ?? [];
  const named = entries.find((entry) => entry.id === id || entry.id === `${id}:latest`);
  // Use a lone entry whatever its id, because a server with one model answers to any name.
  const listed = windowIn(entries.length === 1 ? entries[0] : named);
  // All of Ollama's names have a tag.
  return listed ?? (named?.id.includes(':') ? ollamaWindow(model, { headers, signal }) : null);
}

function windowIn(entry: unknown): number | null {
  const values = WINDOW_FIELDS.map((path) => path.reduce((node, key) => nodeSchema.parse(node)[key], entry));
  return values.map((value) => z.int().positive().safeParse(value).data).find(Boolean) ?? null;
}
