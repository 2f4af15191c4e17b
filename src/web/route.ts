import type { IncomingHttpHeaders } from 'node:http';

export interface WebRequest {
  /** Its host is whatever the client claimed. */
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  /** What stood at each `:name` of the route's path, decoded. */
  readonly params: Readonly<Record<string, string>>;
  /** The address at the other end of the connection, which may be a proxy's. */
  readonly peer: string;
  /** Call it once. Past the limit it rejects; a route lets that through, and the server answers 413. */
  body(limitBytes: number): Promise<Buffer>;
}

export interface WebResponse {
  readonly status: number;
  /** Named in lower case. The content type is plain text unless it is given here. */
  readonly headers?: Readonly<Record<string, string | string[]>>;
  readonly body?: string;
  /** In place of `body`. It is read only as fast as the client takes it, and dropped when the client leaves. */
  readonly stream?: AsyncIterable<string>;
}

export interface Route {
  readonly method: 'GET' | 'POST';
  /** Matched exactly, but for a slash at the end. A segment `:name` matches any one segment. */
  readonly path: string;
  handle(request: WebRequest): Promise<WebResponse>;
}
