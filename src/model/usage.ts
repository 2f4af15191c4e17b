import { z } from 'zod';
import type { TokenCounts } from './dialect.ts';

/** More than any call takes, and little enough for the ledger's columns. */
const MAX_TOKENS = 100_000_000;

/** A count that is missing or absurd reads as 0, which stands for one that must be estimated. */
export const tokenCount = z.int().min(0).max(MAX_TOKENS).catch(0);
const details = z.object({ cached_tokens: tokenCount }).catch({ cached_tokens: 0 });

export const chatUsage: z.ZodType<TokenCounts> = z
  .object({ prompt_tokens: tokenCount, completion_tokens: tokenCount, prompt_tokens_details: details })
  .transform((usage) => ({
    inputTokens: usage.prompt_tokens,
    cachedTokens: usage.prompt_tokens_details.cached_tokens,
    outputTokens: usage.completion_tokens,
  }));

export const responsesUsage: z.ZodType<TokenCounts> = z
  .object({ input_tokens: tokenCount, output_tokens: tokenCount, input_tokens_details: details })
  .transform((usage) => ({
    inputTokens: usage.input_tokens,
    cachedTokens: usage.input_tokens_details.cached_tokens,
    outputTokens: usage.output_tokens,
  }));
