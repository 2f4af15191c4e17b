import OpenAI from 'openai';
import type { Endpoint } from '../../config/models.ts';
import { type Sending, send } from './send.ts';

export interface Post extends Sending {
  readonly silenceMs: number;
}

/** The endpoint took the request, and then sent no event for this long. */
export class Stalled extends Error {
  override readonly name = 'Stalled';
  readonly silenceMs: number;

  constructor(silenceMs: number) {
    super('The endpoint stalled.');
    this.silenceMs = silenceMs;
  }
}

/** Sends one request, once, and gives its server-sent events. Comments that keep a connection open are no events. */
export async function* postForEvents(endpoint: Endpoint, post: Post): AsyncGenerator<unknown> {
  const ending = new AbortController();
  const signal = AbortSignal.any([post.signal, ending.signal]);
  const watchdog = setTimeout(() => ending.abort(new Stalled(post.silenceMs)), post.silenceMs);
  // The SDK parses events and errors. It takes headers from process.env whatever it is told, so it sends nothing.
  const client = new OpenAI({
    baseURL: endpoint.url,
    apiKey: 'unused',
    maxRetries: 0,
    timeout: 2 * post.silenceMs,
    logLevel: 'off',
    fetch: () => send(endpoint, { ...post, signal }),
  });
  try {
    for await (const event of await client.post<AsyncIterable<unknown>>(post.path, { stream: true, signal })) {
      watchdog.refresh();
      yield event;
    }
    // The SDK ends an aborted stream as if it were whole.
    signal.throwIfAborted();
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(watchdog);
    ending.abort();
  }
}
