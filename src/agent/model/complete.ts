import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelSpec } from '../../config/models.ts';
import type { Price } from '../../config/prices.ts';
import { chat } from './chat.ts';
import type { Answer, Prompt, TokenCounts } from './dialect.ts';
import { callSchemaOf, callsInText, emulateTools } from './emulation.ts';
import { explainFailure, type RequestFailure, WINDOW_REMEDY } from './failure.ts';
import { type LearnedQuirks, QUIRKS } from './quirks.ts';
import { responses } from './responses.ts';
import { answerBudget, estimateTokens, imagesOf } from './tokens.ts';
import { postForEvents } from './transport.ts';
import type { AssistantTurn, Message, ModelError, ModelReply, ModelRequest, Usage } from './types.ts';
import { priceUsage } from './usage.ts';

/** A longer wait is left to the caller, which can free its worker in the meantime. */
const MAX_WAIT_MS = 20_000;
/** This many tokens are requested even when the prompt seems to fill the window, since its size is an estimate. */
const MIN_ANSWER_TOKENS = 256;
const DIALECTS = { chat, responses };

/** Tokenizers split text at least this finely, so the number of matches is a lower bound on the tokens. */
const PRETOKEN = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const PROSE_BYTES_PER_TOKEN = 4;
/** The prompt was truncated if the server counts less than this share of its fewest possible tokens. */
const TRUNCATION_RATIO = 0.7;
/** No server truncates to less than this. A lower count is a placeholder, or leaves out what was cached. */
const MIN_KEPT_TOKENS = 900;

export interface RetryPolicy {
  /** There is one retry for each delay. A delay that the endpoint asks for takes precedence. */
  readonly retryDelaysMs: readonly number[];
  /** How long the endpoint may send nothing. An answer that keeps coming has no time limit. */
  readonly idleTimeoutMs: number;
}

export interface ModelTarget extends RetryPolicy {
  readonly model: ModelSpec;
  readonly learned: LearnedQuirks;
  readonly headers: Readonly<Record<string, string>>;
}

/**
 * Returns one answer, or the error that remains after the retries. Rejects only with the signal's reason.
 * An answer that broke off or was discarded is not charged, although the provider may bill it.
 */
export async function complete(target: ModelTarget, request: ModelRequest): Promise<ModelReply> {
  const { signal } = request;
  for (let retries = 0; ; retries++) {
    const result = await sendAdapting(target, request);
    if ('ok' in result) return result;
    const { error, transient, waitMs } = result;
    const delayMs = target.retryDelaysMs[retries];
    if (!transient || delayMs === undefined || (waitMs ?? 0) > MAX_WAIT_MS) return { ok: false, error };
    await sleep(waitMs ?? delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** Resends at once for as long as each refusal shows how to change the request. */
async function sendAdapting(target: ModelTarget, request: ModelRequest): Promise<ModelReply | RequestFailure> {
  const { model, learned, headers, idleTimeoutMs } = target;
  const { signal } = request;
  const dialect = DIALECTS[model.endpoint.api];
  const hasImages = request.messages.flatMap(imagesOf).length > 0;

  for (let adaptations = 0; ; adaptations++) {
    const prompt = await promptFor(target, request);
    const body = learned.patch(dialect.body(model.id, prompt));
    signal.throwIfAborted();
    try {
      const events = postForEvents(model.endpoint, { path: dialect.path, headers, body, idleTimeoutMs, signal });
      return toReply(await dialect.read(events, prompt.maxTokens), prompt, request, model);
    } catch (cause) {
      signal.throwIfAborted();
      const failure = explainFailure(cause, model, hasImages);
      const { error, quirks = [] } = failure;
      const canRetry =
        error.type === 'overflow' ? learnFromOverflow(error, prompt, target) : learned.adapt(quirks, body);
      if (!canRetry || adaptations === QUIRKS.length) return failure;
    }
  }
}

async function promptFor({ model, learned }: ModelTarget, request: ModelRequest): Promise<Prompt> {
  const { messages, tools, temperature } = request;
  const requestedTokens = Math.min(request.maxTokens ?? Infinity, model.maxTokens ?? Infinity);
  const freeTokens = Math.max(MIN_ANSWER_TOKENS, learned.window - estimateTokens(messages, tools));
  const maxTokens = Math.floor(
    Math.min(freeTokens, requestedTokens === Infinity ? answerBudget(learned.window) : requestedTokens),
  );
  const { toolCalls } = learned;
  if (toolCalls === 'native' || tools.length === 0) return { messages, tools, maxTokens, temperature };
  const schema = toolCalls === 'json' ? callSchemaOf(tools) : undefined;
  return { messages: await emulateTools(messages, tools), tools: [], maxTokens, temperature, schema };
}

/** Records the window. Returns true if the prompt fits it, and only the answer's token limit was too high. */
function learnFromOverflow(
  { window }: ModelError & { type: 'overflow' },
  prompt: Prompt,
  { learned }: ModelTarget,
): boolean {
  if (window === null) return false;
  learned.learnWindow(window);
  const size = estimateTokens(prompt.messages, prompt.tools);
  return size + prompt.maxTokens > window && size + answerBudget(window) <= window;
}

function toReply(answer: Answer, prompt: Prompt, request: ModelRequest, model: ModelSpec): ModelReply {
  const { tokens, cutOff } = answer;
  if (tokens && wasTruncated(prompt.messages, tokens)) {
    const sentTokens = estimateTokens(prompt.messages, prompt.tools);
    const message =
      `The endpoint of ${model.name} silently truncated the prompt: it read ${tokens.inputTokens} tokens ` +
      `of about ${sentTokens}, so its answer was discarded. ${WINDOW_REMEDY}`;
    return { ok: false, error: { type: 'refused', message, keptTokens: tokens.inputTokens } };
  }
  return {
    ok: true,
    turn: withTextCalls(answer, prompt, request),
    cutOff,
    usage: usageOf(answer, prompt, model.price),
  };
}

function withTextCalls({ turn, cutOff }: Answer, prompt: Prompt, { tools }: ModelRequest): AssistantTurn {
  if (cutOff || tools.length === 0 || turn.calls.length > 0) return turn;
  // With emulated tools the model is told to stop after one call. Drop later calls, which rest on a made-up result.
  const calls = callsInText(turn.text, tools).slice(0, prompt.tools.length === 0 ? 1 : undefined);
  return calls.length > 0 ? { role: 'assistant', text: '', calls } : turn;
}

/** Estimates the counts that the endpoint omits or reports as zero, so that the task's token limit still applies. */
function usageOf({ tokens, turn }: Answer, { messages, tools }: Prompt, price: Price | null): Usage {
  const inputTokens = tokens?.inputTokens || estimateTokens(messages, tools);
  const outputTokens = tokens?.outputTokens || estimateTokens([turn]);
  return priceUsage({ cachedTokens: 0, ...tokens, inputTokens, outputTokens }, price);
}

/** Whether the server counted fewer tokens than the prompt can have, which means that it dropped a part. */
function wasTruncated(messages: readonly Message[], { inputTokens, cachedTokens }: TokenCounts): boolean {
  if (inputTokens < MIN_KEPT_TOKENS) return false;
  // Skip the model's earlier turns, because a chat template may leave them out.
  const text = messages.flatMap((message) => (message.role === 'assistant' ? [] : message.text)).join('\n');
  const threshold = (inputTokens + cachedTokens) / TRUNCATION_RATIO;
  return Buffer.byteLength(text) / PROSE_BYTES_PER_TOKEN > threshold && (text.match(PRETOKEN)?.length ?? 0) > threshold;
}
