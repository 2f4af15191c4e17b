import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import type { Endpoint, ModelSpec } from '../../config/models.ts';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';
import { BrokenAnswerError } from './dialect.ts';
import { parseJson } from './json.ts';
import { NAMED_WINDOW, type Quirk, quirksIn, type RefusalKind } from './quirks.ts';
import { StallError } from './transport.ts';
import type { ModelError, Suspect } from './types.ts';

const MAX_EXAMINED_LENGTH = 4_000;
const DEFAULT_RATE_LIMIT_SECONDS = 60;
/** The waits that a task may make then add up to more than a day. */
const DAILY_LIMIT_SECONDS = 90 * 60;
const MAX_RATE_LIMIT_SECONDS = 24 * 60 * 60;

/** What a status means when the error's text matches no quirk. */
const REFUSAL_BY_STATUS: Readonly<Record<number, RefusalKind>> = {
  401: 'bad-key',
  402: 'no-credit',
  403: 'denied',
  404: 'not-found',
  413: 'overflow',
  429: 'rate-limit',
};
const TRANSIENT_STATUSES = [408, 409, 425];
const MAX_QUOTED_LENGTH = 240;
const HIDDEN = '[hidden]';

/** A URL, an IP address, a host with its port, a key (masked or not), or an account's id. */
const PRIVATE_WORD = /:\/\/|\d\.\d{1,3}\.\d{1,3}\.\d|::|[a-z\]]:\d{2,5}\b|\b(sk|org|proj)[-_]\w|\*{3}/i;

export const WINDOW_REMEDY =
  "Raise the server's context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, --max-model-len for vLLM), " +
  'and give the same number as AGENT_MODEL_WINDOW, or as `context_window` in AGENT_MODELS_FILE.';

export interface RequestFailure {
  readonly error: ModelError;
  /** Whether the same request may succeed in a moment. */
  readonly transient: boolean;
  /** The delay that the endpoint asked for. */
  readonly waitMs: number | null;
  /** The known quirks that match the error's text. */
  readonly quirks?: readonly Quirk[];
}

const permanentFailure = (error: ModelError): RequestFailure => ({ error, transient: false, waitMs: null });
const outage = (message: string): RequestFailure => ({
  error: { type: 'unavailable', message },
  transient: true,
  waitMs: null,
});

/** Classifies a request's error, with a message that is safe to post. */
export function explainFailure(error: unknown, model: ModelSpec, hasImages = false): RequestFailure {
  const advice = `Check that it is running, and ${model.endpoint.settings.url}.`;
  if (error instanceof StallError) {
    const message = `The endpoint of ${model.name} sent nothing for ${error.idleTimeoutMs / 1000} s. ${advice}`;
    return permanentFailure({ type: 'unavailable', message });
  }
  if (error instanceof APIConnectionError) {
    const refusal = explainNetworkRefusal(error);
    const unreachable = `The endpoint of ${model.name} could not be reached`;
    if (refusal) return permanentFailure({ type: 'refused', message: `${unreachable}. ${refusal}` });
    return outage(`${unreachable}${systemCode(error)}. ${advice}`);
  }
  if (error instanceof APIError) return explainRefusal(error, model, hasImages);
  const cause = error instanceof BrokenAnswerError ? error.message : 'its stream broke off or could not be read';
  return outage(`The endpoint of ${model.name} gave no usable answer: ${cause}. ${advice}`);
}

function explainRefusal(error: APIError, model: ModelSpec, hasImages: boolean): RequestFailure {
  // Search the whole error as text, because the cause may be in `code`, `type` or `message`, or inside an array.
  const details = `${JSON.stringify(error.error ?? '')} ${error.message}`.slice(0, MAX_EXAMINED_LENGTH);
  const status = statusOf(error);
  const quirks = quirksIn(details);
  const namedKind = quirks
    .flatMap((quirk) => ('kind' in quirk ? quirk.kind : []))
    .find((each) => each !== 'blind' || hasImages);
  const kind = namedKind ?? REFUSAL_BY_STATUS[status];
  const quote = redactedQuote(messageOf(error), model.endpoint);

  if (kind === undefined) return { ...explainStatus(status, quote, error.headers, model), quirks };
  if (kind === 'rate-limit' || kind === 'daily-limit') return rateLimit(kind, error.headers, model);
  if (kind === 'bad-sample') return outage(`${model.name} wrote a tool call that its endpoint could not read.`);
  const failure = permanentFailure(errorOf(kind, details, quote, model));
  // OpenRouter answers 404 when none of a model's providers takes one of the request's parameters.
  return status === 404 && !namedKind ? { ...failure, quirks } : failure;
}

