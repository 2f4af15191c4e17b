import type { Message, ModelImage, ToolDefinition } from './types.ts';

/** Prose runs to about 4 bytes a token and code to about 3.5. The lower figure overestimates, which is safer. */
export const BYTES_PER_TOKEN = 3.5;
const FRAMING_TOKENS = 8;
/** Servers scale an image down until it takes about this many tokens. */
const IMAGE_TOKENS = 1_500;
const MAX_ANSWER_TOKENS = 16_000;
const ANSWER_SHARE_OF_WINDOW = 1 / 5;

/** Returns the tokens that are reserved for the answer, which are also the default limit on its length. */
export function answerBudget(window: number): number {
  return Math.min(MAX_ANSWER_TOKENS, Math.floor(window * ANSWER_SHARE_OF_WINDOW));
}

const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN) + FRAMING_TOKENS;

/** An estimate that needs no tokenizer, since every model has its own. */
export function estimateTokens(messages: readonly Message[], tools: readonly ToolDefinition[] = []): number {
  const texts = messages.flatMap((message) => [
    message.text,
    ...(message.role === 'assistant' ? message.calls.map((call) => call.name + call.arguments) : []),
  ]);
  const written = [...texts, ...tools.map((tool) => JSON.stringify(tool))];
  return written.reduce((sum, text) => sum + tokensIn(text), messages.flatMap(imagesOf).length * IMAGE_TOKENS);
}

export function imagesOf(message: Message): readonly ModelImage[] {
  return (message.role === 'user' && message.images) || [];
}
