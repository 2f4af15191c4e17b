import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import { z } from 'zod';
import { ChatDraft, deltaSchema } from './chat-draft.ts';
import {
  type Answer,
  BrokenAnswer,
  type Dialect,
  dataUrl,
  isRunaway,
  type Prompt,
  runaway,
  type TokenCounts,
} from './dialect.ts';
import { imagesOf } from './tokens.ts';
import type { Message } from './types.ts';
import { chatUsage } from './usage.ts';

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
  const draft = new ChatDraft();
  let finish: string | null = null;
  let tokens: TokenCounts | null = null;
  let seen = 0;
  for await (const event of events) {
    if (isRunaway(++seen, maxTokens)) return runaway(draft.turn(), seen);
    const { choices, usage } = chunkSchema.parse(event);
    const choice = choices?.[0];
    if (choice?.delta) draft.add(choice.delta);
    finish = choice?.finish_reason || finish;
    if (usage?.inputTokens || usage?.outputTokens || usage?.cost) tokens = usage;
  }
  if (finish === null || finish === 'error') throw new BrokenAnswer('it ended before the answer was complete');
  if (finish === 'content_filter') throw new BrokenAnswer('its content filter stopped the answer');
  return { turn: draft.turn(), cutOff: finish === 'length', tokens };
}
