import { z } from 'zod';
import { failed, type Outcome } from '../../../core/task/outcome.ts';
import { GitError } from '../../../workspace/git.ts';

const DEFAULT_WAIT_SECONDS = 60;
/** GitHub's longest window is an hour. */
const MAX_WAIT_SECONDS = 3600;
/** The wait doubles from the first to the longest, so a task's allowed waits add up to more than three hours. */
const OUTAGE_WAIT_SECONDS = { first: 5, longest: 900 };
/** Git has one exit code for every error, so only its message distinguishes a lost connection from a refusal. */
const GIT_CONNECTION_LOST = /unable to access|RPC failed|hung up unexpectedly|unexpected disconnect|early EOF/;
const GIT_WAS_REFUSED = /(error:|HTTP) 4(?!08|29)\d\d|certificate/;

const headersSchema = z.record(z.string(), z.unknown());
const httpErrorSchema = z.object({
  status: z.number(),
  message: z.string(),
  response: z.object({ headers: headersSchema }).optional(),
});
const graphErrorSchema = z.object({
  errors: z.array(
    z.object({
      type: z.string().optional(),
      message: z.string(),
      extensions: z.object({ code: z.string().optional() }).optional(),
    }),
  ),
  headers: headersSchema.default({}),
});
const GRAPH_STATUS: Readonly<Record<string, number>> = {
  NOT_FOUND: 404,
  FORBIDDEN: 403,
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
  UNPROCESSABLE: 422,
};

export interface ApiError {
  readonly status: number;
  readonly message: string;
  readonly headers: Readonly<Record<string, unknown>>;
}

/** GitHub accepts no requests until `until`. The catcher requeues its job, so that no worker is blocked meanwhile. */
export class RateLimited extends Error {
  override readonly name = 'RateLimited';
  readonly until: Date;

  constructor(until: Date) {
    super("GitHub's rate limit was reached.");
    this.until = until;
  }
}

/** The App cannot access the repository: it was deleted or moved, or the App was removed or suspended. */
export class AccessLost extends Error {
  override readonly name = 'OutOfReach';
}

/** Reads a REST or GraphQL error, or returns null for any other. Octokit reports a lost connection as status 500. */
export function apiErrorOf(error: unknown): ApiError | null {
  const { errors: [graph] = [], headers = {} } = graphErrorSchema.safeParse(error).data ?? {};
  // An error with a code and no type means an invalid query, as when an older server lacks a field, so it maps to 422.
  if (graph)
    return {
      status: GRAPH_STATUS[graph.type ?? ''] ?? (graph.extensions?.code ? 422 : 500),
      message: graph.message,
      headers,
    };
  const http = httpErrorSchema.safeParse(error).data;
  return http ? { status: http.status, message: http.message, headers: http.response?.headers ?? {} } : null;
}

/** Returns null unless the error is a rate limit. */
export function rateLimitOf(error: unknown, now = Date.now()): RateLimited | null {
  if (error instanceof RateLimited) return error;
  const apiError = apiErrorOf(error);
  if (!apiError) return null;
  const { status, message, headers } = apiError;
  const isSpent = headers['x-ratelimit-remaining'] === '0';
  const isLimit =
    status === 429 || (status === 403 && ('retry-after' in headers || isSpent || /rate limit/i.test(message)));
  if (!isLimit) return null;
  const reset = isSpent ? Number(headers['x-ratelimit-reset']) - now / 1000 : Number.NaN;
  const seconds = Number(headers['retry-after']) || reset || DEFAULT_WAIT_SECONDS;
  return new RateLimited(new Date(now + Math.min(Math.max(seconds, 1), MAX_WAIT_SECONDS) * 1000));
}

/** Whether the same request may succeed in a moment. */
export function isTransient(error: unknown): boolean {
  if (error instanceof GitError) return GIT_CONNECTION_LOST.test(error.message) && !GIT_WAS_REFUSED.test(error.message);
  return (apiErrorOf(error)?.status ?? 0) >= 500;
}

/** Whether retrying is pointless. */
export function isPermanent(error: unknown): boolean {
  return error instanceof AccessLost || [403, 404, 410, 422, 451].includes(apiErrorOf(error)?.status ?? 0);
}

/** Returns null if the request fails with one of these statuses. */
export async function orNull<T>(request: Promise<T>, ...statuses: number[]): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(apiErrorOf(error)?.status ?? 0)) return null;
    throw error;
  }
}

/** Converts a GitHub error to the outcome for a task that has just waited `pauses` times. Rethrows any other error. */
export function toOutcome(error: unknown, pauses: number): Outcome<never> {
  const apiError = apiErrorOf(error);
  const limit = rateLimitOf(error);
  if (limit) return { status: 'errored', reason: limit.message, retry: { at: limit.until.toISOString() } };
  if (error instanceof AccessLost) return gone(error.message);
  if (isTransient(error)) return outage(error, pauses);
  if (!apiError) throw error;
  if (apiError.status === 404 || apiError.status === 410) return gone('The issue or pull request is gone.');
  if (!isPermanent(error)) return { status: 'errored', reason: describeBadResponse(error) };
  const needed = apiError.headers['x-accepted-github-permissions'];
  const hint =
    apiError.status === 403
      ? ` Check that the installation has accepted the App's permissions${needed ? ` (${needed})` : ''}.`
      : '';
  return failed({ type: 'patch', summary: `GitHub refused a request.${hint}`, detail: apiError.message });
}

/** An outage ends by itself, so the task waits for a time and not for a person. */
function outage(error: unknown, pauses: number): Outcome<never> {
  const seconds = Math.min(OUTAGE_WAIT_SECONDS.first * 2 ** pauses, OUTAGE_WAIT_SECONDS.longest);
  const at = new Date(Date.now() + seconds * 1000).toISOString();
  return { status: 'errored', reason: describeBadResponse(error), retry: { at } };
}

function describeBadResponse(error: unknown): string {
  const detail = error instanceof GitError ? error.message : `status ${apiErrorOf(error)?.status}`;
  return `GitHub did not answer properly (${detail}).`;
}

export function gone(reason: string): Outcome<never> {
  return { status: 'cancelled', cancellation: { cause: 'gone', reason } };
}
