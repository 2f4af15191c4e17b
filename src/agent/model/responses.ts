import { APIError } from 'openai';
import type { ResponseInputItem } from 'openai/resources/responses/responses';
import { z } from 'zod';
import {
  type Answer,
  argumentsOrEmpty,
  BrokenAnswerError,
  type Dialect,
  dataUrl,
  isRunaway,
  type Prompt,
  runawayAnswer,
} from './dialect.ts';
import { imagesOf } from './tokens.ts';
import type { AssistantTurn, Message } from './types.ts';
import { responsesUsage } from './usage.ts';

const typedSchema = z.looseObject({ type: z.string() });
type Item = z.infer<typeof typedSchema>;

const responseSchema = z.object({
  output: z.array(typedSchema).nullish(),
  usage: responsesUsage.nullish().catch(null),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  error: z.looseObject({}).nullish(),
});

const callSchema = z.object({ call_id: z.string(), name: z.string(), arguments: z.string() });
const messageSchema = z.object({
  content: z.array(z.object({ text: z.string().optional(), refusal: z.string().optional() })),
});

const FINAL_EVENT_TYPES = ['response.completed', 'response.incomplete', 'response.failed'];

export const responses: Dialect = { path: '/responses', body, read };

/** The endpoint stores nothing: reasoning comes back encrypted, and is sent again with the rest of the history. */
function body(model: string, { messages, tools, maxTokens, temperature, schema }: Prompt): Record<string, unknown> {
  return {
    model,
    input: messages.flatMap((message) => (message.role === 'assistant' && message.native) || toWire(message)),
    // Turn off strict mode, this API's default, because it would make every optional argument required.
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })) }),
    ...(schema !== undefined && { text: { format: { type: 'json_schema', name: 'call', schema, strict: false } } }),
    ...(temperature !== undefined && { temperature }),
    max_output_tokens: maxTokens,
    store: false,
    include: ['reasoning.encrypted_content'],
    stream: true,
  };
}

function toWire(message: Message): ResponseInputItem[] {
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  const images = imagesOf(message).map((image) => ({
    type: 'input_image' as const,
    image_url: dataUrl(image),
    detail: 'auto' as const,
  }));
  if (images.length > 0) return [{ role: 'user', content: [{ type: 'input_text', text: message.text }, ...images] }];
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text }];
  const calls = message.calls.map(({ id, ...call }) => ({ type: 'function_call' as const, call_id: id, ...call }));
  return message.text === '' ? calls : [{ role: 'assistant', content: message.text }, ...calls];
}

async function read(events: AsyncIterable<unknown>, maxTokens: number): Promise<Answer> {
  // Collect the items as they arrive, because some gateways leave them out of the final event.
  const streamedItems: Item[] = [];
  let eventCount = 0;
  for await (const data of events) {
    if (isRunaway(++eventCount, maxTokens)) return runawayAnswer(toTurn(streamedItems), eventCount);
    const event = typedSchema.parse(data);
    if (event.type === 'error') throw new APIError(undefined, event, undefined, undefined);
    if (event.type === 'response.output_item.done') streamedItems.push(typedSchema.parse(event.item));
    if (FINAL_EVENT_TYPES.includes(event.type)) return toAnswer(event, streamedItems);
  }
  throw new BrokenAnswerError('it ended before the answer was complete');
}

function toAnswer(finalEvent: Item, streamedItems: Item[]): Answer {
  const { output, usage, incomplete_details: incomplete, error } = responseSchema.parse(finalEvent.response);
  if (finalEvent.type === 'response.failed') throw new APIError(undefined, error ?? undefined, 'It failed.', undefined);
  if (incomplete?.reason === 'content_filter') throw new BrokenAnswerError('its content filter stopped the answer');
  const turn = toTurn(output?.length ? output : streamedItems);
  return { turn, cutOff: finalEvent.type === 'response.incomplete', tokens: usage ?? null };
}

function toTurn(output: readonly Item[]): AssistantTurn {
  const items = output.map((item) =>
    item.type === 'function_call' ? { ...item, arguments: argumentsOrEmpty(callSchema.parse(item).arguments) } : item,
  );
  const parts = items.filter(({ type }) => type === 'message').flatMap((item) => messageSchema.parse(item).content);
  const calls = items.filter(({ type }) => type === 'function_call').map((item) => callSchema.parse(item));
  return {
    role: 'assistant',
    text: parts.map(({ text, refusal }) => text ?? refusal ?? '').join(''),
    calls: calls.map(({ call_id: id, ...call }) => ({ id, ...call })),
    native: items,
  };
}
