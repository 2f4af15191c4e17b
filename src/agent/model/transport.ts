import { once } from 'node:events';
import OpenAI from 'openai';
import type { Endpoint } from '../../config/models.ts';
import { BrokenAnswerError } from './dialect.ts';

const LISTING_TIMEOUT_MS = 10_000;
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
export function postForEvents(endpoint: Endpoint, request: StreamRequest): AsyncGenerator<unknown> {
  return watchEvents(request, (signal) => {
    // The SDK only parses events and errors. It always adds headers from process.env, so it must not send the request.
    const client = new OpenAI({
      baseURL: endpoint.url,
      apiKey: 'unused',
      maxRetries: 0,
      timeout: 2 * request.idleTimeoutMs,
      logLevel: 'off',
      fetch: () => send(endpoint, { ...request, signal }),
    });
    return client.post<AsyncIterable<unknown>>(request.path, { stream: true, signal });
  });
}

/** Yields the events of a stream. Throws a StallError if they stop coming, or the reason of the request's signal. */
export async function* watchEvents(
  request: StreamRequest,
  open: (signal: AbortSignal) => Promise<AsyncIterable<unknown>>,
): AsyncGenerator<unknown> {
  const abort = new AbortController();
  const signal = AbortSignal.any([request.signal, abort.signal]);
  const watchdog = setTimeout(() => abort.abort(new StallError(request.idleTimeoutMs)), request.idleTimeoutMs);
  try {
    // An SDK ignores the signal while it fetches a cloud's credentials.
    for await (const event of await Promise.race([open(signal), once(signal, 'abort').then(() => [])])) {
      watchdog.refresh();
      yield event;
    }
    // Check the signal, because the SDKs end an aborted stream as if it were complete.
    signal.throwIfAborted();
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(watchdog);
    abort.abort();
  }
}

export function send(endpoint: Endpoint, request: EndpointRequest): Promise<Response> {
  const { path, body, signal } = request;
  return fetchBounded(endpoint.url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json', ...headersFor(endpoint, request) },
    body: JSON.stringify(body),
    signal,
  });
}

/** Asks an endpoint about its models. Returns undefined if it gives no JSON in time, since many have no such route. */
export function getListing(endpoint: Endpoint, { signal, ...request }: EndpointRequest): Promise<unknown> {
  return send(endpoint, { ...request, signal: AbortSignal.any([signal, AbortSignal.timeout(LISTING_TIMEOUT_MS)]) })
    .then((response) => response.json())
    .catch(() => signal.throwIfAborted());
}

export function headersFor({ key, headers }: Endpoint, request: EndpointRequest): Record<string, string> {
  return {
    // A compressed stream may be held back until a block is full.
    'accept-encoding': 'identity',
    'user-agent': 'redgreen',
    ...(key !== null && { authorization: `Bearer ${key}` }),
    ...request.headers,
    ...headers,
  };
}

/** Follows no redirect, so that the key reaches the operator's endpoint and no other. */
export async function fetchBounded(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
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
