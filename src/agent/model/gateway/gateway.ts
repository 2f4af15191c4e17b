import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { ModelSpec } from '../../../config/models.ts';
import type { BudgetHook, Gateway, ModelFault } from '../types.ts';
import { passOn, writeError } from './pass-on.ts';
import { vet } from './vet.ts';
import { WIRES } from './wires.ts';

const MAX_REQUEST_MEGABYTES = 16;
const MAX_CONNECTIONS = 64;
/** Calls are charged when they end, so this many can pass a budget. */
const MAX_CALLS_AT_ONCE = 4;
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key'];

/** Serves one agent the calls to one model. Nothing that the agent sends is trusted. */
export class ModelGateway implements Gateway {
  readonly token = `redgreen-${randomBytes(24).toString('hex')}`;
  readonly modelId: string;
  fault: ModelFault | null = null;
  refusal: string | null = null;
  readonly #model: ModelSpec;
  readonly #headers: Readonly<Record<string, string>>;
  readonly #hooks: readonly BudgetHook[];
  readonly #server = createServer((request, response) => this.#take(request, response));
  readonly #clients = new Set<Duplex>();
  readonly #calls = new Set<Promise<void>>();
  /** What a toll threw. Spend that cannot be written down ends all calls. */
  #breakdown: { readonly error: unknown } | null = null;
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
    if (this.#breakdown) throw this.#breakdown.error;
  }

  #take(request: IncomingMessage, response: ServerResponse): void {
    const isKnown = KEY_HEADERS.some((name) => String(request.headers[name]).replace(/^Bearer /i, '') === this.token);
    if (!isKnown) writeError(response, 401, 'The gateway takes only the key that it gave this agent.').end();
    else if (this.#breakdown) writeError(response, 403, 'The gateway is closed.').end();
    else if (this.#calls.size >= MAX_CALLS_AT_ONCE) {
      writeError(response.setHeader('retry-after', '1'), 429, `At most ${MAX_CALLS_AT_ONCE} calls at once.`).end();
    } else {
      // The answer ends only once it is charged, so that the agent's next call meets the budget as it then stands.
      const call: Promise<void> = this.#serve(request, response)
        .catch((error: unknown) => {
          this.#breakdown = { error };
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
    const hungUp = new AbortController();
    const hangUp = (): void => hungUp.abort();
    // Not the response's own event, which a request that waits behind another on its connection never gets.
    request.socket.once('close', hangUp);
    response.once('finish', () => request.socket.off('close', hangUp));

    const asked = URL.parse(request.url ?? '', 'http://gateway');
    const wire = WIRES.find(({ route }) => request.method === 'POST' && route.test(asked?.pathname ?? ''));
    if (!asked || !wire) return this.#refuse(response, 404, 'a route that does not call the model');
    const text = await readBody(request);
    if (text === null) return this.#refuse(response, 413, `a request of more than ${MAX_REQUEST_MEGABYTES} MB`);
    const vetted = vet(wire, text, this.modelId, wire.route.exec(asked.pathname)?.[1]);
    if ('refusal' in vetted) return this.#refuse(response, 400, vetted.refusal);

    const barred = await this.#admit();
    if (barred) {
      this.fault = barred;
      writeError(response, 403, barred.message);
      return;
    }
    if (hungUp.signal.aborted) return;
    const headers = { agentHeaders: request.headers, ownHeaders: this.#headers };
    const call = { ...headers, model: this.#model, wire, asked, body: vetted.body, signal: hungUp.signal };
    const reply = await passOn(call, response);
    [this.fault, this.refusal] = [reply.ok ? null : reply.fault, null];
    for (const hook of this.#hooks) await hook.settle(reply);
  }

  async #admit(): Promise<ModelFault | null> {
    for (const hook of this.#hooks) {
      const fault = await hook.admit();
      if (fault) return fault;
    }
    return null;
  }

  #refuse(response: ServerResponse, status: number, what: string): void {
    this.refusal = `The gateway refused ${what}.`;
    writeError(response, status, this.refusal);
  }
}

/** Null when it is too large, or broke off. What is left unread is discarded when the answer ends. */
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
