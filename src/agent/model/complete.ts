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
/** Asked for even when the prompt seems to fill the window, since its size is only an estimate. */
const MIN_ANSWER_TOKENS = 256;
const DIALECTS = { chat, responses };

/** Tokenizers split text at least this finely before they look anything up. */
const PRETOKEN = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const PROSE_BYTES_PER_TOKEN = 4;
/** A count below this share of the prompt's fewest possible tokens means that it was truncated. */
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

/** Returns one answer, or the error that remains after the retries. Rejects only with the signal's reason. */
export async function complete(target: ModelTarget, request: ModelRequest): Promise<ModelReply> {
  const { signal } = request;
  for (let retries = 0; ; retries++) {
    const result = await sendAdapting(target, request);
    if ('ok' in result) return result;
    const { error, transient, waitMs } = result;
    const delayMs = target.retryDelaysMs[retries];
    if (!transient || delayMs === undefined || (waitMs ?? 0) > MAX_WAIT_MS) return { ok: false, error: error };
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
  const wanted = Math.min(request.maxTokens ?? Infinity, model.maxTokens ?? Infinity);
  const left = Math.max(MIN_ANSWER_TOKENS, learned.window - estimateTokens(messages, tools));
  const maxTokens = Math.floor(Math.min(left, wanted === Infinity ? answerBudget(learned.window) : wanted));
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
    const sent = estimateTokens(prompt.messages, prompt.tools);
    const message =
      `The endpoint of ${model.name} silently truncated the prompt: it read ${tokens.inputTokens} tokens ` +
      `of about ${sent}, so its answer was discarded. ${WINDOW_REMEDY}`;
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
  // A model that was told to stop after one call, and goes on, has made up that call's result.
  const calls = callsInText(turn.text, tools).slice(0, prompt.tools.length === 0 ? 1 : undefined);
  return calls.length > 0 ? { role: 'assistant', text: '', calls } : turn;
}

/** Some endpoints send no usage, or zeros. An estimate keeps the task's token limit in force. */
function usageOf({ tokens, turn }: Answer, { messages, tools }: Prompt, price: Price | null): Usage {
  const inputTokens = tokens?.inputTokens || estimateTokens(messages, tools);
  const outputTokens = tokens?.outputTokens || estimateTokens([turn]);
  return priceUsage({ cachedTokens: 0, ...tokens, inputTokens, outputTokens }, price);
}

/** Whether the server counted fewer tokens than the prompt can have, which means that it dropped a part. */
function wasTruncated(messages: readonly Message[], { inputTokens, cachedTokens }: TokenCounts): boolean {
  if (inputTokens < MIN_KEPT_TOKENS) return false;
  // A template may leave out the model's own earlier words, so they do not count.
  const text = messages.flatMap((message) => (message.role === 'assistant' ? [] : message.text)).join('\n');
  const needed = (inputTokens + cachedTokens) / TRUNCATION_RATIO;
  return Buffer.byteLength(text) / PROSE_BYTES_PER_TOKEN > needed && (text.match(PRETOKEN)?.length ?? 0) > needed;
}
