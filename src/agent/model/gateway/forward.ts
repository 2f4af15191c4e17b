import { once } from 'node:events';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { APIConnectionError, APIError } from 'openai';
import type { ModelSpec } from '../../../config/models.ts';
import type { Price } from '../../../config/prices.ts';
import type { TokenCounts } from '../dialect.ts';
import { explainFailure } from '../failure.ts';
import type { Body } from '../json.ts';
import { parseJson } from '../json.ts';
import { BYTES_PER_TOKEN } from '../tokens.ts';
import { send } from '../transport.ts';
import type { ModelReply, Usage } from '../types.ts';
import { priceUsage } from '../usage.ts';
import type { ModelApi } from './apis.ts';

/** A shorter key is not redacted, because it is a placeholder such as `none`, which an answer may well contain. */
const MIN_SECRET_LENGTH = 12;
const ANSWER_HEADERS = ['content-type', 'retry-after', 'retry-after-ms'];
/** Stands in for the answer, since the budget hooks need only its cost. */
const EMPTY_TURN = { role: 'assistant', text: '', calls: [] } as const;
const MAX_DEPTH = 16;
/** Where the four APIs put what a model wrote. */
const OUTPUT_KEYS = new Set(['content', 'text', 'delta', 'arguments', 'partial_json', 'thinking', 'reasoning_content']);

export interface ForwardedCall {
  readonly model: ModelSpec;
  readonly api: ModelApi;
  readonly requestUrl: URL;
  readonly agentHeaders: IncomingHttpHeaders;
  readonly ownHeaders: Readonly<Record<string, string>>;
  readonly body: Body;
  /** Aborts when the agent hangs up. */
  readonly signal: AbortSignal;
}

/** Sends a call to the endpoint and streams the answer back. It leaves `response` open, unless the answer broke off. */
export async function forward(call: ForwardedCall, response: ServerResponse): Promise<ModelReply> {
  const { model, api, signal } = call;
  const meter = new UsageMeter(api, Buffer.byteLength(JSON.stringify(call.body)));
  const replyWithUsage = (isComplete: boolean): ModelReply => ({
    ok: true,
    turn: EMPTY_TURN,
    cutOff: !isComplete,
    usage: meter.close(isComplete, model.price),
  });
  let answer: Response;
  try {
    answer = await sendUpstream(call);
  } catch (cause) {
    // Charge an aborted call too, because the provider bills it.
    if (signal.aborted) return replyWithUsage(false);
    const { error } = explainFailure(new APIConnectionError({ cause: cause as Error }), model);
    writeError(response, 502, error.message);
    return { ok: false, error };
  }
  if (!answer.ok) return forwardFailure(answer, model, response);

  writeHead(response, answer);
  try {
    for await (const lines of linesOf(answer, model.endpoint.key)) {
      meter.read(lines);
      if (!response.write(lines)) await once(response, 'drain', { signal });
    }
    return replyWithUsage(true);
  } catch {
    response.destroy();
    return replyWithUsage(false);
  }
}

