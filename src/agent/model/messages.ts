// Anthropic's Messages API, which Bedrock and Vertex also speak.
import { APIError } from 'openai';
import { z } from 'zod';
import {
  type Answer,
  argumentsOrEmpty,
  BrokenAnswerError,
  type Dialect,
  isRunaway,
  type Prompt,
  RefusedError,
  runawayAnswer,
} from './dialect.ts';
import { type Body, parseJson } from './json.ts';
import { imagesOf } from './tokens.ts';
import type { AssistantTurn, Message } from './types.ts';
import { messagesUsage } from './usage.ts';

/** It is fixed, because a change of budget invalidates the prompt cache. */
const THINKING_BUDGET = 4_096;
const NO_TEXT = '(empty)';

const blockSchema = z.looseObject({ type: z.string() });
const blocksSchema = z.array(blockSchema);
type Block = z.infer<typeof blockSchema>;

const fieldsSchema = z.looseObject({});
const text = z.string().nullish();
const eventSchema = z.object({
  type: z.string(),
  index: z.int().default(0),
  message: z.object({ usage: fieldsSchema.nullish() }).optional(),
  content_block: blockSchema.optional(),
  delta: z.object({ text, thinking: text, signature: text, partial_json: text, stop_reason: text }).default({}),
  usage: fieldsSchema.nullish(),
});
const callSchema = z.object({ id: z.string(), name: z.string() });

export const messages: Dialect = { path: '/v1/messages', body, read };

/** No temperature is sent: newer models refuse one, and older ones do while they think. */
function body(model: string, { messages, tools, maxTokens, thinking }: Prompt): Record<string, unknown> {
  const system = messages.flatMap(({ role, text }) => (role === 'system' ? textBlocks(text) : []));
  const hasRoomForBudget = maxTokens >= 2 * THINKING_BUDGET;
  return {
    model,
    ...(system.length > 0 && { system }),
    messages: alternating(messages.filter(({ role }) => role !== 'system')),
    ...(tools.length > 0 && { tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) }),
    ...(thinking === 'adaptive' && { thinking: { type: 'adaptive' } }),
    ...(thinking === 'budget' && hasRoomForBudget && { thinking: { type: 'enabled', budget_tokens: THINKING_BUDGET } }),
    max_tokens: maxTokens,
    stream: true,
  };
}

/** The results of all the calls in a turn must be in one message, which is the user's. */
function alternating(history: readonly Message[]): Body[] {
  const wire: { role: string; content: Block[] }[] = [];
  for (const message of history) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const blocks = toBlocks(message);
    if (wire.at(-1)?.role !== role) wire.push({ role, content: [] });
    wire.at(-1)?.content.push(...(blocks.length > 0 ? blocks : textBlocks(NO_TEXT)));
  }
  return wire;
}

function toBlocks(message: Message): Block[] {
  if (message.role === 'tool') {
    return [{ type: 'tool_result', tool_use_id: message.callId, content: message.text.toWellFormed() || NO_TEXT }];
  }
  if (message.role === 'assistant') {
    const calls = message.calls.map(({ id, name, arguments: json }) => toolUse({ type: 'tool_use', id, name }, json));
    return blocksSchema.safeParse(message.native).data ?? [...textBlocks(message.text), ...calls];
  }
  const images = imagesOf(message).map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }));
  return [...images, ...textBlocks(message.text)];
}

/** The API refuses a blank text, and half of a surrogate pair. */
function textBlocks(text: string): Block[] {
  return text.trim() === '' ? [] : [{ type: 'text', text: text.toWellFormed() }];
}

function toolUse(block: Block, json: string): Block {
  return { ...block, input: fieldsSchema.catch({}).parse(parseJson(json)) };
}

/** A block as far as it has been streamed. A call's arguments are kept as written, since they may not be JSON. */
interface PartialBlock {
  readonly block: Block;
  json: string;
}

async function read(events: AsyncIterable<unknown>, maxTokens: number): Promise<Answer> {
  const parts = new Map<number, PartialBlock>();
  const usage: Record<string, unknown> = {};
  let stopReason: string | null = null;
  let eventCount = 0;
  for await (const data of events) {
    if (isRunaway(++eventCount, maxTokens)) return runawayAnswer(toTurn([...parts.values()]), eventCount);
    const { index, content_block: block, delta, ...event } = eventSchema.parse(data);
    if (block) parts.set(index, { block, json: '' });
    const part = parts.get(index);
    if (part && event.type === 'content_block_delta') extend(part, delta);
    // The last event's counts are totals, and it has null for those that it does not repeat.
    for (const [field, value] of Object.entries(event.message?.usage ?? event.usage ?? {})) {
      usage[field] = value ?? usage[field];
    }
    stopReason = delta.stop_reason ?? stopReason;
  }
  checkStop(stopReason);
  return { turn: toTurn([...parts.values()]), cutOff: stopReason === 'max_tokens', tokens: messagesUsage.parse(usage) };
}

function extend(part: PartialBlock, delta: z.infer<typeof eventSchema>['delta']): void {
  part.json += delta.partial_json ?? '';
  for (const field of ['text', 'thinking', 'signature'] as const) {
    if (delta[field]) part.block[field] = `${part.block[field] ?? ''}${delta[field]}`;
  }
}

function checkStop(reason: string | null): void {
  if (reason === null) throw new BrokenAnswerError('it ended before the answer was complete');
  if (reason === 'refusal') {
    throw new RefusedError('declined the request under its usage policy. Reword the task, or use another model.');
  }
  // Only a shorter history leaves room for the answer, so this is reported as the refusal of a long prompt is.
  if (reason === 'model_context_window_exceeded') {
    throw new APIError(400, { message: 'The context window was exceeded.' }, undefined, undefined);
  }
}

function toTurn(parts: readonly PartialBlock[]): AssistantTurn {
  const argumentsOf = ({ block, json }: PartialBlock): string =>
    argumentsOrEmpty(json || JSON.stringify(block.input ?? {}));
  const native = parts.flatMap((part) => {
    const { block } = part;
    if (block.type === 'tool_use') return toolUse(block, argumentsOf(part));
    return block.type === 'text' ? textBlocks(String(block.text ?? '')) : block;
  });
  return {
    role: 'assistant',
    text: native.flatMap((block) => (block.type === 'text' ? block.text : [])).join(''),
    calls: parts
      .filter(({ block }) => block.type === 'tool_use')
      .map((part) => ({ ...callSchema.parse(part.block), arguments: argumentsOf(part) })),
    native,
  };
}
