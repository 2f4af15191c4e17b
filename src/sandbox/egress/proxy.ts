import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import type { AddressInfo, ListenOptions, Socket } from 'node:net';
import { addAbortSignal, type Duplex, finished, pipeline } from 'node:stream';
import { dial, type Route } from './dial.ts';
import { type Destination, destinationOf, nameOf, parseAuthority } from './policy.ts';

const MAX_CONNECTIONS = 256;
/** Requests sent without waiting for answers would otherwise open any number of sockets from one connection. */
const MAX_OUTBOUND = 2 * MAX_CONNECTIONS;
const MAX_REFUSED_HOSTS = 20;
const HOP_HEADERS = new Set(['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade']);

export interface RunningProxy {
  readonly address: AddressInfo | string | null;
  readonly refusedHosts: ReadonlySet<string>;
  /** Cuts every connection. */
  close(): Promise<void>;
}

type Dialled = { readonly socket: Socket } | { readonly status: number };

/** An HTTP proxy for one command. Nothing that the command sends to it is trusted. */
export async function startProxy(route: Route, listen: ListenOptions): Promise<RunningProxy> {
  const refusedHosts = new Set<string>();
  const lifetime = new AbortController();
  const { signal } = lifetime;
  setMaxListeners(0, signal);
  let outbound = 0;

  async function reach(via: Route, destination: Destination | null): Promise<Dialled> {
    if (!destination) return { status: 400 };
    if (outbound >= MAX_OUTBOUND) return { status: 503 };
    outbound += 1;
    const socket = await dial(via, destination, signal).catch(() => 'unreachable' as const);
    if (socket !== null && socket !== 'unreachable') {
      socket.on('error', () => {}).once('close', () => (outbound -= 1));
      return { socket: addAbortSignal(signal, socket) };
    }
    outbound -= 1;
    if (socket === 'unreachable') return { status: 502 };
    if (refusedHosts.size < MAX_REFUSED_HOSTS) refusedHosts.add(nameOf(destination));
    return { status: 403 };
  }

  const server = http.createServer(async (request, response) => {
    const parsed = URL.parse(request.url ?? '');
    const url = parsed?.protocol === 'http:' ? parsed : null;
    const destination = url && parseAuthority(url.host) && destinationOf(url);
    // HTTPS_PROXY is for tunnels only.
    const dialled = await reach({ ...route, upstream: null }, destination);
    if ('status' in dialled) response.writeHead(dialled.status).end();
    else if (url) forward(request, response, url, dialled.socket);
  });
  server.on('connect', async (request, client, head) => {
    const { host, port } = parseAuthority(request.url ?? '') ?? {};
    tunnel(client, head, await reach(route, host && port ? { host, port } : null));
  });
  server.on('connection', (client) => addAbortSignal(signal, client).on('error', () => {}));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(listen), 'listening');

  return {
    address: server.address(),
    refusedHosts,
    async close(): Promise<void> {
      lifetime.abort();
      await once(server.close(), 'close');
    },
  };
}

function tunnel(client: Duplex, head: Buffer, dialled: Dialled): void {
  if ('status' in dialled) {
    const statusLine = `HTTP/1.1 ${dialled.status} ${http.STATUS_CODES[dialled.status]}`;
    client.resume().end(`${statusLine}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
    return;
  }
  client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
  dialled.socket.write(head);
  client.pipe(dialled.socket).pipe(client);
  finished(client, () => dialled.socket.destroy());
  dialled.socket.once('error', () => client.destroy());
}

function forward(request: http.IncomingMessage, response: http.ServerResponse, url: URL, socket: Socket): void {
  const fail = (): void => {
    socket.destroy();
    response.destroy();
  };
  finished(response, () => socket.destroy());
  // Node reads some headers and status codes that it then refuses to write, by throwing.
  try {
    const onward = http.request({
      createConnection: () => socket,
      method: request.method,
      path: url.pathname + url.search,
      // The host that was judged, so that a shared server cannot be asked for another of its sites.
      headers: { ...endToEnd(request.headers), host: url.host },
    });
    onward.on('error', fail).on('response', (answer) => {
      try {
        pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)), () => {});
      } catch {
        fail();
      }
    });
    request.pipe(onward);
  } catch {
    fail();
  }
}

function endToEnd(headers: http.IncomingHttpHeaders): http.OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name)));
}
