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
import { imagesOf } from './tokens.ts';
import type { AssistantTurn, Message } from './types.ts';
import { chatUsage } from './usage.ts';

const text = z.string().nullish();

const callDeltaSchema = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});

const deltaSchema = z.looseObject({
  content: text,
  refusal: text,
  tool_calls: z.array(callDeltaSchema).nullish(),
});

const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: z.string().nullish() })).nullish(),
  usage: chatUsage.nullish().catch(null),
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
  let eventCount = 0;
  for await (const event of events) {
    if (isRunaway(++eventCount, maxTokens)) return runawayAnswer(builder.turn(), eventCount);
    const { choices, usage } = chunkSchema.parse(event);
    const choice = choices?.[0];
    if (choice?.delta) builder.add(choice.delta);
    finishReason = choice?.finish_reason || finishReason;
    if (usage?.inputTokens || usage?.outputTokens || usage?.cost) tokens = usage;
  }
  if (finishReason === null || finishReason === 'error')
    throw new BrokenAnswerError('it ended before the answer was complete');
  if (finishReason === 'content_filter') throw new BrokenAnswerError('its content filter stopped the answer');
  return { turn: builder.turn(), cutOff: finishReason === 'length', tokens };
}

type Fields = Map<string, unknown>;

interface PartialCall {
  readonly index: number;
  readonly id: string;
  name: string;
  arguments: string;
  extras: Record<string, unknown>;
}

/**
 * Assembles a streamed message. The SDK's own helper keeps only the last piece of a field that it does not know,
 * and those fields are the reasoning and the signatures that endpoints require back.
 */
class MessageBuilder {
  #text = '';
  readonly #calls: PartialCall[] = [];
  readonly #extras: Fields = new Map();

  add({ role: _role, content, refusal, tool_calls: calls, ...extras }: z.infer<typeof deltaSchema>): void {
    this.#text += (content ?? '') + (refusal ?? '');
    for (const call of calls ?? []) this.#addCall(call);
    for (const [field, piece] of Object.entries(extras)) append(this.#extras, field, piece);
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
        ...Object.fromEntries(this.#extras),
        role: 'assistant',
        content: this.#text,
        ...(wireCalls.length > 0 && { tool_calls: wireCalls }),
      },
    };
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

function append(fields: Fields, field: string, piece: unknown): void {
  const previous = fields.get(field);
  if (typeof previous === 'string' && typeof piece === 'string') fields.set(field, previous + piece);
  else if (Array.isArray(previous) && Array.isArray(piece)) for (const item of piece) previous.push(item);
  else if (piece !== null) fields.set(field, piece);
}
