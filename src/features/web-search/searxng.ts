import { z } from 'zod';
import { getJson, ServiceError } from '../../lib/http.ts';

const TIMEOUT_MS = 15_000;
const MAX_ANSWER_BYTES = 2 * 1024 * 1024;
const MAX_HITS = 6;
const MAX_FIELD_CHARS = 400;
/** SearXNG reads such a word as an operator: another engine, a redirect, a language or a time limit. */
const OPERATOR = /^[!:<]/;
/** SearXNG also splits words at some control characters. */
const WORD = /[^\s\p{Cc}]+/gu;
const REMEDIES: Readonly<Record<number, string>> = {
  403: 'Its operator must list json under search.formats in settings.yml.',
  429: "Its limiter blocks programs. Its operator must turn server.limiter off, or list Redgreen's address under pass_ip in limiter.toml.",
};

export interface WebHit {
  readonly title: string;
  readonly url: string;
  readonly excerpt: string;
}

/** Rejects with a ServiceError. The query leaves the operator's network, so the caller must check it for leaks. */
export type WebSearch = (query: string, signal: AbortSignal) => Promise<WebHit[]>;

const field = z
  .string()
  .catch('')
  .transform((text) => text.slice(0, MAX_FIELD_CHARS).replace(/\s+/g, ' ').trim().toWellFormed());
const answerSchema = z.object({
  results: z.array(z.object({ title: field, url: field, content: field })),
  unresponsive_engines: z.array(z.unknown()).catch([]),
});

export function searxng(url: string, timeoutMs: number = TIMEOUT_MS): WebSearch {
  const service = { name: 'SearXNG', url, timeoutMs, maxBytes: MAX_ANSWER_BYTES };
  return async (query, signal) => {
    const call = { path: 'search', query: { q: quoteOperators(query), format: 'json' }, signal };
    const { results, unresponsive_engines: unresponsive } = await getJson(service, call, answerSchema).catch(explain);
    if (results.length === 0 && unresponsive.length > 0) {
      throw new ServiceError('SearXNG found nothing, and some of its engines did not answer.');
    }
    return results
      .filter((hit) => /^https?:\/\//i.test(hit.url))
      .slice(0, MAX_HITS)
      .map(({ content, ...hit }) => ({ ...hit, excerpt: content }));
  };
}

/** Quotes keep the meaning of a word such as `::before`. */
function quoteOperators(query: string): string {
  return (query.match(WORD) ?? []).map((word) => (OPERATOR.test(word) ? `"${word}"` : word)).join(' ');
}

function explain(error: unknown): never {
  if (!(error instanceof ServiceError) || !REMEDIES[error.status ?? 0]) throw error;
  throw new ServiceError(`${error.message} ${REMEDIES[error.status ?? 0]}`, error.status);
}
