import { z } from 'zod';
import type { ModelSpec } from '../../../config/models.ts';
import type { TokenCounts } from '../dialect.ts';
import type { Body } from '../json.ts';
import type { ModelError } from '../types.ts';
import { chatUsage, messagesUsage, responsesUsage, tokenCount } from '../usage.ts';

/** What the gateway must know of one API for calling a model. */
export interface ModelApi {
  /** Matches the path that an agent requests. */
  readonly route: RegExp;
  /** Where the call goes, given the endpoint's URL and the model's id. */
  target(url: string, id: string, requestUrl: URL): { readonly url: string; readonly path: string };
  /** The header that takes the key, where that is not the endpoint's usual one. */
  readonly keyHeader: string | null;
  /** The agent's headers that are passed on. */
  readonly headers: readonly string[];
  /** The fields that are passed on. An unknown one might reroute the call, so it is dropped. */
  readonly fields: readonly string[];
  /** Whether the agent itself runs this tool, and the provider does not. */
  isLocalTool(tool: Body): boolean;
  /** What the gateway adds to a request: the model's id, and whatever makes the answer report its usage. */
  ownFields(model: string, body: Body): Body;
  /** Reads what the model said from one event or a whole answer, without its reasoning and tool calls. */
  readonly text: z.ZodType<string>;
  /** Reads the usage from one event or a whole answer. Counts are cumulative. */
  tokens(event: unknown): TokenCounts | null;
}

const words = (text: string): string[] => text.trim().split(/\s+/);
const isOfType = (tool: Body, types: RegExp): boolean => typeof tool.type === 'string' && types.test(tool.type);

/** Reads `usage` of an event, or of the object under its `wrapperKey`. */
function usageIn(schema: z.ZodType<TokenCounts>, wrapperKey: string): ModelApi['tokens'] {
  const eventSchema = z.object({ usage: schema });
  const wrapperSchema = z.object({ [wrapperKey]: eventSchema });
  return (event) =>
    eventSchema.safeParse(event).data?.usage ?? wrapperSchema.safeParse(event).data?.[wrapperKey]?.usage ?? null;
}

/** Joins the text of the items that fit the schema. */
const joined = (item: z.ZodType<string>): z.ZodType<string> =>
  z.array(item.catch('')).transform((texts) => texts.join(''));
/** Reads the text under one key of an object. */
const under = (key: string, text: z.ZodType<string>): z.ZodType<string> =>
  z.object({ [key]: text }).transform((object) => object[key] ?? '');
/** Gemini marks reasoning with `thought`. The other APIs keep it under another key. */
const textPart = z.object({ text: z.string(), thought: z.literal(false).optional() }).transform(({ text }) => text);
const content = under('content', z.string().or(joined(textPart)));
const outputMessage = z
  .object({ type: z.literal('message'), content: joined(textPart) })
  .transform((item) => item.content);

const chat: ModelApi = {
  route: /^\/v1\/chat\/completions$/,
  target: (url) => ({ url, path: '/chat/completions' }),
  keyHeader: null,
  headers: [],
  fields: words(`messages tools tool_choice parallel_tool_calls functions function_call response_format stream
    max_tokens max_completion_tokens temperature top_p top_k stop seed presence_penalty frequency_penalty
    reasoning reasoning_effort thinking verbosity prompt_cache_key`),
  isLocalTool: (tool) => isOfType(tool, /^(function|custom)$/),
  ownFields: (model, { stream }) => ({ model, ...(stream === true && { stream_options: { include_usage: true } }) }),
  text: under('choices', joined(under('delta', content).or(under('message', content)))),
  tokens: usageIn(chatUsage, 'x_groq'),
};

const localShellSchema = z.object({
  type: z.literal('shell'),
  environment: z.object({ type: z.literal('local') }).optional(),
});

const responses: ModelApi = {
  route: /^\/v1\/responses$/,
  target: (url) => ({ url, path: '/responses' }),
  keyHeader: null,
  // Codex sends this header when it declares its tools inside `input`.
  headers: ['x-openai-internal-codex-responses-lite'],
  fields: words(`input instructions tools tool_choice parallel_tool_calls text reasoning include stream store
    previous_response_id max_output_tokens temperature top_p truncation prompt_cache_key`),
  isLocalTool: (tool) =>
    isOfType(tool, /^(function|custom|namespace|local_shell|apply_patch|tool_search)$/) ||
    localShellSchema.safeParse(tool).success,
  ownFields: (model) => ({ model }),
  text: under('item', outputMessage).or(under('output', joined(outputMessage))),
  tokens: usageIn(responsesUsage, 'response'),
};

const anthropic: ModelApi = {
  route: /^\/v1\/messages$/,
  target: (url) => ({ url, path: '/messages' }),
  keyHeader: 'x-api-key',
  headers: ['anthropic-version', 'anthropic-beta'],
  fields: words(`messages system tools tool_choice thinking output_config output_format context_management stream
    max_tokens temperature top_p top_k stop_sequences cache_control metadata`),
  isLocalTool: (tool) => tool.type === undefined || isOfType(tool, /^(custom|(bash|text_editor|memory)_\d+)$/),
  ownFields: (model) => ({ model }),
  text: under('delta', textPart).or(content),
  tokens: usageIn(messagesUsage, 'message'),
};

const geminiEventSchema = z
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

const gemini: ModelApi = {
  route: /^\/v1(?:beta)?\/models\/[^:]+:(?:generateContent|streamGenerateContent)$/,
  target(url, id, { pathname, searchParams }): ReturnType<ModelApi['target']> {
    const method = pathname.slice(pathname.lastIndexOf(':'));
    const query = searchParams.get('alt') === 'sse' ? '?alt=sse' : '';
    // Strip `/openai` to reach Gemini's native API. The other stages use the OpenAI-compatible URL.
    return { url: url.replace(/\/openai$/, ''), path: `/models/${id.replace(/^models\//, '')}${method}${query}` };
  },
  keyHeader: 'x-goog-api-key',
  headers: [],
  fields: words(`contents tools systemInstruction system_instruction toolConfig tool_config
    generationConfig generation_config safetySettings safety_settings`),
  isLocalTool: (tool) => Object.keys(tool).every((key) => /^function(D|_d)eclarations$/.test(key)),
  ownFields: () => ({}),
  text: under('candidates', joined(under('content', under('parts', joined(textPart))))),
  tokens: (event) => geminiEventSchema.safeParse(event).data ?? null,
};

export const MODEL_APIS: readonly ModelApi[] = [chat, responses, anthropic, gemini];

/** Says why a model cannot answer in this API. The gateway neither translates a call nor signs it for a cloud. */
export function findMismatch(api: ModelApi, { name, endpoint }: ModelSpec): ModelError | null {
  const refused = (cause: string): ModelError => ({
    type: 'refused',
    message: `${name} ${cause}. Give the code stage another model with AGENT_MODEL_CODE, or unset AGENT_CODER.`,
  });
  if (endpoint.api === 'bedrock' || endpoint.api === 'vertex') {
    return refused('is on Bedrock or Vertex, which an external agent cannot use');
  }
  return endpoint.api === 'messages' && api !== anthropic
    ? refused("speaks Anthropic's Messages API, and the agent speaks another")
    : null;
}
