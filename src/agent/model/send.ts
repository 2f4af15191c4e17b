import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { Endpoint } from '../../config/models.ts';
import { BrokenAnswer } from './dialect.ts';

/** Twice what the longest answers take as events, which have some 250 bytes around each token. */
const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;

export interface Sending {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Without one, the request is a GET. */
  readonly body?: unknown;
  readonly signal: AbortSignal;
}

/** Not `fetch`, which gives up after five silent minutes: a model on a CPU can take longer to read a prompt. */
export async function send({ url, key }: Endpoint, { path, headers, body, signal }: Sending): Promise<Response> {
  const options = {
    method: body === undefined ? 'GET' : 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json',
      'user-agent': 'redgreen',
      ...(key !== null && { authorization: `Bearer ${key}` }),
      ...headers,
    },
    signal,
  };
  const request = url.startsWith('https:') ? requestHttps : requestHttp;
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url + path, options, resolve)
      .on('error', (cause) => reject(new Error('The request failed.', { cause })))
      .end(JSON.stringify(body));
  });
  const received = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(ReadableStream.from(bounded(incoming)), { status: incoming.statusCode ?? 0, headers: received });
}

async function* bounded(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) throw new BrokenAnswer('its answer has no end');
    yield chunk;
  }
}
