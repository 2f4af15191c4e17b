import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelSpec, Price } from '../config/models.ts';
import type { ModelReply, ModelRequest, Usage } from '../domain/model.ts';
import { chat } from './chat.ts';
import type { Answer } from './dialect.ts';
import { explainFailure } from './failure.ts';
import { responses } from './responses.ts';
import { estimateTokens } from './tokens.ts';
import { postForEvents } from './transport.ts';

/** A longer wait is handed to the caller, who need not hold a worker through it. */
const MAX_WAIT_MS = 20_000;
const TOKENS_PER_PRICE_UNIT = 1_000_000;
const DIALECTS = { chat, responses };

export interface Route {
  readonly model: ModelSpec;
  readonly headers: Readonly<Record<string, string>>;
  /** One retry for each, after that wait or the one that the endpoint asks for. */
  readonly retryDelaysMs: readonly number[];
}

/** One answer, or the fault that outlasted the retries. Rejects only with the signal's reason. */
export async function complete({ model, headers, retryDelaysMs }: Route, request: ModelRequest): Promise<ModelReply> {
  const { signal } = request;
  const dialect = DIALECTS[model.endpoint.api];
  const post = { path: dialect.path, headers, body: dialect.body(model.id, request), signal };

  for (let retries = 0; ; retries++) {
    signal.throwIfAborted();
    try {
      const answer = await dialect.read(await postForEvents(model.endpoint, post));
      return { ok: true, turn: answer.turn, cutOff: answer.cutOff, usage: usageOf(answer, request, model.price) };
    } catch (error) {
      signal.throwIfAborted();
      const { fault, transient, waitMs } = explainFailure(error, model);
      const delayMs = retryDelaysMs[retries];
      if (!transient || delayMs === undefined || (waitMs ?? 0) > MAX_WAIT_MS) return { ok: false, fault };
      await sleep(waitMs ?? delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** Some endpoints send no usage, or zeros. An estimate keeps the task's token limit in force. */
function usageOf({ tokens, turn }: Answer, { messages, tools }: ModelRequest, price: Price | null): Usage {
  const inputTokens = tokens?.inputTokens || estimateTokens(messages, tools);
  const outputTokens = tokens?.outputTokens || estimateTokens([turn]);
  const cachedTokens = Math.min(tokens?.cachedTokens ?? 0, inputTokens);
  const usd =
    price &&
    ((inputTokens - cachedTokens) * price.input + cachedTokens * price.cached + outputTokens * price.output) /
      TOKENS_PER_PRICE_UNIT;
  return { inputTokens, cachedTokens, outputTokens, usd };
}
