// Prices the calls of one task as a provider with automatic prompt caching would. Each task starts with an empty cache.
import { encode } from 'gpt-tokenizer';
import type { Call } from './recorder.ts';

/** In units of one input token that is not cached. */
const PRICES = { cached: 0.1, output: 5 };
const SHORTEST_CACHED = 1024;
const CACHE_STEP = 128;

export interface Usage {
  readonly stage: string;
  /** With the cached tokens. */
  readonly input: number;
  readonly cached: number;
  readonly output: number;
  readonly priced: number;
}

export function usageOf(calls: readonly Call[]): Usage[] {
  const prompts = calls.map(({ request }) => tokensOf([request.tools, request.messages]));
  return calls.map(({ stage, reply, answeredBefore }, i) => {
    const prompt = prompts[i] ?? [];
    const shared = Math.max(0, ...prompts.slice(0, answeredBefore).map((earlier) => sharedLength(earlier, prompt)));
    const cached = shared < SHORTEST_CACHED ? 0 : shared - (shared % CACHE_STEP);
    const output = tokensOf(reply).length;
    const priced = prompt.length - cached + cached * PRICES.cached + output * PRICES.output;
    return { stage, input: prompt.length, cached, output, priced };
  });
}

/** A message's text counts as it is, without JSON's escapes. Tools, which have no one text, count as JSON. */
function tokensOf(value: unknown): number[] {
  const text = JSON.stringify(value).replaceAll(/"(?:content|text|arguments)":("(?:[^"\\]|\\.)*")/g, (_, quoted) =>
    JSON.parse(quoted),
  );
  return encode(text, { disallowedSpecial: new Set() });
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const firstDifference = b.findIndex((token, i) => token !== a[i]);
  return firstDifference === -1 ? b.length : firstDifference;
}
