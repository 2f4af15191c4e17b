import type { Logger } from 'pino';
import { z } from 'zod';
import { failed, type Outcome } from '../../../core/task/outcome.ts';
import { explainNetworkRefusal } from '../../../lib/network-refusal.ts';
import { GitError } from '../../../workspace/git.ts';
import { isRecent, LONG_LAG_MS, TooEarly } from './lag.ts';

const DEFAULT_WAIT_SECONDS = 60;
/** GitHub's longest window is an hour. */
const MAX_WAIT_SECONDS = 3600;
/** The wait doubles from the first to the longest, so a task's allowed waits add up to more than three hours. */
const OUTAGE_WAIT_SECONDS = { first: 5, longest: 900 };
/** Git has one exit code for every error, so only its message distinguishes a lost connection from a refusal. */
const GIT_CONNECTION_LOST =
  /unable to access|not our ref|RPC failed|hung up unexpectedly|unexpected disconnect|early EOF/;
const GIT_WAS_REFUSED = /(error:|HTTP) 4(?!08|29)\d\d|certificate/;
/** A refusal that only the operator can end is tried again this often, for as long as GitHub itself keeps a webhook. */
const BLOCKED_MS = { every: 5 * 60_000, atMost: 3 * 24 * 3_600_000 };
/** How the API and git refuse a token. A refusal in other words, such as "Branch not found", is about the request. */
const REFUSALS = [
  { status: 401, api: /^/, git: /could not read Username|Authentication failed|(error:|HTTP) 401/ },
  { status: 403, api: /not accessible by integration/, git: /(error:|HTTP) 403/ },
  { status: 404, api: /^Not Found|Could not resolve to/, git: /repository '.*' not found|(error:|HTTP) 404/ },
] as const;
/** How a 422 says that a commit or a branch is unknown. */
const UNKNOWN_REF =
  /No commit found|not all refs are readable|"field":"head","code":"invalid"|(Object|Tree SHA|Parent SHA) does not exist/;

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
  if (explainNetworkRefusal(error)) return false;
  if (error instanceof GitError) return GIT_CONNECTION_LOST.test(error.message) && !GIT_WAS_REFUSED.test(error.message);
  return (apiErrorOf(error)?.status ?? 0) >= 500;
}

/** Returns the status of a refusal that can be about the token, as opposed to what was asked for. */
export function refusalOf(error: unknown): 401 | 403 | 404 | undefined {
  if (error instanceof GitError) return REFUSALS.find(({ git }) => git.test(error.message))?.status;
  const { status, message = '' } = apiErrorOf(error) ?? {};
  return REFUSALS.find((refusal) => refusal.status === status && refusal.api.test(message))?.status;
}

export function isUnknownRef(error: unknown): boolean {
  const apiError = apiErrorOf(error);
  return apiError?.status === 422 && UNKNOWN_REF.test(apiError.message);
}

export function isAddressRefused(error: unknown): boolean {
  return /has an IP allow list enabled/.test(apiErrorOf(error)?.message ?? '');
}

/** Returns the cause and the remedy of a refusal that only the operator can end, or null for any other error. */
export function explainBlock(error: unknown): string | null {
  const network = explainNetworkRefusal(error);
  if (network) return `GitHub could not be reached. ${network}`;
  if (isAddressRefused(error))
    return "GitHub refuses this machine's address. Add it to the organization's IP allow list.";
  const refusal = refusalOf(error);
  if (refusal === 401) return "GitHub refused the App's key. Check APP_ID, the private key and this machine's clock.";
  if (refusal !== 403) return null;
  const needed = apiErrorOf(error)?.headers['x-accepted-github-permissions'];
  return `GitHub refused a request. Check that the installation has accepted the App's permissions${needed ? ` (${needed})` : ''}.`;
}

/** Returns when to try again what a webhook asked for at `receivedAt`, or null if waiting does not help. */
export function retryTime(error: unknown, receivedAt: Date, log: Logger): Date | null {
  const wait = error instanceof TooEarly ? error : rateLimitOf(error);
  if (wait) return wait.until;
  const isMissing = error instanceof AccessLost || refusalOf(error) === 404;
  if (isMissing && isRecent(receivedAt)) return new TooEarly().until;
  const block = explainBlock(error);
  if (!block || Date.now() - receivedAt.getTime() > BLOCKED_MS.atMost) return null;
  log.error({ err: error }, `${block} The webhook is kept, and is tried again every five minutes for three days.`);
  return new Date(Date.now() + BLOCKED_MS.every);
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
  if (error instanceof TooEarly) return pause(error.message, pauses);
  if (isTransient(error)) return pause(describeBadResponse(error), pauses);
  const block = explainBlock(error);
  if (block && refusalOf(error) !== 403) return { status: 'errored', reason: block, retry: 'never' };
  if (block) return failed({ type: 'patch', summary: block, detail: apiError?.message ?? String(error) });
  if (!apiError) throw error;
  if (refusalOf(error) === 404 && !hasOutwaitedLag(pauses)) return pause(new TooEarly().message, pauses);
  if (apiError.status === 404 || apiError.status === 410) return gone('The issue or pull request is gone.');
  if (!isPermanent(error)) return { status: 'errored', reason: describeBadResponse(error) };
  return failed({ type: 'patch', summary: 'GitHub refused a request.', detail: apiError.message });
}

function hasOutwaitedLag(pauses: number): boolean {
  return OUTAGE_WAIT_SECONDS.first * (2 ** pauses - 1) * 1000 >= LONG_LAG_MS;
}

/** An outage or a lag ends by itself, so the task waits for a time and not for a person. */
function pause(reason: string, pauses: number): Outcome<never> {
  const seconds = Math.min(OUTAGE_WAIT_SECONDS.first * 2 ** pauses, OUTAGE_WAIT_SECONDS.longest);
  const at = new Date(Date.now() + seconds * 1000).toISOString();
  return { status: 'errored', reason, retry: { at } };
}

function describeBadResponse(error: unknown): string {
  const detail = error instanceof GitError ? error.message : `status ${apiErrorOf(error)?.status}`;
  return `GitHub did not answer properly (${detail}).`;
}

export function gone(reason: string): Outcome<never> {
  return { status: 'cancelled', cancellation: { cause: 'gone', reason } };
}
