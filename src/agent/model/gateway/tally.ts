import type { Price } from '../../../config/prices.ts';
import type { TokenCounts } from '../dialect.ts';
import { parseJson } from '../json.ts';
import { priced } from '../price.ts';
import { BYTES_PER_TOKEN } from '../tokens.ts';
import type { Usage } from '../types.ts';
import type { Wire } from './wire.ts';

const MAX_DEPTH = 16;
/** Where the four APIs put what a model wrote. */
const WRITTEN = new Set(['content', 'text', 'delta', 'arguments', 'partial_json', 'thinking', 'reasoning_content']);

/** Reads an answer as it passes, streamed or whole, for what it cost. */
export class Tally {
  readonly #wire: Wire;
  readonly #requestBytes: number;
  readonly #plainLines: string[] = [];
  #told: TokenCounts = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  #writtenBytes = 0;

  constructor(wire: Wire, requestBytes: number) {
    this.#wire = wire;
    this.#requestBytes = requestBytes;
  }

  /** Takes whole lines. */
  read(text: string): void {
    for (const line of text.split('\n')) {
      if (line.startsWith('data:')) this.#note(parseJson(line.slice('data:'.length)));
      else if (line.trim() && !/^(event|id|retry)?:/.test(line)) this.#plainLines.push(line);
    }
  }

  /** What the endpoint left unsaid is estimated. An answer that broke off has told at most a part of its output. */
  close(isWhole: boolean, price: Price | null): Usage {
    for (const event of [parseJson(this.#plainLines.splice(0).join('\n'))].flat()) this.#note(event);
    const written = Math.ceil(this.#writtenBytes / BYTES_PER_TOKEN);
    const inputTokens = this.#told.inputTokens || Math.ceil(this.#requestBytes / BYTES_PER_TOKEN);
    const outputTokens = isWhole ? this.#told.outputTokens || written : Math.max(this.#told.outputTokens, written);
    return priced({ ...this.#told, inputTokens, outputTokens }, price);
  }

  #note(event: unknown): void {
    this.#writtenBytes += writtenBytes(event, 0);
    const tokens = this.#wire.tokens(event);
    if (!tokens) return;
    this.#told = {
      inputTokens: Math.max(this.#told.inputTokens, tokens.inputTokens),
      cachedTokens: Math.max(this.#told.cachedTokens, tokens.cachedTokens),
      cacheWriteTokens: Math.max(this.#told.cacheWriteTokens ?? 0, tokens.cacheWriteTokens ?? 0),
      hourCacheWriteTokens: Math.max(this.#told.hourCacheWriteTokens ?? 0, tokens.hourCacheWriteTokens ?? 0),
      outputTokens: Math.max(this.#told.outputTokens, tokens.outputTokens),
      cost: tokens.cost ?? this.#told.cost,
    };
  }
}

function writtenBytes(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return 0;
  return Object.entries(value).reduce((sum, [key, inner]) => {
    if (typeof inner === 'string') return WRITTEN.has(key) ? sum + Buffer.byteLength(inner) : sum;
    return sum + (key === 'args' ? JSON.stringify(inner).length : writtenBytes(inner, depth + 1));
  }, 0);
}
