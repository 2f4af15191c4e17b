import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/rest';
import type { Logger } from 'pino';
import { faultOf, isTransient, RateLimited, rateLimitOf } from './faults.ts';

const TIMEOUT_MS = 60_000;
const RETRY_DELAYS_MS = [250, 1500];

export interface ClientOptions {
  readonly apiUrl: string;
  readonly log: Logger;
  /** Gives the `Authorization` header. `isStale` says that GitHub has just refused the last one. */
  authorize(isStale: boolean): Promise<string>;
  /** Shared by all clients that draw on one rate limit, so that none knocks while it is spent. */
  readonly limit: { until: Date | null };
}

/** An Octokit that tries again only what is safe to repeat. Whether any other write took effect is its caller's to check. */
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
      // Inner hooks are bound to this very object, so it is changed in place.
      options.headers.authorization = await authorize(isStale);
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      return request(options);
    };
    return persist(send, isRepeatable(options) ? [...RETRY_DELAYS_MS] : [], limit);
  });
  return octokit;
}

/** Updating a check run appends its annotations. Our GraphQL only reads, or sets a flag. */
function isRepeatable({ method, url }: { method: string; url: string }): boolean {
  if (method === 'POST') return /\/(graphql|access_tokens)$/.test(url);
  return method !== 'PATCH' || !url.includes('/check-runs/');
}

/** For what the client does not send again, git's requests included, once it has been made harmless to repeat. */
export async function withRetry<T>(send: () => Promise<T>): Promise<T> {
  for (const delays = [...RETRY_DELAYS_MS]; ; ) {
    try {
      return await send();
    } catch (error) {
      await pause(error, delays);
    }
  }
}

async function persist<T>(
  send: (isStale: boolean) => Promise<T>,
  delays: number[],
  limit: ClientOptions['limit'],
): Promise<T> {
  for (let refusals = 0, isStale = false; ; ) {
    try {
      return await send(isStale);
    } catch (error) {
      noteRateLimit(error, limit);
      isStale = faultOf(error)?.status === 401 && refusals++ === 0;
      if (!isStale) await pause(error, delays);
    }
  }
}

function noteRateLimit(error: unknown, limit: ClientOptions['limit']): void {
  const limited = rateLimitOf(error);
  if (!limited || limited === error) return;
  limit.until = limited.until;
  throw limited;
}

async function pause(error: unknown, delays: number[]): Promise<void> {
  const delay = isTransient(error) ? delays.shift() : undefined;
  if (delay === undefined) throw error;
  await sleep(delay);
}
