import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import type { AddressInfo, ListenOptions, Socket } from 'node:net';
import { addAbortSignal, type Duplex, finished } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';
import { dial, type Route } from './dial.ts';
import { forward } from './forward.ts';
import { type AllowRule, authorityOf, destinationOf, judge, nameOf, parseAuthority } from './policy.ts';

const MAX_CONNECTIONS = 256;
/** Limits outbound sockets, since pipelined requests could otherwise open any number from one connection. */
const MAX_OUTBOUND = 2 * MAX_CONNECTIONS;
const MAX_REFUSED_HOSTS = 20;
const MAX_REDIRECT_HOSTS = 20;
const ESTABLISHED = 'HTTP/1.1 200 Connection Established\r\n\r\n';

export interface RunningProxy {
  readonly address: AddressInfo | string | null;
  readonly refusedHosts: ReadonlySet<string>;
  /** Why the operator's proxy or a registry's certificate stopped requests. */
  readonly networkRefusals: ReadonlySet<string>;
  /** Serves a connection that did not arrive through `address`, such as one from the container relay. */
  accept(client: Duplex): void;
  /** Cuts every connection. */
  close(): Promise<void>;
}

type DialResult = { readonly socket: Socket } | { readonly status: number };

/** An HTTP proxy for one command. Nothing that the command sends to it is trusted. */
export async function startProxy(route: Route, listen: ListenOptions | null): Promise<RunningProxy> {
  const refusedHosts = new Set<string>();
  const networkRefusals = new Set<string>();
  const lifetime = new AbortController();
  const { signal } = lifetime;
  setMaxListeners(0, signal);
  const redirects = new Map<string, AllowRule>();
  /** The connections on which the proxy answers in a private registry's place, each with that registry's origin. */
  const origins = new WeakMap<Duplex, string>();
  let outboundCount = 0;

  async function reach(target: URL | null): Promise<DialResult> {
    if (!target) return { status: 400 };
    if (outboundCount >= MAX_OUTBOUND) return { status: 503 };
    outboundCount += 1;
    const policy = { ...route.policy, allowed: [...route.policy.allowed, ...redirects.values()] };
    try {
      const socket = await dial({ ...route, policy }, target, signal);
      if (socket) {
        socket.on('error', () => {}).once('close', () => (outboundCount -= 1));
        return { socket: addAbortSignal(signal, socket) };
      }
    } catch (error) {
      outboundCount -= 1;
      // A package manager retries after 502, and gives up after 403.
      return { status: noteFailure(error) ? 403 : 502 };
    }
    outboundCount -= 1;
    if (refusedHosts.size < MAX_REFUSED_HOSTS) refusedHosts.add(nameOf(destinationOf(target)));
    return { status: 403 };
  }

  /** Returns whether the failure is one that no retry can change. */
  function noteFailure(error: unknown): boolean {
    const refusal = explainNetworkRefusal(error);
    if (refusal) networkRefusals.add(refusal);
    return refusal !== null;
  }

  /**
   * Allows a host that a registry redirects to. A command chose the request, so the host's addresses must be public.
   */
  function noteRedirect(requestUrl: URL, target: URL): void {
    if (judge(route.policy, destinationOf(requestUrl)) !== 'registry' || redirects.size >= MAX_REDIRECT_HOSTS) return;
    const { host, port } = destinationOf(target);
    redirects.set(target.origin, { host, subdomains: false, ports: [port] });
  }

  const server = http.createServer(async (request, response) => {
    const url = urlOf(request.url ?? '', origins.get(request.socket));
    const dialResult = await reach(url && parseAuthority(url.host) && url);
    if ('status' in dialResult) response.writeHead(dialResult.status).end();
    else if (url) {
      const pathTokens = route.keyring?.pathTokens;
      const revealed = pathTokens?.reveal(request.method, url) ?? url;
      forward(request, response, {
        url: revealed,
        filter: pathTokens?.filterFor(url, revealed) ?? null,
        socket: route.keyring?.secure(dialResult.socket, url) ?? dialResult.socket,
        authorization: route.keyring?.authorizationFor(request.method, revealed) ?? null,
        onRedirect: (target) => noteRedirect(url, target),
        isRefusal: noteFailure,
      });
    }
  });
  server.on('connect', async (request, client, head) => {
    const { host, port } = parseAuthority(request.url ?? '') ?? {};
    const destination = host && port && !origins.has(client) ? { host, port } : null;
    const origin = destination && `https://${authorityOf(destination)}`;
    const secureContext = destination && (await route.keyring?.identityFor(destination));
    if (!origin || !secureContext) return tunnel(client, head, await reach(URL.parse(origin ?? '')));
    if (client.destroyed) return;
    client.write(ESTABLISHED);
    client.unshift(head);
    const secured = new TLSSocket(client, { isServer: true, secureContext });
    origins.set(secured, origin);
    server.emit('connection', secured);
  });
  server.on('connection', (client) => addAbortSignal(signal, client).on('error', () => {}));
  server.maxConnections = MAX_CONNECTIONS;
  if (listen) await once(server.listen(listen), 'listening');

  return {
    address: server.address(),
    refusedHosts,
    networkRefusals,
    accept: (client) => server.emit('connection', client),
    async close(): Promise<void> {
      lifetime.abort();
      await once(server.close(), 'close');
    },
  };
}

function tunnel(client: Duplex, head: Buffer, dialResult: DialResult): void {
  if ('status' in dialResult) {
    const statusLine = `HTTP/1.1 ${dialResult.status} ${http.STATUS_CODES[dialResult.status]}`;
    client.resume().end(`${statusLine}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
    return;
  }
  client.write(ESTABLISHED);
  dialResult.socket.write(head);
  client.pipe(dialResult.socket).pipe(client);
  finished(client, () => dialResult.socket.destroy());
  dialResult.socket.once('error', () => client.destroy());
  // Close the client too, since some never close their half and would use up the connections.
  dialResult.socket.once('close', () => client.end(() => client.destroy()));
}

/** A request inside a tunnel names a path, and one to the proxy itself a whole URL. */
function urlOf(target: string, origin: string | undefined): URL | null {
  if (origin) return target.startsWith('/') ? URL.parse(origin + target) : null;
  const url = URL.parse(target);
  return url?.protocol === 'http:' ? url : null;
}
