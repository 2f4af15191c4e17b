import type { Message, ToolDefinition } from '../domain/model.ts';

/** Prose runs to about 4 bytes a token and code to about 3.5. Counting high is the safer mistake. */
export const BYTES_PER_TOKEN = 3.5;
const FRAMING_TOKENS = 8;

const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN) + FRAMING_TOKENS;

/** An estimate that needs no tokenizer, since every model has its own. */
export function estimateTokens(messages: readonly Message[], tools: readonly ToolDefinition[] = []): number {
  const texts = messages.flatMap((message) => [
    message.text,
    ...(message.role === 'assistant' ? message.calls.map((call) => call.name + call.arguments) : []),
  ]);
  return [...texts, ...tools.map((tool) => JSON.stringify(tool))].reduce((sum, text) => sum + tokensIn(text), 0);
}