/** Writes an error in a format that the clients of all four APIs can read. */
export function writeError(response: ServerResponse, status: number, message: string): ServerResponse {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.write(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', code: status, message } }));
  return response;
}

/** Passes the endpoint's error on, so the agent can adapt. A refusal is reworded, as it may quote part of the key. */
async function forwardFailure(answer: Response, model: ModelSpec, response: ServerResponse): Promise<ModelReply> {
  const text = (await Array.fromAsync(linesOf(answer, model.endpoint.key)).catch(() => [])).join('');
  const [errorBody] = [parseJson(text)].flat();
  const cause = APIError.generate(answer.status, errorBody ?? undefined, text, answer.headers);
  const { error } = explainFailure(cause, model);
  if (error.type === 'refused') writeError(response, answer.status, error.message);
  else writeHead(response, answer).write(text);
  return { ok: false, error };
}

function writeHead(response: ServerResponse, { status, headers }: Response): ServerResponse {
  response.writeHead(status, Object.fromEntries([...headers].filter(([name]) => ANSWER_HEADERS.includes(name))));
  response.flushHeaders();
  return response;
}

function sendUpstream({
  model,
  api,
  requestUrl,
  agentHeaders,
  ownHeaders,
  body,
  signal,
}: ForwardedCall): Promise<Response> {
  const { endpoint } = model;
  const { url, path } = api.target(endpoint.url, model.id, requestUrl);
  const forwardedHeaders = api.headers.flatMap((name) =>
    agentHeaders[name] ? [[name, String(agentHeaders[name])]] : [],
  );
  const keyHeader = api.keyHeader && endpoint.key ? { [api.keyHeader]: endpoint.key } : null;
  const headers = { ...Object.fromEntries(forwardedHeaders), ...keyHeader, ...ownHeaders };
  return send({ ...endpoint, url, key: keyHeader ? null : endpoint.key }, { path, headers, body, signal });
}

/** Yields whole lines as they arrive, so that neither an event nor an echo of the key is ever split. */
async function* linesOf({ body }: Response, key: string | null): AsyncGenerator<string> {
  const hide = (text: string): string =>
    key && key.length >= MIN_SECRET_LENGTH ? text.replaceAll(key, '[hidden]') : text;
  const decoder = new TextDecoder();
  let pending = '';
  for await (const chunk of body ?? []) {
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield hide(pending + text.slice(0, end));
    pending = end > 0 ? text.slice(end) : pending + text;
  }
  if (pending) yield hide(pending + decoder.decode());
}

/** Collects the token usage of an answer, streamed or not, as it is forwarded. */
export class UsageMeter {
  readonly #api: ModelApi;
  readonly #requestBytes: number;
  readonly #plainLines: string[] = [];
  #reported: TokenCounts = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  #outputBytes = 0;

  constructor(api: ModelApi, requestBytes: number) {
    this.#api = api;
    this.#requestBytes = requestBytes;
  }

  /** Takes whole lines. */
  read(text: string): void {
    for (const line of text.split('\n')) {
      if (line.startsWith('data:')) this.#record(parseJson(line.slice('data:'.length)));
      else if (line.trim() && !/^(event|id|retry)?:/.test(line)) this.#plainLines.push(line);
    }
  }

  /** Estimates what the endpoint did not report. An interrupted answer has reported at most a part of its output. */
  close(isComplete: boolean, price: Price | null): Usage {
    for (const event of [parseJson(this.#plainLines.splice(0).join('\n'))].flat()) this.#record(event);
    const estimatedOutput = Math.ceil(this.#outputBytes / BYTES_PER_TOKEN);
    const inputTokens = this.#reported.inputTokens || Math.ceil(this.#requestBytes / BYTES_PER_TOKEN);
    const outputTokens = isComplete
      ? this.#reported.outputTokens || estimatedOutput
      : Math.max(this.#reported.outputTokens, estimatedOutput);
    return priceUsage({ ...this.#reported, inputTokens, outputTokens }, price);
  }

  #record(event: unknown): void {
    this.#outputBytes += countOutputBytes(event, 0);
    const tokens = this.#api.tokens(event);
    if (!tokens) return;
    this.#reported = {
      inputTokens: Math.max(this.#reported.inputTokens, tokens.inputTokens),
      cachedTokens: Math.max(this.#reported.cachedTokens, tokens.cachedTokens),
      cacheWriteTokens: Math.max(this.#reported.cacheWriteTokens ?? 0, tokens.cacheWriteTokens ?? 0),
      hourCacheWriteTokens: Math.max(this.#reported.hourCacheWriteTokens ?? 0, tokens.hourCacheWriteTokens ?? 0),
      outputTokens: Math.max(this.#reported.outputTokens, tokens.outputTokens),
      cost: tokens.cost ?? this.#reported.cost,
    };
  }
}

function countOutputBytes(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return 0;
  return Object.entries(value).reduce((sum, [key, inner]) => {
    if (typeof inner === 'string') return OUTPUT_KEYS.has(key) ? sum + Buffer.byteLength(inner) : sum;
    return sum + (key === 'args' ? JSON.stringify(inner).length : countOutputBytes(inner, depth + 1));
  }, 0);
}
