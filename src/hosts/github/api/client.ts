import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import type { Logger } from 'pino';
import { apiErrorOf, isTransient, RateLimited, rateLimitOf } from './errors.ts';

const TIMEOUT_MS = 60_000;
const RETRY_DELAYS_MS = [250, 1500];

export interface ClientOptions {
  readonly apiUrl: string;
  readonly log: Logger;
  /** Returns the `Authorization` header. `isStale` says that GitHub has just refused the last one. */
  authorize(isStale: boolean): Promise<string>;
  /** All clients under one rate limit share this, so that none sends a request while the limit is exhausted. */
  readonly limit: { until: Date | null };
}

/**
 * Creates an Octokit that retries only idempotent requests. The caller must check whether any other write took effect.
 */
export function createClient({ apiUrl, log, authorize, limit }: ClientOptions): Octokit {
  const debug = (message: string): void => log.debug(message);
  const octokit = new Octokit({
    baseUrl: apiUrl,
    userAgent: 'redgreen',
    log: { debug: () => {}, info: debug, warn: debug, error: debug },
  });

  octokit.hook.wrap('request', async (request, options) => {
    const send = async (isStale: boolean): Promise<Awaited<ReturnType<typeof request>>> => {
      if (limit.until && limit.until > new Date()) throw new RateLimited(limit.until);
      // Inner hooks are bound to this object, so it is changed in place.
      options.headers.authorization = await authorize(isStale);
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      return request(options);
    };
    return sendWithRetries(send, isRepeatable(options) ? [...RETRY_DELAYS_MS] : [], limit);
  });
  return octokit;
}

/** Updating a check run appends its annotations. Our GraphQL only reads, or sets a flag. */
function isRepeatable({ method, url }: { method: string; url: string }): boolean {
  if (method === 'POST') return /\/(graphql|access_tokens)$/.test(url);
  return method !== 'PATCH' || !url.includes('/check-runs/');
}

/**
 * Retries transient errors in work that the client does not retry, such as git commands. The caller must make it safe
 * to repeat.
 */
export async function withRetry<T>(send: () => Promise<T>): Promise<T> {
  for (const delays = [...RETRY_DELAYS_MS]; ; ) {
    try {
      return await send();
    } catch (error) {
      await waitOrRethrow(error, delays);
    }
  }
}

async function sendWithRetries<T>(
  send: (isStale: boolean) => Promise<T>,
  delays: number[],
  limit: ClientOptions['limit'],
): Promise<T> {
  for (let refusals = 0, isStale = false; ; ) {
    try {
      return await send(isStale);
    } catch (error) {
      throwIfRateLimited(error, limit);
      isStale = apiErrorOf(error)?.status === 401 && refusals++ === 0;
      if (!isStale) await waitOrRethrow(error, delays);
    }
  }
}

function throwIfRateLimited(error: unknown, limit: ClientOptions['limit']): void {
  const limited = rateLimitOf(error);
  if (!limited || limited === error) return;
  limit.until = limited.until;
  throw limited;
}

async function waitOrRethrow(error: unknown, delays: number[]): Promise<void> {
  const delay = isTransient(error) ? delays.shift() : undefined;
  if (delay === undefined) throw error;
  await sleep(delay);
}
