import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { ModelSpec } from '../../../config/models.ts';
import type { BudgetHook, Gateway, ModelError } from '../types.ts';
import { findMismatch, MODEL_APIS } from './apis.ts';
import { forward, writeError } from './forward.ts';
import { validateRequest } from './validate.ts';

const MAX_REQUEST_MEGABYTES = 16;
const MAX_CONNECTIONS = 64;
/** Calls are charged when they end, so up to this many can exceed a budget. */
const MAX_CALLS_AT_ONCE = 4;
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key'];

/** An HTTP proxy through which one agent calls one model. Nothing that the agent sends is trusted. */
export class ModelGateway implements Gateway {
  readonly token = `redgreen-${randomBytes(24).toString('hex')}`;
  readonly modelId: string;
  error: ModelError | null = null;
  refusal: string | null = null;
  readonly #model: ModelSpec;
  readonly #headers: Readonly<Record<string, string>>;
  readonly #hooks: readonly BudgetHook[];
  readonly #server = createServer((request, response) => this.#handle(request, response));
  readonly #clients = new Set<Duplex>();
  readonly #calls = new Set<Promise<void>>();
  /** What a budget hook threw. Once spending cannot be recorded, all further calls are refused. */
  #hookFailure: { readonly error: unknown } | null = null;
  #isClosed = false;

  constructor(model: ModelSpec, headers: Readonly<Record<string, string>>, hooks: readonly BudgetHook[]) {
    this.modelId = model.id;
    this.#model = model;
    this.#headers = headers;
    this.#hooks = hooks;
  }

  accept(client: Duplex): void {
    client.on('error', () => {});
    if (this.#isClosed || this.#clients.size >= MAX_CONNECTIONS) {
      client.destroy();
      return;
    }
    this.#clients.add(client.once('close', () => this.#clients.delete(client)));
    this.#server.emit('connection', client);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const client of this.#clients) client.destroy();
    await Promise.all(this.#calls);
    if (this.#hookFailure) throw this.#hookFailure.error;
  }

  #handle(request: IncomingMessage, response: ServerResponse): void {
    const hasToken = KEY_HEADERS.some((name) => String(request.headers[name]).replace(/^Bearer /i, '') === this.token);
    if (!hasToken) writeError(response, 401, 'The gateway accepts only the key that it gave this agent.').end();
    else if (this.#hookFailure) writeError(response, 403, 'The gateway is closed.').end();
    else if (this.#calls.size >= MAX_CALLS_AT_ONCE) {
      writeError(response.setHeader('retry-after', '1'), 429, `At most ${MAX_CALLS_AT_ONCE} calls at once.`).end();
    } else {
      // The answer ends only once it is charged, so that the agent's next call is checked against the new total.
      const call: Promise<void> = this.#serve(request, response)
        .catch((error: unknown) => {
          this.#hookFailure = { error };
          response.destroy();
        })
        .finally(() => {
          this.#calls.delete(call);
          response.end();
        });
      this.#calls.add(call);
    }
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const disconnect = new AbortController();
    const onClose = (): void => disconnect.abort();
    // This listens on the socket, since a pipelined request that is still waiting gets no event on its response.
    request.socket.once('close', onClose);
    response.once('finish', () => request.socket.off('close', onClose));

    const url = URL.parse(request.url ?? '', 'http://gateway');
    const api = MODEL_APIS.find(({ route }) => request.method === 'POST' && route.test(url?.pathname ?? ''));
    if (!url || !api) return this.#refuse(response, 404, 'a route that does not call the model');
    const text = await readBody(request);
    if (text === null) return this.#refuse(response, 413, `a request of more than ${MAX_REQUEST_MEGABYTES} MB`);
    const validation = validateRequest(api, text, this.modelId);
    if ('refusal' in validation) return this.#refuse(response, 400, validation.refusal);

    const mismatch = findMismatch(api, this.#model);
    const denial = mismatch ?? (await this.#admit());
    if (denial) {
      this.error = denial;
      writeError(response, mismatch ? 400 : 403, denial.message);
      return;
    }
    if (disconnect.signal.aborted) return;
    const headers = { agentHeaders: request.headers, ownHeaders: this.#headers };
    const call = {
      ...headers,
      model: this.#model,
      api,
      requestUrl: url,
      body: validation.body,
      signal: disconnect.signal,
    };
    const reply = await forward(call, response);
    [this.error, this.refusal] = [reply.ok ? null : reply.error, null];
    for (const hook of this.#hooks) await hook.settle(reply);
  }

  async #admit(): Promise<ModelError | null> {
    for (const hook of this.#hooks) {
      const denial = await hook.admit();
      if (denial) return denial;
    }
    return null;
  }

  #refuse(response: ServerResponse, status: number, what: string): void {
    this.refusal = `The gateway refused ${what}.`;
    writeError(response, status, this.refusal);
  }
}

/** Returns null if the body is too large or broke off. Its unread part is discarded when the response ends. */
function readBody(request: IncomingMessage): Promise<string | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return new Promise((resolve) => {
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_REQUEST_MEGABYTES * 2 ** 20) resolve(null);
      else chunks.push(chunk);
    });
    request.once('end', () => resolve(Buffer.concat(chunks).toString()));
    request.on('error', () => resolve(null)).once('close', () => resolve(null));
  });
}
