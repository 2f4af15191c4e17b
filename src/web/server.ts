import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { methodNotAllowed } from 'hono/method-not-allowed';
import type { Logger } from 'pino';
import { UsageError } from '../lib/usage-error.ts';
import { DatabaseLost } from '../store/outage.ts';
import { errorPages } from './error-pages.ts';

const MAX_CONNECTIONS = 1000;
const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than a proxy's usual minute, because a request that is sent just as we close its connection is lost. */
const KEEP_ALIVE_MS = 75_000;
const CLOSE_GRACE_MS = 3000;

const DEFAULT_HEADERS = new Map([
  ['cache-control', 'no-store'],
  ['content-type', 'text/plain; charset=utf-8'],
  ['x-content-type-options', 'nosniff'],
]);

const LISTEN_ERRORS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Stop what is using it, or set PORT to another',
  EACCES: 'this user may not use that port. Set PORT to one above 1023',
  EADDRNOTAVAIL: 'this machine does not have that address. Set HOST to one that it has, or to 0.0.0.0',
  ENOTFOUND: 'the name is unknown. Set HOST to an address of this machine, or to 0.0.0.0',
};

export interface WebServerOptions {
  readonly host: string;
  /** 0 picks any free port. */
  readonly port: number;
  readonly log: Logger;
  readonly routes: readonly Hono[];
}

export interface WebServer {
  /** The address for a browser on this machine, with no slash at the end. */
  readonly url: string;
  add(routes: Hono): void;
  /** Running requests get a few seconds to finish. */
  close(): Promise<void>;
}

export async function startWebServer({ host, port, log, routes }: WebServerOptions): Promise<WebServer> {
  const mounted = [...routes];
  let app = mount(mounted, log);
  const listener = getRequestListener((request, env) => app.fetch(request, env), {
    // This is for health checks over HTTP/1.0, which send no Host header.
    hostname: 'localhost',
    // The model and GitHub clients in this process must keep Node's own Request and Response.
    overrideGlobalObjects: false,
  });
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS }, (req, res) =>
    listener(req, res.setHeaders(DEFAULT_HEADERS)),
  );
  server.maxConnections = MAX_CONNECTIONS;
  await listen(server, host, port);
  server.on('error', (error) => log.error({ err: error }, 'A connection could not be accepted'));
  return {
    url: `http://${browserHost(host)}:${(server.address() as AddressInfo).port}`,
    add: (more) => {
      // Hono accepts no new route after its first request, so the app is built again.
      mounted.push(more);
      app = mount(mounted, log);
    },
    close: () => close(server),
  };
}

/** Answers 413 to a larger body, without waiting for its end. */
export function limitBody(maxSize: number): MiddlewareHandler {
  const limit = bodyLimit({ maxSize, onError: (c) => c.body(null, 413) });
  return (c, next) => {
    // Node enforces a declared length. Skipping `bodyLimit` then saves building a web stream for every webhook.
    if (Number(c.req.header('content-length')) <= maxSize) return next();
    // Swap in a native Request, because `bodyLimit` copies the request and cannot copy the adapter's.
    const { url, method, headers, body } = c.req.raw;
    c.req.raw = new Request(url, { method, headers, body, duplex: 'half' });
    return limit(c, next);
  };
}

/**
 * Turns text into a response body that is read only as fast as the client takes it, and no further once the client
 * leaves. An error cuts the connection, so that the client cannot mistake a part for the whole.
 */
export function streamBody({ outgoing }: HttpBindings, chunks: AsyncIterable<string>, log: Logger): ReadableStream {
  async function* encode(): AsyncIterable<Uint8Array> {
    try {
      for await (const chunk of chunks) yield Buffer.from(chunk);
    } catch (error) {
      // Log the error here, because the adapter would print it without masking secrets.
      log.error({ err: error }, 'A response failed part of the way through');
      outgoing.destroy();
    }
  }
  return ReadableStream.from(encode());
}

function mount(routes: readonly Hono[], log: Logger): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  app.use(errorPages);
  app.use(
    methodNotAllowed({ app, onMethodNotAllowed: (c, methods) => c.body(null, 405, { allow: methods.join(', ') }) }),
  );
  // Answer 404 to a path with a NUL, because path parameters reach the database, which rejects it.
  app.use(async (c, next) => (c.req.path.includes('\0') ? c.notFound() : next()));
  for (const group of routes) app.route('/', group);
  app.notFound((c) => c.body(null, 404));
  app.onError((error, c) => {
    const isUploadCutOff = c.env.incoming.errored && !c.env.incoming.complete;
    if (isUploadCutOff) return c.body(null, 400);
    // The query stays out of the log, since it can contain a token.
    log.error({ err: error, method: c.req.method, path: c.req.path }, 'A request failed');
    return c.body(null, error instanceof DatabaseLost ? 503 : 500);
  });
  return app;
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code = 'unknown error' } = cause as NodeJS.ErrnoException;
    const reason = LISTEN_ERRORS[code] ?? `${code}. Check HOST and PORT`;
    throw new UsageError(`Cannot listen on ${host}:${port}: ${reason}.`, { cause });
  }
}

async function close(server: Server): Promise<void> {
  const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(timer);
}

function browserHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return 'localhost';
  return isIPv6(host) ? `[${host}]` : host;
}
