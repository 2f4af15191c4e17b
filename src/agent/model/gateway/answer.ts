import { APIError } from 'openai';
import { z } from 'zod';
import type { ModelSpec } from '../../../config/models.ts';
import type { TokenCounts } from '../dialect.ts';
import { explainFailure } from '../failure.ts';
import { type Body, parseJson } from '../json.ts';
import { BYTES_PER_TOKEN } from '../tokens.ts';
import type { ModelReply } from '../types.ts';
import { priceUsage } from '../usage.ts';
import type { ModelApi } from './apis.ts';

const MAX_DEPTH = 16;
/** Where the four APIs put what a model wrote. */
const OUTPUT_KEYS = new Set(['content', 'text', 'delta', 'arguments', 'partial_json', 'thinking', 'reasoning_content']);

const errorFieldSchema = z.object({ error: z.looseObject({ message: z.string() }) }).transform(({ error }) => error);
const errorSchema = z.union([
  errorFieldSchema,
  z.object({ response: errorFieldSchema }).transform(({ response }) => response),
  z.looseObject({ type: z.literal('error'), message: z.string() }),
]);

/** Collects the text, the usage and any error of an answer, streamed or not, as it is forwarded. */
export class AnswerReader {
  readonly #api: ModelApi;
  readonly #requestBytes: number;
  readonly #plainLines: string[] = [];
  #text = '';
  /** What the endpoint reported after it had sent status 200. */
  #error: Body | null = null;
  #reported: TokenCounts = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  /** The output since the endpoint last counted it. */
  #uncountedBytes = 0;

  constructor(api: ModelApi, requestBytes: number) {
    this.#api = api;
    this.#requestBytes = requestBytes;
  }

  /** Takes whole lines. */
  read(text: string): void {
    for (const line of text.split('\n')) {
      if (line.startsWith('data:')) this.#record(parseJson(line.slice('data:'.length)));
      else if (line.trim() && !/^(event|id|retry)?:/.test(line)) this.#plainLines.push(line);
    }
  }

  /** Estimates the usage that the endpoint did not report. A failure before the model did anything has none. */
  close(isComplete: boolean, model: ModelSpec): ModelReply {
    for (const event of [parseJson(this.#plainLines.splice(0).join('\n'))].flat()) this.#record(event);
    const outputTokens = this.#reported.outputTokens + Math.ceil(this.#uncountedBytes / BYTES_PER_TOKEN);
    const inputTokens = this.#reported.inputTokens || Math.ceil(this.#requestBytes / BYTES_PER_TOKEN);
    const usage = priceUsage({ ...this.#reported, inputTokens, outputTokens }, model.price);
    if (!this.#error) {
      return { ok: true, turn: { role: 'assistant', text: this.#text, calls: [] }, cutOff: !isComplete, usage };
    }
    const { error } = explainFailure(new APIError(undefined, this.#error, undefined, undefined), model);
    return { ok: false, error, ...(outputTokens > 0 && { usage }) };
  }

  #record(event: unknown): void {
    this.#error ??= errorSchema.safeParse(event).data ?? null;
    this.#text += this.#api.text.safeParse(event).data ?? '';
    const tokens = this.#api.tokens(event);
    this.#uncountedBytes = tokens?.outputTokens ? 0 : this.#uncountedBytes + countOutputBytes(event, 0);
    for (const [name, count] of Object.entries(tokens ?? {})) {
      const known = this.#reported[name as keyof TokenCounts] ?? 0;
      if (count !== undefined) this.#reported = { ...this.#reported, [name]: Math.max(known, count) };
    }
  }
}

function countOutputBytes(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return 0;
  return Object.entries(value).reduce((sum, [key, inner]) => {
    if (typeof inner === 'string') return OUTPUT_KEYS.has(key) ? sum + Buffer.byteLength(inner) : sum;
    return sum + (key === 'args' ? JSON.stringify(inner).length : countOutputBytes(inner, depth + 1));
  }, 0);
}
