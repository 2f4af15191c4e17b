import { calcPrice } from '@pydantic/genai-prices';
import { z } from 'zod';
import type { FixedPrice, ListedPrice, Price } from '../../config/prices.ts';
import type { TokenCounts } from './dialect.ts';
import type { Usage } from './types.ts';

/** More than any call uses, and small enough for the ledger's columns. */
const MAX_TOKENS = 100_000_000;
const MAX_USD = 10_000;
const TOKENS_PER_PRICE_UNIT = 1_000_000;

/** A count that is missing or absurd is read as 0, which means that it must be estimated. */
export const tokenCount = z.int().min(0).max(MAX_TOKENS).catch(0);
const cacheDetailsSchema = z
  .object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount })
  .catch({ cached_tokens: 0, cache_write_tokens: 0 });
const dollars = z.number().min(0).max(MAX_USD).optional().catch(undefined);

const commonSchema = z.object({
  total_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cost: dollars,
  is_byok: z.boolean().catch(false),
  cost_details: z.object({ upstream_inference_cost: dollars }).catch({}),
});

export const chatUsage: z.ZodType<TokenCounts> = commonSchema
  .extend({ prompt_tokens: tokenCount, completion_tokens: tokenCount, prompt_tokens_details: cacheDetailsSchema })
  .transform((usage) => toCounts(usage, usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details));

export const responsesUsage: z.ZodType<TokenCounts> = commonSchema
  .extend({ input_tokens: tokenCount, output_tokens: tokenCount, input_tokens_details: cacheDetailsSchema })
  .transform((usage) => toCounts(usage, usage.input_tokens, usage.output_tokens, usage.input_tokens_details));

/** Only in this API does `input_tokens` exclude cache reads and writes. */
export const messagesUsage: z.ZodType<TokenCounts> = commonSchema
  .extend({
    input_tokens: tokenCount,
    output_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    cache_creation: z.object({ ephemeral_1h_input_tokens: tokenCount }).nullable().catch(null),
  })
  .transform((usage) => {
    const { cache_read_input_tokens: cached_tokens, cache_creation_input_tokens: cache_write_tokens } = usage;
    const input = usage.input_tokens + cached_tokens + cache_write_tokens;
    return {
      ...toCounts(usage, input, usage.output_tokens, { cached_tokens, cache_write_tokens }),
      hourCacheWriteTokens: usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
    };
  });

function toCounts(
  usage: z.infer<typeof commonSchema>,
  input: number,
  output: number,
  cache: z.infer<typeof cacheDetailsSchema>,
): TokenCounts {
  // Add the provider's cost when the operator brings their own key, because OpenRouter's `cost` is then only its fee.
  const upstreamCost = usage.is_byok ? (usage.cost_details.upstream_inference_cost ?? 0) : 0;
  return {
    inputTokens: input,
    cachedTokens: cache.cached_tokens,
    cacheWriteTokens: cache.cache_write_tokens || usage.cache_creation_input_tokens,
    // Derive the output from the total too, because some endpoints count reasoning only there.
    outputTokens: input > 0 ? Math.max(output, usage.total_tokens - input) : output,
    cost: usage.cost === undefined ? undefined : usage.cost + upstreamCost,
  };
}

type Counts = Record<Exclude<keyof TokenCounts, 'cost'>, number>;

/** Uses the operator's price, else the cost that the endpoint reports, else the catalogue's price. */
export function priceUsage(tokens: TokenCounts, price: Price | null): Usage {
  const { inputTokens, outputTokens, cost = null } = tokens;
  const cachedTokens = Math.min(tokens.cachedTokens, inputTokens);
  const cacheWriteTokens = Math.min(tokens.cacheWriteTokens ?? 0, inputTokens - cachedTokens);
  const hourCacheWriteTokens = Math.min(tokens.hourCacheWriteTokens ?? 0, cacheWriteTokens);
  const usage = { inputTokens, cachedTokens, outputTokens, ...(cacheWriteTokens > 0 && { cacheWriteTokens }) };
  const counts = { ...usage, cacheWriteTokens, hourCacheWriteTokens };

  if (price === null) return { ...usage, usd: cost };
  // Treat a reported cost of 0 as missing, because gateways report 0 for a model whose price they do not know.
  return { ...usage, usd: 'input' in price ? fixedCost(counts, price) : cost || listedCost(counts, price) };
}

export function addUsage(a: Usage, b: Usage): Usage {
  const cacheWriteTokens = (a.cacheWriteTokens ?? 0) + (b.cacheWriteTokens ?? 0);
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    // An endpoint that reports costs reports none for a stream that broke off, which must not hide the known part.
    usd: a.usd === null && b.usd === null ? null : (a.usd ?? 0) + (b.usd ?? 0),
  };
}

function fixedCost(counts: Counts, { input, cached, cacheWrite = input, output }: FixedPrice): number {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens } = counts;
  const plainTokens = inputTokens - cachedTokens - cacheWriteTokens;
  const sum = plainTokens * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output;
  return sum / TOKENS_PER_PRICE_UNIT;
}

function listedCost(counts: Counts, { provider, model, factor = 1 }: ListedPrice): number | null {
  const usage = {
    input_tokens: counts.inputTokens,
    cache_read_tokens: counts.cachedTokens,
    cache_write_tokens: counts.cacheWriteTokens,
    cache_write_1h_tokens: counts.hourCacheWriteTokens,
    output_tokens: counts.outputTokens,
  };
  const listing = calcPrice(usage, model, { providerId: provider });
  return listing && listing.total_price * factor;
}
