import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { finished } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Logger } from 'pino';
import { UsageError } from '../lib/usage-error.ts';
import { BodyError, readBody } from './body.ts';
import type { Route, WebResponse } from './route.ts';
import { Router } from './router.ts';

const MAX_CONNECTIONS = 1000;
const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than a proxy's usual minute: a request sent on a connection just as we close it is lost. */
const KEEP_ALIVE_MS = 75_000;
const DRAIN_MS = 5000;
const CLOSE_GRACE_MS = 3000;

const DEFAULT_HEADERS = {
  'cache-control': 'no-store',
  'content-type': 'text/plain; charset=utf-8',
  'x-content-type-options': 'nosniff',
};

const LISTEN_FAULTS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Stop what is using it, or set PORT to another',
  EACCES: 'this user may not use that port. Set PORT to one above 1023',
  EADDRNOTAVAIL: 'the address is not one of this machine. Set HOST to one that is, or to 0.0.0.0',
  ENOTFOUND: 'the name is unknown. Set HOST to an address of this machine, or to 0.0.0.0',
};

export interface WebServerOptions {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  readonly log: Logger;
  readonly routes: readonly Route[];
}

export interface WebServer {
  /** Where a browser on this machine finds it, with no slash at the end. */
  readonly url: string;
  add(routes: readonly Route[]): void;
  /** Gives requests under way a few seconds to finish. */
  close(): Promise<void>;
}

export async function startWebServer({ host, port, log, routes }: WebServerOptions): Promise<WebServer> {
  const router = new Router();
  router.add(routes);
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, async (request, response) => {
    try {
      const answer = await dispatch(request, router);
      if (answer.stream) await pour(request, response, answer, answer.stream);
      else send(request, response, answer);
    } catch (error) {
      // The query stays out of the log, since it can hold a token.
      const where = { method: request.method, path: request.url?.split('?')[0] };
      if (!(error instanceof BodyError)) log.error({ err: error, ...where }, 'A request failed');
      if (!response.headersSent) send(request, response, { status: error instanceof BodyError ? error.status : 500 });
    }
  });
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.maxConnections = MAX_CONNECTIONS;
  await listen(server, host, port);
  server.on('error', (error) => log.error({ err: error }, 'A connection could not be accepted'));
  const url = `http://${reachable(host)}:${(server.address() as AddressInfo).port}`;
  return { url, add: (more) => router.add(more), close: () => close(server) };
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code = 'unknown error' } = cause as NodeJS.ErrnoException;
    const reason = LISTEN_FAULTS[code] ?? `${code}. Check HOST and PORT`;
    throw new UsageError(`Cannot listen on ${host}:${port}: ${reason}.`, { cause });
  }
}

async function dispatch(request: IncomingMessage, router: Router): Promise<WebResponse> {
  const { headers, url: target = '' } = request;
  const origin = URL.parse(`http://${headers.host ?? 'localhost'}`)?.origin;
  const url = origin && target.startsWith('/') ? URL.parse(origin + target) : null;
  if (!url) return { status: 400 };

  const here = router.find(url.pathname);
  if (here.length === 0) return { status: 404 };
  const match = here.find(({ route }) => route.method === (request.method === 'HEAD' ? 'GET' : request.method));
  if (!match) return { status: 405, headers: { allow: here.map(({ route }) => route.method).join(', ') } };
  const peer = request.socket.remoteAddress ?? '';
  return match.route.handle({ url, headers, params: match.params, peer, body: (limit) => readBody(request, limit) });
}

/** A stream that fails cuts the connection, so that the client cannot take a part for the whole. */
async function pour(
  request: IncomingMessage,
  response: ServerResponse,
  { status, headers }: WebResponse,
  stream: AsyncIterable<string>,
): Promise<void> {
  response.writeHead(status, { ...DEFAULT_HEADERS, ...headers });
  try {
    await pipeline(request.method === 'HEAD' ? [] : stream, response);
  } catch (error) {
    const hasClientLeft = (error as NodeJS.ErrnoException).code === 'ERR_STREAM_PREMATURE_CLOSE';
    if (!hasClientLeft) throw error;
  }
}

function send(request: IncomingMessage, response: ServerResponse, { status, headers, body = '' }: WebResponse): void {
  response.writeHead(status, { ...DEFAULT_HEADERS, ...headers, 'content-length': Buffer.byteLength(body) });
  if (request.complete) {
    response.end(body);
    return;
  }
  // Closing on a client that is still sending resets the connection, and it may never read the answer. So the answer
  // goes out now, and the rest of the request is thrown away for a while.
  response.flushHeaders();
  response.write(body);
  const timer = setTimeout(() => request.socket.destroy(), DRAIN_MS).unref();
  finished(request.resume(), () => {
    clearTimeout(timer);
    response.end();
  });
}

async function close(server: Server): Promise<void> {
  const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(timer);
}

function reachable(host: string): string {
  if (host === '0.0.0.0' || host === '::') return 'localhost';
  return isIPv6(host) ? `[${host}]` : host;
}
