import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from '../../test/support/http.ts';

export interface InjectedFailure {
  /** Whether the request still reaches the server, so that only its answer is lost. */
  readonly takesEffect: boolean;
  /** What the client gets in place of the answer. Null is a broken connection. */
  readonly status: number | null;
}

export type FaultInjector = (request: IncomingMessage, body: Buffer) => InjectedFailure | null;

/** Sits on loopback between the product and a fake server, and fails the requests that `inject` picks. */
export class FlakyProxy implements AsyncDisposable {
  port = 0;
  /** The fake server's port. */
  target = 0;
  calls = 0;
  readonly #agent = new http.Agent({ keepAlive: true });
  #close: () => Promise<unknown> = async () => {};

  static async start(inject: FaultInjector): Promise<FlakyProxy> {
    const proxy = new FlakyProxy();
    const { port, close } = await listen((request: IncomingMessage, response: ServerResponse) =>
      // A killed worker leaves half a request.
      proxy.#serve(request, response, inject).catch(() => response.destroy()),
    );
    [proxy.port, proxy.#close] = [port, close];
    return proxy;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#agent.destroy();
    await this.#close();
  }

  async #serve(request: IncomingMessage, response: ServerResponse, inject: FaultInjector): Promise<void> {
    const body = await buffer(request);
    this.calls += 1;
    const failure = inject(request, body);
    if (!failure) {
      const answer = await this.#forward(request, body);
      response.writeHead(answer.statusCode ?? 502, answer.headers).end(await buffer(answer));
      return;
    }
    if (failure.takesEffect) await buffer(await this.#forward(request, body));
    if (failure.status === null) response.destroy();
    else response.writeHead(failure.status, { 'content-type': 'application/json' }).end('{"message":"Server Error"}');
  }

  #forward({ method, url: path, headers }: IncomingMessage, body: Buffer): Promise<IncomingMessage> {
    const options = { host: '127.0.0.1', port: this.target, agent: this.#agent, method, path, headers };
    return new Promise((resolve, reject) => http.request(options, resolve).on('error', reject).end(body));
  }
}
