import type { IncomingMessage } from 'node:http';

/** The client's fault, not ours: the body is over the route's limit, or it broke off. */
export class BodyError extends Error {
  override readonly name = 'BodyError';
  readonly status: 400 | 413;

  constructor(status: 400 | 413) {
    super(status === 413 ? 'The request body is too large' : 'The request body broke off');
    this.status = status;
  }
}

/** Never holds more than the limit, and reads nothing when the declared length is already over it. */
export async function readBody(request: IncomingMessage, limitBytes: number): Promise<Buffer> {
  if (Number(request.headers['content-length']) > limitBytes) throw new BodyError(413);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Destroying the request would take the socket with it, and the client would never see the refusal.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > limitBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new BodyError(400);
  }
  if (size > limitBytes) throw new BodyError(413);
  return Buffer.concat(chunks);
}
