import { unescape as decode } from 'node:querystring';
import type { z } from 'zod';
import { explainNetworkRefusal } from './network-refusal.ts';

/** A request to an external service failed. The message is safe to show: it holds no address and no credential. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  /** The HTTP status, if the service answered with an error. */
  readonly status: number | null;

  constructor(message: string, status: number | null = null) {
    super(message);
    this.status = status;
  }
}

export interface Service {
  /** The name that error messages use. */
  readonly name: string;
  /** It may have a path, and credentials for Basic authentication. */
  readonly url: string;
  /** Replaces the credentials in the URL. */
  readonly authorization?: string;
  readonly timeoutMs: number;
  readonly maxBytes: number;
}

export interface ServiceRequest {
  readonly method?: 'POST';
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
}

export async function getJson<T>(service: Service, request: ServiceRequest, schema: z.ZodType<T>): Promise<T> {
  const text = await send(service, request);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new ServiceError(`${service.name} gave an answer that could not be read.`);
  }
}

/** Follows no redirect, so that a request reaches the operator's endpoint and no other. */
export async function send(service: Service, { method, path, query, signal }: ServiceRequest): Promise<string> {
  const { origin, pathname, username, password } = new URL(service.url);
  const url = `${origin}${pathname.replace(/\/$/, '')}/${path}?${new URLSearchParams(query)}`;
  const authorization = service.authorization ?? (username && basic(decode(username), decode(password)));
  const deadline = AbortSignal.timeout(service.timeoutMs);
  try {
    const response = await fetch(url, {
      method,
      headers: { accept: 'application/json', ...(authorization && { authorization }) },
      redirect: 'manual',
      signal: AbortSignal.any([signal, deadline]),
    });
    if (response.ok) return await readBody(service, response);
    await response.body?.cancel();
    throw new ServiceError(`${service.name} answered HTTP ${response.status}.`, response.status);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ServiceError) throw error;
    const refusal = explainNetworkRefusal(error);
    if (refusal) throw new ServiceError(`${service.name} could not be reached. ${refusal}`);
    const problem = deadline.aborted ? `did not answer in ${service.timeoutMs / 1000} s` : 'could not be reached';
    throw new ServiceError(`${service.name} ${problem}.`);
  }
}

export function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

async function readBody({ name, maxBytes }: Service, { body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new ServiceError(`${name} gave an answer of more than ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
