import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import type { ModelSpec } from '../../config/models.ts';
import { BrokenAnswer } from './dialect.ts';
import { NAMED_WINDOW, type Quirk, quirksIn, type Verdict } from './quirks.ts';
import { quote } from './quote.ts';
import { Stalled } from './transport.ts';
import { WINDOW_CURE } from './truncation.ts';
import type { ModelFault } from './types.ts';

const MAX_EXAMINED_LENGTH = 4_000;
const USUAL_RATE_LIMIT_SECONDS = 60;
const MAX_RATE_LIMIT_SECONDS = 24 * 60 * 60;

/** The verdicts that a status gives, whatever the words beside it. */
const BY_STATUS: Readonly<Record<number, Verdict>> = { 401: 'bad-key', 402: 'no-credit', 413: 'overflow' };
const PASSING_STATUSES = [408, 409, 425];

export interface Failure {
  readonly fault: ModelFault;
  /** Whether the same request may succeed in a moment. */
  readonly transient: boolean;
  /** How long the endpoint asked to be left alone. */
  readonly waitMs: number | null;
  /** The known refusals that this one reads like. */
  readonly quirks?: readonly Quirk[];
}

const lasting = (fault: ModelFault): Failure => ({ fault, transient: false, waitMs: null });
const outage = (message: string): Failure => ({
  fault: { type: 'unavailable', message },
  transient: true,
  waitMs: null,
});

/** Says what a request's rejection means, in words that are safe to post. */
export function explainFailure(error: unknown, model: ModelSpec, hasImages = false): Failure {
  const check = `Check that it is running, and ${model.endpoint.settings.url}.`;
  if (error instanceof Stalled) {
    const message = `The endpoint of ${model.name} sent nothing for ${error.silenceMs / 1000} s. ${check}`;
    return lasting({ type: 'unavailable', message });
  }
  if (error instanceof APIConnectionError) {
    return outage(`The endpoint of ${model.name} could not be reached${systemCode(error)}. ${check}`);
  }
  if (error instanceof APIError) return explainRefusal(error, model, hasImages);
  const cause = error instanceof BrokenAnswer ? error.message : 'its stream broke off or could not be read';
  return outage(`The endpoint of ${model.name} gave no usable answer: ${cause}. ${check}`);
}

function explainRefusal(error: APIError, model: ModelSpec, hasImages: boolean): Failure {
  // Endpoints put the cause in `code`, `type` or `message`, and some wrap it in an array.
  const details = `${JSON.stringify(error.error ?? '')} ${error.message}`.slice(0, MAX_EXAMINED_LENGTH);
  const status = statusOf(error);
  const quirks = quirksIn(details);
  const verdict =
    quirks
      .flatMap((quirk) => ('verdict' in quirk ? quirk.verdict : []))
      .find((each) => each !== 'blind' || hasImages) ?? BY_STATUS[status];

  if (status === 429 && verdict !== 'no-credit') {
    return rateLimit(`The endpoint of ${model.name} is limiting the rate of requests.`, error.headers);
  }
  return verdict ? lasting(faultOf(verdict, details, model)) : { ...explainStatus(status, error, model), quirks };
}

function faultOf(verdict: Verdict, details: string, { name, endpoint }: ModelSpec): ModelFault {
  const subject = `The endpoint of ${name}`;
  switch (verdict) {
    case 'no-credit':
      return { type: 'refused', message: `${subject} has no quota or credit left. Check its billing.` };
    case 'bad-key':
      if (endpoint.key === null) {
        const { key, url } = endpoint.settings;
        return { type: 'refused', message: `${subject} needs a key. Set ${key} in the same place as ${url}.` };
      }
      return { type: 'refused', message: `${subject} did not accept the key. Check ${endpoint.settings.key}.` };
    case 'overflow': {
      const message = `The request is too large for the context window of ${name}. ${WINDOW_CURE}`;
      return { type: 'overflow', message, window: namedWindow(details) };
    }
    case 'blind':
      return { type: 'blind', message: `${name} cannot see images. Name a model that can in AGENT_MODEL_VISION.` };
    case 'filtered':
      return { type: 'refused', message: `${subject} has a content filter, which refused the prompt.` };
  }
}

function explainStatus(status: number, error: APIError, { name, endpoint }: ModelSpec): Failure {
  const [subject, said] = [`The endpoint of ${name}`, quote(error.message, endpoint)];
  const refused = (message: string): Failure => lasting({ type: 'refused', message: `${subject} ${message}` });
  if (status < 400) return refused(`redirects to another address. Put that one in ${endpoint.settings.url}.`);
  if (status === 403) return refused(`denied access (${said}). Check what ${endpoint.settings.key} may use.`);
  if (status === 404) {
    return refused(
      `has no such model or route (${said}). Check the model's id, its API, and ${endpoint.settings.url}.`,
    );
  }
  if (status < 500 && !PASSING_STATUSES.includes(status)) {
    return lasting({ type: 'unavailable', message: `${subject} rejected the request (${said}).` });
  }
  return { ...outage(`${subject} is failing (${said}).`), waitMs: retryAfterMs(error.headers) };
}

/** An error inside a stream has no status of its own, though its code may stand for one. */
function statusOf({ status, code }: APIError): number {
  if (status !== undefined) return status;
  if (code === 'rate_limit_exceeded') return 429;
  return /^[45]\d\d$/.test(String(code)) ? Number(code) : 500;
}

function namedWindow(details: string): number | null {
  const digits = NAMED_WINDOW.map((pattern) => pattern.exec(details)?.[1]).find(Boolean);
  return Number(digits) || null;
}

function rateLimit(message: string, headers: Headers | undefined): Failure {
  const waitMs = retryAfterMs(headers);
  const seconds = waitMs ? Math.min(Math.ceil(waitMs / 1000), MAX_RATE_LIMIT_SECONDS) : USUAL_RATE_LIMIT_SECONDS;
  return { fault: { type: 'rate-limit', message, retryAfterSeconds: seconds }, transient: true, waitMs };
}

function retryAfterMs(headers: Headers | undefined): number | null {
  const [millis, after] = [headers?.get('retry-after-ms') ?? '', headers?.get('retry-after') ?? ''];
  const readings = [Number.parseFloat(millis), Number.parseFloat(after) * 1000, Date.parse(after) - Date.now()];
  return readings.find((wait) => wait >= 0) ?? null;
}

const systemErrorSchema = z.object({
  cause: z.object({ cause: z.object({ code: z.string().regex(/^[A-Z_]{1,60}$/) }) }),
});

/** Such as ECONNREFUSED. The message beside it would give the address away. */
function systemCode(error: APIConnectionError): string {
  const parsed = systemErrorSchema.safeParse(error);
  return parsed.success ? ` (${parsed.data.cause.cause.code})` : '';
}
