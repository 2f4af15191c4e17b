import OpenAI from 'openai';
import type { Endpoint } from '../config/model-endpoints.ts';
import { BrokenAnswer } from './dialect.ts';

/** Twice what the longest answers take as events, which have some 250 bytes around each token. */
const MAX_STREAM_BYTES = 64 * 1024 * 1024;

export interface Post {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Record<string, unknown>;
  readonly signal: AbortSignal;
}

/** Sends one request, once, and gives its server-sent events. */
export function postForEvents(
  endpoint: Endpoint,
  { path, headers, body, signal }: Post,
): Promise<AsyncIterable<unknown>> {
  const ownHeaders = {
    'content-type': 'application/json',
    accept: 'application/json',
    'user-agent': 'redgreen',
    ...(endpoint.key !== null && { authorization: `Bearer ${endpoint.key}` }),
    ...headers,
  };
  // The SDK insists on a key, and takes headers from process.env whatever it is told. So its headers are not sent.
  const client = new OpenAI({
    baseURL: endpoint.url,
    apiKey: 'unused',
    maxRetries: 0,
    logLevel: 'off',
    fetch: async (url, init) => bounded(await fetch(url, { ...init, headers: ownHeaders })),
  });
  return client.post<AsyncIterable<unknown>>(path, { body, stream: true, signal });
}

function bounded(response: Response): Response {
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      bytes += chunk.length;
      if (bytes > MAX_STREAM_BYTES) stream.error(new BrokenAnswer('its answer has no end'));
      else stream.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(meter), response) : response;
}
