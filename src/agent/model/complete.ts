import { setTimeout as sleep } from 'node:timers/promises';
import { speaksMessages } from '../../config/apis.ts';
import type { ModelSpec } from '../../config/models.ts';
import type { Price } from '../../config/prices.ts';
import { bindHistory, refusesThinking, withoutThinking } from './binding.ts';
import { withCaching } from './caching.ts';
import { chat } from './chat.ts';
import { type Answer, type Prompt, RefusedError, type TokenCounts } from './dialect.ts';
import { callSchemaOf, callsInText, emulateTools } from './emulation.ts';
import { explainFailure, type RequestFailure, WINDOW_REMEDY } from './failure.ts';
import type { Body } from './json.ts';
import { messages as messagesDialect } from './messages.ts';
import { postForMessageEvents } from './messages-client.ts';
import { OLLAMA_FINGERPRINT, ollamaWindow } from './ollama.ts';
import { PartialUsage } from './partial-usage.ts';
import { type LearnedQuirks, QUIRKS } from './quirks.ts';
import { responses } from './responses.ts';
import { answerBudget, estimateTokens, imagesOf } from './tokens.ts';
import { postForEvents } from './transport.ts';
import type { AssistantTurn, Message, ModelError, ModelReply, ModelRequest, Usage } from './types.ts';
import { addUsage, priceUsage } from './usage.ts';

/** A longer wait is left to the caller, which can free its worker in the meantime. */
const MAX_WAIT_MS = 20_000;
/** This many tokens are requested even when the prompt seems to fill the window, since its size is an estimate. */
const MIN_ANSWER_TOKENS = 256;
const EMPTY_TURN: AssistantTurn = { role: 'assistant', text: '', calls: [] };

const MESSAGES_CLIENT = { dialect: messagesDialect, post: postForMessageEvents };
const CLIENTS = {
  chat: { dialect: chat, post: postForEvents },
  responses: { dialect: responses, post: postForEvents },
  messages: MESSAGES_CLIENT,
  bedrock: MESSAGES_CLIENT,
  vertex: MESSAGES_CLIENT,
};

/** Tokenizers split text at least this finely, so the number of matches is a lower bound on the tokens. */
const PRETOKEN = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
const PROSE_BYTES_PER_TOKEN = 4;
/** The prompt was truncated if the server counts less than this share of its fewest possible tokens. */
const TRUNCATION_RATIO = 0.7;
/** No server truncates to less than this. A lower count is a placeholder, or leaves out what was cached. */
const MIN_KEPT_TOKENS = 900;

