import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelSpec } from '../../config/models.ts';
import type { Price } from '../../config/prices.ts';
import { chat } from './chat.ts';
import type { Answer, Prompt } from './dialect.ts';
import { callSchemaOf, inPlainTurns } from './emulation.ts';
import { explainFailure, type Failure } from './failure.ts';
import type { Habits } from './habits.ts';
import { priced } from './price.ts';
import { QUIRKS } from './quirks.ts';
import { responses } from './responses.ts';
import { callsInText } from './text-calls.ts';
import { answerRoom, estimateTokens, imagesOf } from './tokens.ts';
import { postForEvents } from './transport.ts';
import { WINDOW_CURE, wasTruncated } from './truncation.ts';
import type { AssistantTurn, ModelFault, ModelReply, ModelRequest, Usage } from './types.ts';

/** A longer wait is handed to the caller, who need not hold a worker through it. */
const MAX_WAIT_MS = 20_000;
/** Asked for even when the prompt seems to fill the window, since its size is only an estimate. */
const MIN_ANSWER_TOKENS = 256;
const DIALECTS = { chat, responses };

export interface Patience {
  /** One retry for each, after that wait or the one that the endpoint asks for. */
  readonly retryDelaysMs: readonly number[];
  /** How long the endpoint may send nothing. An answer that keeps coming has no time limit. */
  readonly silenceMs: number;
}

export interface Route extends Patience {
  readonly model: ModelSpec;
  readonly habits: Habits;
  readonly headers: Readonly<Record<string, string>>;
}

/** One answer, or the fault that outlasted the retries. Rejects only with the signal's reason. */
export async function complete(route: Route, request: ModelRequest): Promise<ModelReply> {
  const { signal } = request;
  for (let retries = 0; ; retries++) {
    const result = await askAdapting(route, request);
    if ('ok' in result) return result;
    const { fault, transient, waitMs } = result;
    const delayMs = route.retryDelaysMs[retries];
    if (!transient || delayMs === undefined || (waitMs ?? 0) > MAX_WAIT_MS) return { ok: false, fault };
    await sleep(waitMs ?? delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** Asks again at once for as long as each refusal shows how to change the request. */
async function askAdapting(route: Route, request: ModelRequest): Promise<ModelReply | Failure> {
  const { model, habits, headers, silenceMs } = route;
  const { signal } = request;
  const dialect = DIALECTS[model.endpoint.api];
  const hasImages = request.messages.flatMap(imagesOf).length > 0;

  for (let adaptations = 0; ; adaptations++) {
    const prompt = await promptFor(route, request);
    const body = habits.mend(dialect.body(model.id, prompt));
    signal.throwIfAborted();
    try {
      const events = postForEvents(model.endpoint, { path: dialect.path, headers, body, silenceMs, signal });
      return toReply(await dialect.read(events, prompt.maxTokens), prompt, request, model);
    } catch (error) {
      signal.throwIfAborted();
      const failure = explainFailure(error, model, hasImages);
      const { fault, quirks = [] } = failure;
      const isCured = fault.type === 'overflow' ? makeRoom(fault, prompt, route) : habits.adapt(quirks, body);
      if (!isCured || adaptations === QUIRKS.length) return failure;
    }
  }
}

async function promptFor({ model, habits }: Route, request: ModelRequest): Promise<Prompt> {
  const { messages, tools, temperature } = request;
  const wanted = Math.min(request.maxTokens ?? Infinity, model.maxTokens ?? Infinity);
  const left = Math.max(MIN_ANSWER_TOKENS, habits.window - estimateTokens(messages, tools));
  const maxTokens = Math.floor(Math.min(left, wanted === Infinity ? answerRoom(habits.window) : wanted));
  const { toolCalls } = habits;
  if (toolCalls === 'native' || tools.length === 0) return { messages, tools, maxTokens, temperature };
  const schema = toolCalls === 'json' ? callSchemaOf(tools) : undefined;
  return { messages: await inPlainTurns(messages, tools), tools: [], maxTokens, temperature, schema };
}

/** Learns the window. True if the prompt fits it, and only the room asked for the answer did not. */
function makeRoom({ window }: ModelFault & { type: 'overflow' }, prompt: Prompt, { habits }: Route): boolean {
  if (window === null) return false;
  habits.learnWindow(window);
  const size = estimateTokens(prompt.messages, prompt.tools);
  return size + prompt.maxTokens > window && size + answerRoom(window) <= window;
}

function toReply(answer: Answer, prompt: Prompt, request: ModelRequest, model: ModelSpec): ModelReply {
  const { tokens, cutOff } = answer;
  if (tokens && wasTruncated(prompt.messages, tokens)) {
    const sent = estimateTokens(prompt.messages, prompt.tools);
    const message =
      `The endpoint of ${model.name} silently truncated the prompt: it read ${tokens.inputTokens} tokens ` +
      `of about ${sent}, so its answer was discarded. ${WINDOW_CURE}`;
    return { ok: false, fault: { type: 'refused', message, keptTokens: tokens.inputTokens } };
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
  return priced({ cachedTokens: 0, ...tokens, inputTokens, outputTokens }, price);
}
