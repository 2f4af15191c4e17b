import http from 'node:http';
import type { Socket } from 'node:net';
import { finished, pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { AnswerFilter } from './path-tokens.ts';

const HOP_HEADERS = ['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade'];
/**
 * Headers that are dropped when the proxy adds a credential. They could make a server treat a read as a write or as a
 * request for another path, or carry a credential back to the command.
 */
const UNSAFE_WITH_CREDENTIAL = [
  ...['x-http-method-override', 'x-http-method', 'x-method-override', 'x-original-url', 'x-rewrite-url'],
  'set-cookie',
];
/**
 * Headers that are dropped when tokens are filtered out. They could make a server send a token in pieces, or in an
 * address at a host that the command chose.
 */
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
  /** Whether a failure of the connection is permanent. The command then gets an answer that it does not retry. */
  isRefusal(error: Error): boolean;
}

/** Passes one request on and its answer back. */
export function forward(request: http.IncomingMessage, response: http.ServerResponse, options: ForwardOptions): void {
  const { url, socket, authorization, filter } = options;
  const droppedHeaders = [
    ...HOP_HEADERS,
    ...(authorization || filter ? UNSAFE_WITH_CREDENTIAL : []),
    ...(authorization ? ['authorization'] : []),
    ...(filter ? UNSAFE_WITH_FILTER : []),
  ];
  const withoutDropped = (headers: http.IncomingHttpHeaders): http.IncomingHttpHeaders =>
    Object.fromEntries(Object.entries(headers).filter(([name]) => !droppedHeaders.includes(name)));
  const fail = (): void => {
    socket.destroy();
    response.destroy();
  };
  finished(response, () => socket.destroy());
  // Catch errors, because Node parses some headers and status codes that it then throws on writing.
  try {
    const outgoing = http.request({
      createConnection: () => socket,
      method: request.method,
      path: url.pathname + url.search,
      // Force `host` to the allowed host, so that a shared server cannot be asked for another of its sites.
      headers: {
        ...withoutDropped(request.headers),
        host: url.host,
        ...(authorization && { authorization }),
        ...(filter && { 'accept-encoding': 'identity' }),
      },
    });
    outgoing.on('error', (error) =>
      !response.headersSent && options.isRefusal(error) ? response.writeHead(403).end() : fail(),
    );
    outgoing.on('response', (answer) => {
      const target = redirectOf(answer, url);
      if (target) options.onRedirect(target);
      try {
        const [status, rawHeaders] = [answer.statusCode ?? 502, withoutDropped(answer.headers)];
        const isGzipFile =
          status === 200 && GZIP_FILE.test(url.pathname) && GZIP_TYPE.test(rawHeaders['content-type'] ?? '');
        const { headers, steps } = filter
          ? filtered(rawHeaders, isGzipFile, filter(status))
          : { headers: rawHeaders, steps: [] };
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
  rawHeaders: http.IncomingHttpHeaders,
  isGzipFile: boolean,
  filter: AnswerFilter,
): { headers: http.IncomingHttpHeaders; steps: Transform[] } {
  const headers = Object.fromEntries(
    Object.entries(rawHeaders).map(([name, value]) => [name, filter.header(`${value}`)]),
  );
  const { 'content-encoding': encoding = 'identity', 'content-length': _, ...decodedHeaders } = headers;
  if (encoding === 'identity' || isGzipFile) return { headers, steps: [filter.body()] };
  const decoder = DECODERS.get(encoding.toLowerCase());
  if (!decoder) throw new Error(`The encoding ${encoding} is not known.`);
  return { headers: decodedHeaders, steps: [decoder(), filter.body()] };
}

export function redirectOf({ statusCode = 0, headers }: http.IncomingMessage, requestUrl: URL): URL | null {
  const target =
    statusCode >= 300 && statusCode < 400 && headers.location && URL.parse(headers.location, requestUrl.href);
  return target && /^https?:$/.test(target.protocol) ? target : null;
}
