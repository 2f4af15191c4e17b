import http from 'node:http';
import type { Socket } from 'node:net';
import { finished, pipeline } from 'node:stream';

const HOP_HEADERS = ['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade'];
/** With these a server would take a read for a write or for another path, or answer with a credential of its own. */
const UNSAFE_WITH_CREDENTIAL = [
  ...['x-http-method-override', 'x-http-method', 'x-method-override', 'x-original-url', 'x-rewrite-url'],
  ...['set-cookie', 'authorization'],
];

export interface Onward {
  readonly url: URL;
  readonly socket: Socket;
  readonly authorization: string | null;
  onRedirect(target: URL): void;
}

/** Passes one request on and its answer back. */
export function forward(request: http.IncomingMessage, response: http.ServerResponse, onward: Onward): void {
  const { url, socket, authorization } = onward;
  const dropped = authorization ? [...HOP_HEADERS, ...UNSAFE_WITH_CREDENTIAL] : HOP_HEADERS;
  const passed = (headers: http.IncomingHttpHeaders): http.OutgoingHttpHeaders =>
    Object.fromEntries(Object.entries(headers).filter(([name]) => !dropped.includes(name)));
  const fail = (): void => {
    socket.destroy();
    response.destroy();
  };
  finished(response, () => socket.destroy());
  // Node reads some headers and status codes that it then refuses to write, by throwing.
  try {
    const outgoing = http.request({
      createConnection: () => socket,
      method: request.method,
      path: url.pathname + url.search,
      // The host that was judged, so that a shared server cannot be asked for another of its sites.
      headers: { ...passed(request.headers), host: url.host, ...(authorization && { authorization }) },
    });
    outgoing.on('error', fail).on('response', (answer) => {
      const target = redirectOf(answer, url);
      if (target) onward.onRedirect(target);
      try {
        pipeline(answer, response.writeHead(answer.statusCode ?? 502, passed(answer.headers)), () => {});
      } catch {
        fail();
      }
    });
    request.pipe(outgoing);
  } catch {
    fail();
  }
}

export function redirectOf({ statusCode = 0, headers }: http.IncomingMessage, asked: URL): URL | null {
  const target = statusCode >= 300 && statusCode < 400 && headers.location && URL.parse(headers.location, asked.href);
  return target && /^https?:$/.test(target.protocol) ? target : null;
}
