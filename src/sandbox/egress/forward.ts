import http from 'node:http';
import type { Socket } from 'node:net';
import { finished, pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { AnswerFilter } from './path-tokens.ts';

const HOP_HEADERS = ['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade'];
/**
 * With these a server could treat a read as a write or as a request for another path, or answer with a credential of
 * its own.
 */
const UNSAFE_WITH_CREDENTIAL = [
  ...['x-http-method-override', 'x-http-method', 'x-method-override', 'x-original-url', 'x-rewrite-url'],
  'set-cookie',
];
/** With these an answer could hold a token in pieces, or in an address at a host that the command chose. */
const UNSAFE_WITH_FILTER = [
  ...['range', 'request-range', 'if-range', 'accept-ranges'],
  ...['forwarded', 'x-forwarded-host', 'x-forwarded-prefix', 'x-artifactory-override-base-url'],
];
const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);
/** Some servers label a `.tar.gz` file as gzip-encoded. Decoding it would change its checksum. */
const GZIP_FILE = /\.(?:t?gz|crate)$/;
const GZIP_TYPE = /gzip|tar|octet-stream/;

export interface ForwardOptions {
  readonly url: URL;
  readonly socket: Socket;
  readonly authorization: string | null;
  /** Returns the filter that removes tokens from a response with that status. */
  readonly filter: ((status: number) => AnswerFilter) | null;
  onRedirect(target: URL): void;
}

/** Passes one request on and its answer back. */
export function forward(request: http.IncomingMessage, response: http.ServerResponse, options: ForwardOptions): void {
  const { url, socket, authorization, filter } = options;
  const dropped = [
    ...HOP_HEADERS,
    ...(authorization || filter ? UNSAFE_WITH_CREDENTIAL : []),
    ...(authorization ? ['authorization'] : []),
    ...(filter ? UNSAFE_WITH_FILTER : []),
  ];
  const passed = (headers: http.IncomingHttpHeaders): http.IncomingHttpHeaders =>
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
      // This is the host that the policy allowed, so that a shared server cannot be asked for another of its sites.
      headers: {
        ...passed(request.headers),
        host: url.host,
        ...(authorization && { authorization }),
        ...(filter && { 'accept-encoding': 'identity' }),
      },
    });
    outgoing.on('error', fail).on('response', (answer) => {
      const target = redirectOf(answer, url);
      if (target) options.onRedirect(target);
      try {
        const [status, given] = [answer.statusCode ?? 502, passed(answer.headers)];
        const isGzipFile =
          status === 200 && GZIP_FILE.test(url.pathname) && GZIP_TYPE.test(given['content-type'] ?? '');
        const { headers, steps } = filter ? filtered(given, isGzipFile, filter(status)) : { headers: given, steps: [] };
        pipeline([answer, ...steps, response.writeHead(status, headers)], () => {});
      } catch {
        fail();
      }
    });
    request.pipe(outgoing);
  } catch {
    fail();
  }
}

/** An answer's headers without tokens, and the steps that take them out of its body. Throws if it cannot be read. */
function filtered(
  given: http.IncomingHttpHeaders,
  isGzipFile: boolean,
  filter: AnswerFilter,
): { headers: http.IncomingHttpHeaders; steps: Transform[] } {
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, filter.header(`${value}`)]));
  const { 'content-encoding': encoding = 'identity', 'content-length': _, ...decoded } = headers;
  if (encoding === 'identity' || isGzipFile) return { headers, steps: [filter.body()] };
  const decoder = DECODERS.get(encoding.toLowerCase());
  if (!decoder) throw new Error(`The encoding ${encoding} is not known.`);
  return { headers: decoded, steps: [decoder(), filter.body()] };
}

export function redirectOf({ statusCode = 0, headers }: http.IncomingMessage, asked: URL): URL | null {
  const target = statusCode >= 300 && statusCode < 400 && headers.location && URL.parse(headers.location, asked.href);
  return target && /^https?:$/.test(target.protocol) ? target : null;
}
