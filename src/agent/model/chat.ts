import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import { z } from 'zod';
import {
  type Answer,
  argumentsOrEmpty,
  BrokenAnswerError,
  type Dialect,
  dataUrl,
  isRunaway,
  newCallId,
  type Prompt,
  runawayAnswer,
  type TokenCounts,
} from './dialect.ts';
import { appendBlocks, joinFields } from './fragments.ts';
import type { Body } from './json.ts';
import { imagesOf } from './tokens.ts';
import type { AssistantTurn, Message } from './types.ts';
import { chatUsage } from './usage.ts';

/** `abort` is vLLM's, and the last two are DeepSeek's. */
const BROKEN_ENDINGS = ['error', 'abort', 'aborted', 'insufficient_system_resource'];
/** `model_length` is Mistral's, and `repetition` is vLLM's. */
const CUT_OFF_ENDINGS = ['length', 'model_length', 'repetition'];

const text = z.string().nullish();

const callDeltaSchema = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});

const deltaSchema = z.looseObject({
  /** Mistral's reasoning models send a list of parts. */
  content: z.union([text, z.array(z.looseObject({ type: z.string(), text }))]),
  refusal: text,
  tool_calls: z.array(callDeltaSchema).nullish(),
});

const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: z.string().nullish() })).nullish(),
  usage: chatUsage.nullish().catch(null),
  system_fingerprint: z.unknown().optional(),
});

export const chat: Dialect = { path: '/chat/completions', body, read };

function body(model: string, { messages, tools, maxTokens, temperature, schema }: Prompt): Record<string, unknown> {
  return {
    model,
    messages: messages.map((message) => (message.role === 'assistant' && message.native) || toWire(message)),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(schema !== undefined && { response_format: { type: 'json_schema', json_schema: { name: 'call', schema } } }),
    ...(temperature !== undefined && { temperature }),
    max_tokens: maxTokens,
    stream: true,
    stream_options: { include_usage: true },
  };
}

function toWire(message: Message): ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  const images = imagesOf(message).map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrl(image) } }));
  if (images.length > 0) return { role: 'user', content: [{ type: 'text', text: message.text }, ...images] };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const calls = message.calls.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }));
  return { role: 'assistant', content: message.text, ...(calls.length > 0 && { tool_calls: calls }) };
}

async function read(events: AsyncIterable<unknown>, maxTokens: number): Promise<Answer> {
  const builder = new MessageBuilder();
  let finishReason: string | null = null;
  let tokens: TokenCounts | null = null;
  let fingerprint: unknown;
  let eventCount = 0;
  for await (const event of events) {
    if (isRunaway(++eventCount, maxTokens)) return runawayAnswer(builder.turn(), eventCount);
    const { choices, usage, system_fingerprint } = chunkSchema.parse(event);
    fingerprint ??= system_fingerprint;
    const choice = choices?.[0];
    if (choice?.delta) builder.add(choice.delta);
    finishReason = choice?.finish_reason || finishReason;
    if (usage?.inputTokens || usage?.outputTokens || usage?.cost) tokens = usage;
  }
  if (finishReason === null || BROKEN_ENDINGS.includes(finishReason))
    throw new BrokenAnswerError('it ended before the answer was complete');
  if (finishReason === 'content_filter') throw new BrokenAnswerError('its content filter stopped the answer');
  return { turn: builder.turn(), cutOff: CUT_OFF_ENDINGS.includes(finishReason), tokens, fingerprint };
}

interface PartialCall {
  readonly index: number;
  readonly id: string;
  name: string;
  arguments: string;
  extras: Body;
}

/**
 * Assembles a streamed message. The SDK's own helper keeps only the last piece of a field that it does not know,
 * and those fields are the reasoning and the signatures that endpoints require back.
 */
class MessageBuilder {
  #text = '';
  readonly #calls: PartialCall[] = [];
  readonly #thinking: unknown[] = [];
  #extras: Body = {};

  add({ role: _role, content, refusal, tool_calls: calls, ...extras }: z.infer<typeof deltaSchema>): void {
    for (const part of Array.isArray(content) ? content : [{ type: 'text', text: content }]) {
      if (part.type === 'text') this.#text += part.text ?? '';
      if (part.type === 'thinking') appendBlocks(this.#thinking, [part]);
    }
    this.#text += refusal ?? '';
    for (const call of calls ?? []) this.#addCall(call);
    this.#extras = joinFields(this.#extras, extras);
  }

  turn(): AssistantTurn {
    const calls = this.#calls.map((call) => ({ ...call, arguments: argumentsOrEmpty(call.arguments) }));
    const wireCalls = calls.map(({ id, name, arguments: args, extras }) => ({
      ...extras,
      id,
      type: 'function',
      function: { name, arguments: args },
    }));
    return {
      role: 'assistant',
      text: this.#text,
      calls: calls.map(({ id, name, arguments: args }) => ({ id, name, arguments: args })),
      native: {
        ...this.#extras,
        role: 'assistant',
        content: this.#content(),
        ...(wireCalls.length > 0 && { tool_calls: wireCalls }),
      },
    };
  }

  /** Mistral takes thinking back only as one part, ahead of the text. */
  #content(): unknown {
    if (this.#thinking.length === 0) return this.#text;
    return [...this.#thinking, ...(this.#text === '' ? [] : [{ type: 'text', text: this.#text }])];
  }

  /** Some endpoints give every call the same index, or none, so a new id also starts a new call. */
  #addCall({ index, id, function: piece, ...extras }: z.infer<typeof callDeltaSchema>): void {
    let call = this.#calls.findLast((each) => each.index === (index ?? 0));
    if (!call || (id && id !== call.id && piece?.name)) {
      call = { index: index ?? 0, id: id || newCallId(), name: '', arguments: '', extras: {} };
      this.#calls.push(call);
    }
    call.name ||= piece?.name ?? '';
    call.arguments += piece?.arguments ?? '';
    call.extras = { ...call.extras, ...extras };
  }
}