type Success = Extract<ModelReply, { ok: true }>;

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
  const discarded: Usage[] = [];
  for (let retries = 0; ; retries++) {
    const result = await sendAdapting(target, request, discarded);
    if ('turn' in result) return { ...result, usage: discarded.reduce(addUsage, result.usage) };
    const { error, transient, waitMs } = result;
    const delayMs = target.retryDelaysMs[retries];
    if (!transient || delayMs === undefined || (waitMs ?? 0) > MAX_WAIT_MS) {
      return { ok: false, error, ...(discarded.length > 0 && { usage: discarded.reduce(addUsage) }) };
    }
    await sleep(waitMs ?? delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** Resends at once for as long as each refusal shows how to change the request. */
async function sendAdapting(
  target: ModelTarget,
  original: ModelRequest,
  discarded: Usage[],
): Promise<Success | RequestFailure> {
  const { model } = target;
  let request = original;

  for (let adaptations = 0; ; adaptations++) {
    const history = bindHistory(model, request);
    const prompt = await promptFor(target, { ...request, messages: history.messages });
    const body = bodyFor(target, prompt);
    try {
      const answer = await sendOnce(target, { prompt, body, signal: request.signal }, discarded);
      const reply = await toReply(answer, prompt, request, target, discarded);
      return 'turn' in reply ? { ...reply, turn: history.bind(reply.turn) } : reply;
    } catch (cause) {
      request.signal.throwIfAborted();
      if (request === original && refusesThinking(cause)) {
        request = { ...original, messages: original.messages.map(withoutThinking) };
        continue;
      }
      const failure = toFailure(cause, model, request);
      if (!learnFrom(failure, prompt, body, target) || adaptations >= QUIRKS.length) return failure;
    }
  }
}

function bodyFor({ model, learned, headers }: ModelTarget, prompt: Prompt): Body {
  const body = CLIENTS[model.endpoint.api].dialect.body(model.id, prompt);
  const [shared] = prompt.messages.flatMap((each) =>
    each.role === 'user' ? each.text.slice(0, each.sharedLength ?? 0) : [],
  );
  return learned.patch(withCaching(body, model, headers['x-agent-task'] ?? '', shared));
}

/** If the answer breaks off, what the provider bills for it is added to `discarded`. */
async function sendOnce(
  { model, headers, idleTimeoutMs }: ModelTarget,
  { prompt, body, signal }: { prompt: Prompt; body: Body; signal: AbortSignal },
  discarded: Usage[],
): Promise<Answer> {
  const { dialect, post } = CLIENTS[model.endpoint.api];
  const partial = new PartialUsage();
  signal.throwIfAborted();
  try {
    const events = post(model.endpoint, { path: dialect.path, headers, body, idleTimeoutMs, signal });
    return await dialect.read(partial.follow(events), prompt.maxTokens);
  } catch (cause) {
    const { tokens } = partial;
    if (tokens) discarded.push(usageOf({ tokens, turn: EMPTY_TURN }, prompt, model.price));
    throw cause;
  }
}

function toFailure(cause: unknown, model: ModelSpec, { messages }: ModelRequest): RequestFailure {
  if (cause instanceof RefusedError) return refusal(model, cause.message);
  return explainFailure(cause, model, messages.flatMap(imagesOf).length > 0);
}

function refusal({ name }: ModelSpec, what: string, details: { keptTokens?: number } = {}): RequestFailure {
  const message = `The endpoint of ${name} ${what}`;
  return { error: { type: 'refused', message, ...details }, transient: false, waitMs: null };
}

/** Returns true if the next request will differ in a way that may help. */
function learnFrom({ error, quirks = [] }: RequestFailure, prompt: Prompt, body: Body, target: ModelTarget): boolean {
  if (error.type === 'overflow') return learnFromOverflow(error, prompt, target);
  // The patches are for OpenAI's dialects, and would make a Messages request invalid.
  return !speaksMessages(target.model.endpoint.api) && target.learned.adapt(quirks, body);
}

async function promptFor({ model, learned }: ModelTarget, request: ModelRequest): Promise<Prompt> {
  const { messages, tools, temperature } = request;
  const requestedTokens = Math.min(request.maxTokens ?? Infinity, model.maxTokens ?? Infinity);
  const freeTokens = Math.max(MIN_ANSWER_TOKENS, learned.window - estimateTokens(messages, tools));
  const maxTokens = Math.floor(
    Math.min(freeTokens, requestedTokens === Infinity ? answerBudget(learned.window) : requestedTokens),
  );
  const { toolCalls } = learned;
  const prompt = { messages, tools, maxTokens, temperature, thinking: model.thinking };
  if (toolCalls === 'native' || tools.length === 0) return prompt;
  const schema = toolCalls === 'json' ? callSchemaOf(tools) : undefined;
  return { ...prompt, messages: await emulateTools(messages, tools), tools: [], schema };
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

async function toReply(
  answer: Answer,
  prompt: Prompt,
  request: ModelRequest,
  target: ModelTarget,
  discarded: Usage[],
): Promise<Success | RequestFailure> {
  const { model } = target;
  const { tokens, cutOff } = answer;
  const usage = usageOf(answer, prompt, model.price);
  if (tokens && (wasTruncated(prompt.messages, tokens) || (await exceedsOllama(answer, prompt, request, target)))) {
    discarded.push(usage);
    const sentTokens = estimateTokens(prompt.messages, prompt.tools);
    const what =
      `silently truncated the prompt: it read ${tokens.inputTokens} tokens ` +
      `of about ${sentTokens}, so its answer was discarded. ${WINDOW_REMEDY}`;
    return refusal(model, what, { keptTokens: tokens.inputTokens });
  }
  return { ok: true, turn: withTextCalls(answer, prompt, request), cutOff, usage };
}

function withTextCalls({ turn, cutOff }: Answer, prompt: Prompt, { tools }: ModelRequest): AssistantTurn {
  if (cutOff || tools.length === 0 || turn.calls.length > 0) return turn;
  // With emulated tools the model is told to stop after one call. Drop later calls, which rest on a made-up result.
  const calls = callsInText(turn.text, tools).slice(0, prompt.tools.length === 0 ? 1 : undefined);
  return calls.length > 0 ? { role: 'assistant', text: '', calls } : turn;
}

/** Estimates the counts that the endpoint omits or reports as zero, so that the task's token limit still applies. */
function usageOf({ tokens, turn }: Omit<Answer, 'cutOff'>, { messages, tools }: Prompt, price: Price | null): Usage {
  const inputTokens = tokens?.inputTokens || estimateTokens(messages, tools);
  const outputTokens = tokens?.outputTokens || estimateTokens([turn]);
  return priceUsage({ cachedTokens: 0, ...tokens, inputTokens, outputTokens }, price);
}

/** A prompt is kept within the window that is assumed, so only a smaller window can have cut it. */
async function exceedsOllama(
  { fingerprint }: Answer,
  { messages, tools }: Prompt,
  { signal }: ModelRequest,
  { model, learned, headers }: ModelTarget,
): Promise<boolean> {
  const window = fingerprint === OLLAMA_FINGERPRINT ? await ollamaWindow(model, { headers, signal }) : null;
  return window !== null && window < Math.min(learned.window, estimateTokens(messages, tools));
}

/** Whether the server counted fewer tokens than the prompt can have, which means that it dropped a part. */
function wasTruncated(messages: readonly Message[], { inputTokens, cachedTokens }: TokenCounts): boolean {
  if (inputTokens < MIN_KEPT_TOKENS) return false;
  // Skip the model's earlier turns, because a chat template may leave them out.
  const text = messages.flatMap((message) => (message.role === 'assistant' ? [] : message.text)).join('\n');
  const threshold = (inputTokens + cachedTokens) / TRUNCATION_RATIO;
  return Buffer.byteLength(text) / PROSE_BYTES_PER_TOKEN > threshold && (text.match(PRETOKEN)?.length ?? 0) > threshold;
}
