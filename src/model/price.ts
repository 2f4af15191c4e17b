import type { Price } from '../config/models.ts';
import type { Usage } from '../domain/model.ts';
import type { TokenCounts } from './dialect.ts';

const TOKENS_PER_PRICE_UNIT = 1_000_000;

export function priced(tokens: TokenCounts, price: Price | null): Usage {
  const { inputTokens, cachedTokens, outputTokens } = tokens;
  const usd =
    price &&
    ((inputTokens - cachedTokens) * price.input + cachedTokens * price.cached + outputTokens * price.output) /
      TOKENS_PER_PRICE_UNIT;
  return { ...tokens, usd };
}
