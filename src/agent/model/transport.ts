import OpenAI from 'openai';
import type { Endpoint } from '../../config/models.ts';
import { BrokenAnswerError } from './dialect.ts';

/** Twice the size of the longest streamed answer, at about 250 bytes of event framing per token. */
const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;

export interface EndpointRequest {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Without one, the request is a GET. */
  readonly body?: unknown;
  readonly signal: AbortSignal;
}

export interface StreamRequest extends EndpointRequest {
  readonly idleTimeoutMs: number;
}

/** The endpoint accepted the request, and then sent no event within the idle time-out. */
export class StallError extends Error {
  override readonly name = 'StallError';
  readonly idleTimeoutMs: number;

  constructor(idleTimeoutMs: number) {
    super('The endpoint stalled.');
    this.idleTimeoutMs = idleTimeoutMs;
  }
}

/** Sends one request without retries, and yields its server-sent events. Keep-alive comments do not count as events. */
export async function* postForEvents(endpoint: Endpoint, request: StreamRequest): AsyncGenerator<unknown> {
  const abort = new AbortController();
  const signal = AbortSignal.any([request.signal, abort.signal]);
  const watchdog = setTimeout(() => abort.abort(new StallError(request.idleTimeoutMs)), request.idleTimeoutMs);
  // The SDK only parses events and errors. It always adds headers from process.env, so it must not send the request.
  const client = new OpenAI({
    baseURL: endpoint.url,
    apiKey: 'unused',
    maxRetries: 0,
    timeout: 2 * request.idleTimeoutMs,
    logLevel: 'off',
    fetch: () => send(endpoint, { ...request, signal }),
  });
  try {
    for await (const event of await client.post<AsyncIterable<unknown>>(request.path, { stream: true, signal })) {
      watchdog.refresh();
      yield event;
    }
    // Check the signal, because the SDK ends an aborted stream as if it were complete.
    signal.throwIfAborted();
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(watchdog);
    abort.abort();
  }
}

/** Follows no redirect, so that the key reaches the operator's endpoint and no other. */
export async function send(
  { url, key }: Endpoint,
  { path, headers, body, signal }: EndpointRequest,
): Promise<Response> {
  const response = await fetch(url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json',
      // A compressed stream may be held back until a block is full.
      'accept-encoding': 'identity',
      'user-agent': 'redgreen',
      ...(key !== null && { authorization: `Bearer ${key}` }),
      ...headers,
    },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal,
  });
  return new Response(response.body && ReadableStream.from(bounded(response.body)), response);
}

async function* bounded(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) throw new BrokenAnswerError('its answer has no end');
    yield chunk;
  }
}
