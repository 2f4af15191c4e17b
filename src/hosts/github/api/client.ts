import { Octokit } from '@octokit/rest';
import pRetry from 'p-retry';
import type { Logger } from 'pino';
import { apiErrorOf, isTransient, RateLimited, rateLimitOf } from './errors.ts';

const TIMEOUT_MS = 60_000;
/** Two retries, after 250 and 1,500 ms. */
const RETRIES = { retries: 2, minTimeout: 250, factor: 6 };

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
    const send = async ({ isStale }: { isStale: boolean }): Promise<Awaited<ReturnType<typeof request>>> => {
      if (limit.until && limit.until > new Date()) throw new RateLimited(limit.until);
      // Change `options` in place, because Octokit's inner hooks are bound to that object.
      options.headers.authorization = await authorize(isStale);
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      try {
        return await request(options);
      } catch (error) {
        const rateLimit = rateLimitOf(error);
        if (rateLimit) limit.until = rateLimit.until;
        throw rateLimit ?? error;
      }
    };
    // A refused token is renewed once. The refused request had no effect, so even a write is safe to repeat.
    let refusals = 0;
    const attempt = (): ReturnType<typeof send> =>
      send({ isStale: false }).catch((error: unknown) => {
        if (apiErrorOf(error)?.status !== 401 || refusals++ > 0) throw error;
        return send({ isStale: true });
      });
    return isRepeatable(options) ? withRetry(attempt) : attempt();
  });
  return octokit;
}

/**
 * Whether the request is safe to send twice. A check run update is not, since it appends annotations. Our GraphQL
 * requests are, since they only read or set a flag.
 */
function isRepeatable({ method, url }: { method: string; url: string }): boolean {
  if (method === 'POST') return /\/(graphql|access_tokens)$/.test(url);
  return method !== 'PATCH' || !url.includes('/check-runs/');
}

/**
 * Retries transient errors in work that the client does not retry, such as git commands. The caller must make it safe
 * to repeat.
 */
export function withRetry<T>(send: (attempt: number) => Promise<T>): Promise<T> {
  return pRetry(send, { ...RETRIES, shouldRetry: ({ error }) => isTransient(error) });
}
