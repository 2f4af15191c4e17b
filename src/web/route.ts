import type { IncomingHttpHeaders } from 'node:http';

export interface WebRequest {
  /** Its host is whatever the client claimed. */
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  /** Call it once. Past the limit it rejects; a route lets that through, and the server answers 413. */
  body(limitBytes: number): Promise<Buffer>;
}

export interface WebResponse {
  readonly status: number;
  /** Named in lower case. The content type is plain text unless it is given here. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface Route {
  readonly method: 'GET' | 'POST';
  /** Matched exactly, but for a slash at the end. */
  readonly path: string;
  handle(request: WebRequest): Promise<WebResponse>;
}
