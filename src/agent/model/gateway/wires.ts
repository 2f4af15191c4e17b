import { z } from 'zod';
import type { TokenCounts } from '../dialect.ts';
import { chatUsage, responsesUsage, tokenCount } from '../usage.ts';
import type { Body, Wire } from './wire.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);
const isOfType = (tool: Body, types: RegExp): boolean => typeof tool.type === 'string' && types.test(tool.type);

/** Reads `usage` of an event, or of the object that the event holds under `holder`. */
function usageIn(schema: z.ZodType<TokenCounts>, leased: string): Wire['tokens'] {
  const own = z.object({ usage: schema });
  const held = z.object({ [leased]: own });
  return (event) => own.safeParse(event).data?.usage ?? held.safeParse(event).data?.[leased]?.usage ?? null;
}

const chat: Wire = {
  route: /^\/v1\/chat\/completions$/,
  target: (url) => ({ url, path: '/chat/completions' }),
  keyHeader: null,
  headers: [],
  fields: words(`model messages tools tool_choice parallel_tool_calls functions function_call response_format stream
    max_tokens max_completion_tokens temperature top_p top_k stop seed presence_penalty frequency_penalty
    reasoning reasoning_effort thinking verbosity prompt_cache_key`),
  isLocalTool: (tool) => isOfType(tool, /^(function|custom)$/),
  askForUsage: ({ stream }) => (stream === true ? { stream_options: { include_usage: true } } : {}),
  tokens: usageIn(chatUsage, 'x_groq'),
};

const isLocalShell = z.object({
  type: z.literal('shell'),
  environment: z.object({ type: z.literal('local') }).optional(),
});

const responses: Wire = {
  route: /^\/v1\/responses$/,
  target: (url) => ({ url, path: '/responses' }),
  keyHeader: null,
  // With it, Codex says that it has put its tools among the input.
  headers: ['x-openai-internal-codex-responses-lite'],
  fields: words(`model input instructions tools tool_choice parallel_tool_calls text reasoning include stream store
    previous_response_id max_output_tokens temperature top_p truncation prompt_cache_key`),
  isLocalTool: (tool) =>
    isOfType(tool, /^(function|custom|namespace|local_shell|apply_patch|tool_search)$/) ||
    isLocalShell.safeParse(tool).success,
  tokens: usageIn(responsesUsage, 'response'),
};

const anthropic: Wire = {
  route: /^\/v1\/messages$/,
  target: (url) => ({ url, path: '/messages' }),
  keyHeader: 'x-api-key',
  headers: ['anthropic-version', 'anthropic-beta'],
  fields: words(`model messages system tools tool_choice thinking output_config output_format context_management stream
    max_tokens temperature top_p top_k stop_sequences cache_control metadata`),
  isLocalTool: (tool) => tool.type === undefined || isOfType(tool, /^(custom|(bash|text_editor|memory)_\d+)$/),
  tokens: usageIn(
    z
      .object({
        input_tokens: tokenCount,
        cache_creation_input_tokens: tokenCount,
        cache_creation: z.object({ ephemeral_1h_input_tokens: tokenCount }).nullable().catch(null),
        cache_read_input_tokens: tokenCount,
        output_tokens: tokenCount,
      })
      .transform((usage) => ({
        // Here alone, `input_tokens` leaves out what the cache took or gave.
        inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        cachedTokens: usage.cache_read_input_tokens,
        cacheWriteTokens: usage.cache_creation_input_tokens,
        hourCacheWriteTokens: usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
        outputTokens: usage.output_tokens,
      })),
    'message',
  ),
};

const geminiEvent = z
  .object({
    usageMetadata: z.object({
      promptTokenCount: tokenCount,
      cachedContentTokenCount: tokenCount,
      candidatesTokenCount: tokenCount,
      thoughtsTokenCount: tokenCount,
    }),
  })
  .transform(({ usageMetadata: usage }) => ({
    inputTokens: usage.promptTokenCount,
    cachedTokens: usage.cachedContentTokenCount,
    outputTokens: usage.candidatesTokenCount + usage.thoughtsTokenCount,
  }));

const gemini: Wire = {
  route: /^\/v1(?:beta)?\/models\/([^:]+):(?:generateContent|streamGenerateContent)$/,
  target(url, id, { pathname, searchParams }): ReturnType<Wire['target']> {
    const method = pathname.slice(pathname.lastIndexOf(':'));
    const query = searchParams.get('alt') === 'sse' ? '?alt=sse' : '';
    // The other stages use Gemini's OpenAI-compatible API, which lies one folder below its own.
    return { url: url.replace(/\/openai$/, ''), path: `/models/${id.replace(/^models\//, '')}${method}${query}` };
  },
  keyHeader: 'x-goog-api-key',
  headers: [],
  fields: words(`contents tools systemInstruction system_instruction toolConfig tool_config
    generationConfig generation_config safetySettings safety_settings`),
  isLocalTool: (tool) => Object.keys(tool).every((key) => /^function(D|_d)eclarations$/.test(key)),
  tokens: (event) => geminiEvent.safeParse(event).data ?? null,
};

export const WIRES: readonly Wire[] = [chat, responses, anthropic, gemini];