function errorOf(
  kind: Exclude<RefusalKind, 'rate-limit' | 'daily-limit' | 'bad-sample'>,
  details: string,
  quote: string,
  { name, endpoint }: ModelSpec,
): ModelError {
  const { key, url } = endpoint.settings;
  const refused = (message: string, suspect: Suspect): ModelError => ({
    type: 'refused',
    message: `The endpoint of ${name} ${message}`,
    suspect,
  });
  const overflow = (message: string): ModelError => ({ type: 'overflow', message, window: namedWindow(details) });
  const raiseLimit = 'Raise the limit with the provider, or choose another model.';
  switch (kind) {
    case 'no-credit':
      return refused('has no quota or credit left for this request. Check its billing.', 'key');
    case 'bad-key':
      if (endpoint.key === null) return refused(`needs a key. Set ${key} in the same place as ${url}.`, 'key');
      return refused(`did not accept the key. Check ${key}.`, 'key');
    case 'denied':
      return refused(`denied access (${quote}). Check what ${key} may use.`, 'key');
    case 'not-found':
      return refused(
        `has no such model or route (${quote}). Check the model's id, its API, and ${url}.`,
        nameOrUrl(quote),
      );
    case 'overflow':
      return overflow(`The request is too large for the context window of ${name}. ${WINDOW_REMEDY}`);
    case 'over-rate':
      return overflow(`The request has more tokens than the account may send to ${name} in a minute. ${raiseLimit}`);
    case 'no-allowance':
      return refused(`has a limit for this account that admits no such request (${quote}). ${raiseLimit}`, 'name');
    case 'blind':
      return { type: 'blind', message: `${name} cannot see images. Name a model that can in AGENT_MODEL_VISION.` };
    case 'filtered':
      return refused(
        'has a content filter, which refused the prompt. Relax the filter, or choose another model.',
        'name',
      );
  }
}

function explainStatus(
  status: number,
  quote: string,
  headers: Headers | undefined,
  { name, endpoint }: ModelSpec,
): RequestFailure {
  const subject = `The endpoint of ${name}`;
  if (status < 400) {
    const message = `${subject} redirects to another address. Put that one in ${endpoint.settings.url}.`;
    return permanentFailure({ type: 'refused', message });
  }
  if (status < 500 && !TRANSIENT_STATUSES.includes(status)) {
    const message = `${subject} rejected the request (${quote}). Check the model's id and its API.`;
    return permanentFailure({ type: 'rejected', message, suspect: nameOrUrl(quote) });
  }
  return { ...outage(`${subject} is failing (${quote}).`), waitMs: retryAfterMs(headers) };
}

/** An unknown model and an unknown route get the same status, but only the first is explained in terms of models. */
function nameOrUrl(quote: string): Suspect {
  return /model|deployment/i.test(quote) ? 'name' : 'url';
}

const relayedSchema = z.object({ metadata: z.object({ raw: z.string() }) });
const messageSchema = z.object({ message: z.string() });
const providerErrorSchema = z.union([
  z.object({ error: messageSchema }).transform(({ error }) => error),
  messageSchema,
]);

/** OpenRouter's own message says only that the provider failed. The provider's reason is in `metadata.raw`. */
function messageOf({ error, message }: APIError): string {
  const raw = relayedSchema.safeParse(error).data?.metadata.raw;
  if (raw === undefined) return message;
  return `${message}: ${providerErrorSchema.safeParse(parseJson(raw)).data?.message ?? raw}`;
}

/** Returns the HTTP status. An error inside a stream has none, so its status is derived from its code. */
function statusOf({ status, code }: APIError): number {
  if (status !== undefined) return status;
  if (code === 'rate_limit_exceeded') return 429;
  return /^[45]\d\d$/.test(String(code)) ? Number(code) : 500;
}

function namedWindow(details: string): number | null {
  const digits = NAMED_WINDOW.map((pattern) => pattern.exec(details)?.[1]).find(Boolean);
  return Number(digits) || null;
}

function rateLimit(
  kind: 'rate-limit' | 'daily-limit',
  headers: Headers | undefined,
  { name }: ModelSpec,
): RequestFailure {
  const isDaily = kind === 'daily-limit';
  const message = `The endpoint of ${name} ${isDaily ? "has reached the account's daily limit" : 'is limiting the rate of requests'}.`;
  const waitMs = retryAfterMs(headers) ?? (isDaily ? DAILY_LIMIT_SECONDS * 1000 : null);
  const seconds = waitMs ? Math.min(Math.ceil(waitMs / 1000), MAX_RATE_LIMIT_SECONDS) : DEFAULT_RATE_LIMIT_SECONDS;
  return { error: { type: 'rate-limit', message, retryAfterSeconds: seconds }, transient: true, waitMs };
}

function retryAfterMs(headers: Headers | undefined): number | null {
  const [millis, after] = [headers?.get('retry-after-ms') ?? '', headers?.get('retry-after') ?? ''];
  const readings = [Number.parseFloat(millis), Number.parseFloat(after) * 1000, Date.parse(after) - Date.now()];
  return readings.find((wait) => wait >= 0) ?? null;
}

const systemErrorSchema = z.object({
  cause: z.object({ cause: z.object({ code: z.string().regex(/^[A-Z_]{1,60}$/) }) }),
});

/** Returns a code such as ECONNREFUSED. The error's message would reveal the address. */
function systemCode(error: APIConnectionError): string {
  const parsed = systemErrorSchema.safeParse(error);
  return parsed.success ? ` (${parsed.data.cause.cause.code})` : '';
}

/** Shortens an endpoint's error text to one line, and hides whatever must not be posted in public. */
function redactedQuote(text: string, { url, secrets }: Endpoint): string {
  const { hostname } = new URL(url);
  const words = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    .split(/\s+/, MAX_QUOTED_LENGTH)
    .map((word) => (PRIVATE_WORD.test(word) || word.toLowerCase().includes(hostname) ? HIDDEN : word));
  const line = words.join(' ').trim();
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line;
}
