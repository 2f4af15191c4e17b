import type { TokenCounts } from './dialect.ts';
import type { Message } from './types.ts';

/** Tokenizers split text at least this finely before they look anything up. */
const PIECE = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const USUAL_BYTES_PER_TOKEN = 4;
const TOLERANCE = 0.7;
/** No server keeps less than this. A lower count is a placeholder, or leaves out what was cached. */
const MIN_KEPT_TOKENS = 900;

/** Whether the server counted fewer tokens than the prompt can have, which means that it dropped a part. */
export function wasTruncated(messages: readonly Message[], { inputTokens, cachedTokens }: TokenCounts): boolean {
  if (inputTokens < MIN_KEPT_TOKENS) return false;
  // A template may leave out the model's own earlier words, so they do not count.
  const text = messages.flatMap((message) => (message.role === 'assistant' ? [] : message.text)).join('\n');
  const needed = (inputTokens + cachedTokens) / TOLERANCE;
  return Buffer.byteLength(text) / USUAL_BYTES_PER_TOKEN > needed && (text.match(PIECE)?.length ?? 0) > needed;
}

export const WINDOW_CURE =
  "Raise the server's context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, --max-model-len for vLLM), " +
  'and give the same number as AGENT_MODEL_WINDOW, or as `context_window` in AGENT_MODELS_FILE.';
