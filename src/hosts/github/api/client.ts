import { Octokit } from '@octokit/rest';
import pRetry from 'p-retry';
import type { Logger } from 'pino';
import { isTransient, isUnknownRef, RateLimited, rateLimitOf, refusalOf } from './errors.ts';
import { LONG_LAG_MS, outwaitLag, SHORT_LAG_MS } from './lag.ts';

const TIMEOUT_MS = 60_000;
/** Two retries, after 250 and 1,500 ms. */
const RETRIES = { retries: 2, minTimeout: 250, factor: 6 };
const IN_REPOSITORY = /\/(repos|repositories)\/|\/graphql$/;

export interface ClientOptions {
  readonly apiUrl: string;
  readonly log: Logger;
  /** Calls `send` with a token, and again if that token is to blame for a refusal. */
  authorize<T>(send: (token: string) => Promise<T>): Promise<T>;
  /** The App's own JSON Web Token needs `Bearer`. */
  readonly scheme?: 'token' | 'Bearer';
  /** All clients under one rate limit share this, so that none sends a request while the limit is exhausted. */
  readonly limit: { until: Date | null };
}

/**
 * Creates an Octokit that waits out GitHub's lag, and retries idempotent requests in an outage. The caller must check
 * whether any other write took effect.
 */
export function createClient({ apiUrl, log, authorize, scheme = 'token', limit }: ClientOptions): Octokit {
  const debug = (message: string): void => log.debug(message);
  const octokit = new Octokit({
    baseUrl: apiUrl,
    userAgent: 'redgreen',
    log: { debug: () => {}, info: debug, warn: debug, error: debug },
  });

  octokit.hook.wrap('request', async (request, options) => {
    const send = async (token: string): Promise<Awaited<ReturnType<typeof request>>> => {
      if (limit.until && limit.until > new Date()) throw new RateLimited(limit.until);
      // Change `options` in place, because Octokit's inner hooks are bound to that object.
      options.headers.authorization = `${scheme} ${token}`;
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      try {
        return throwGraphErrors(options.url, await request(options));
      } catch (error) {
        const rateLimit = rateLimitOf(error);
        if (rateLimit) limit.until = rateLimit.until;
        throw rateLimit ?? error;
      }
    };
    const began = Date.now();
    const believedFrom = (error: unknown): number => {
      if (options.request?.mayBeAbsent) return 0;
      if (isUnknownRef(error)) return began + LONG_LAG_MS;
      return IN_REPOSITORY.test(options.url) && refusalOf(error) === 404 ? began + SHORT_LAG_MS : 0;
    };
    const attempt = (): ReturnType<typeof send> => outwaitLag(() => authorize(send), believedFrom);
    return isRepeatable(options) ? withRetry(attempt) : attempt();
  });
  return octokit;
}

/** GraphQL refuses with status 200, and Octokit throws for that only after its hooks have run. */
function throwGraphErrors<T extends { data?: { errors?: { message: string }[] }; headers: object }>(
  url: string,
  response: T,
): T {
  const errors = url.endsWith('/graphql') && response.data?.errors;
  if (errors) throw Object.assign(new Error(errors[0]?.message), { errors, headers: response.headers });
  return response;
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
