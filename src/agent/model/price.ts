import { calcPrice } from '@pydantic/genai-prices';
import type { FixedPrice, ListedPrice, Price } from '../../config/prices.ts';
import type { TokenCounts } from './dialect.ts';
import type { Usage } from './types.ts';

const TOKENS_PER_PRICE_UNIT = 1_000_000;

type Counts = Record<Exclude<keyof TokenCounts, 'cost'>, number>;

/** By the operator's price, else the cost that the endpoint reports, else the catalogue's price. */
export function priced(tokens: TokenCounts, price: Price | null): Usage {
  const { inputTokens, outputTokens, cost = null } = tokens;
  const cachedTokens = Math.min(tokens.cachedTokens, inputTokens);
  const cacheWriteTokens = Math.min(tokens.cacheWriteTokens ?? 0, inputTokens - cachedTokens);
  const hourCacheWriteTokens = Math.min(tokens.hourCacheWriteTokens ?? 0, cacheWriteTokens);
  const usage = { inputTokens, cachedTokens, outputTokens };
  const counts = { ...usage, cacheWriteTokens, hourCacheWriteTokens };

  if (price === null) return { ...usage, usd: cost };
  // A gateway that does not know a model's price reports a cost of 0.
  return { ...usage, usd: 'input' in price ? fixedCost(counts, price) : cost || listedCost(counts, price) };
}

function fixedCost(counts: Counts, { input, cached, cacheWrite = input, output }: FixedPrice): number {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens } = counts;
  const plainTokens = inputTokens - cachedTokens - cacheWriteTokens;
  const sum = plainTokens * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output;
  return sum / TOKENS_PER_PRICE_UNIT;
}

function listedCost(counts: Counts, { provider, model }: ListedPrice): number | null {
  const usage = {
    input_tokens: counts.inputTokens,
    cache_read_tokens: counts.cachedTokens,
    cache_write_tokens: counts.cacheWriteTokens,
    cache_write_1h_tokens: counts.hourCacheWriteTokens,
    output_tokens: counts.outputTokens,
  };
  return calcPrice(usage, model, { providerId: provider })?.total_price ?? null;
}
