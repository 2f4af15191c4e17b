import { visible } from './format.ts';
import { withoutColours, withoutInvisible } from './text.ts';

export const MASK = '[redacted]';
/** A shorter secret is a placeholder such as `none` or `ollama`, and masking it would only garble ordinary words. */
const MIN_KNOWN_LENGTH = 8;

// Every pattern starts at a fixed prefix and has nothing to match after its open-ended run, so none can backtrack far.
const GITHUB_TOKEN = /gh[pousr]_(?=\w{20}|\d{1,20}_[\w-]{10})[\w-]+(?:\.[\w-]{8,}){0,2}|github_pat_\w{20,}/g;
const API_KEY = new RegExp(
  String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m))(?:${[
    String.raw`sk-(?=[\w-]{0,80}[\dA-Z])[\w-]{20,}`,
    '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}',
    '(?:gsk|hf|npm|sq[apu])_[A-Za-z0-9]{30,}',
    String.raw`(?:glpat|xox[abeoprs]|xapp)-[\w-]{20,}`,
    String.raw`pypi-Ag[\w-]{30,}`,
    String.raw`AIza[\w-]{35,}`,
    '(?:AKIA|ASIA)[A-Z0-9]{16,}',
    String.raw`(?<![_-])eyJ[\w-]{8,1000}\.eyJ[\w-]{8,}(?:\.[\w-]+)?`,
  ].join('|')})`,
  'g',
);
const AUTHORIZATION = /(?<=authorization["']?[:=] ?["']?(?:bearer|basic|token) )[\w.~+/=-]{16,}/gi;
/** Up to the last `@` before the path, since passwords are often pasted without being escaped. */
const URL_CREDENTIALS = /(?<=:\/\/)(?:[^\s/:"<>]{0,256}:[^\s/"<>]{1,2000}|[\w.-]{20,2000})(?=@)/g;
const KEY_BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** The lines of base64 that remain of a truncated key. */
const TRUNCATED_KEY_BODY = /^(?:(?:\s|\\[nr]){1,40}[A-Za-z0-9+/=]{16,}){0,200}/;
const MAX_KEY_LENGTH = 16_384;

type Span = readonly [start: number, end: number];

/**
 * Masks the operator's `known` secrets, also when escaped for a URL or JSON or in base64, and anything that looks
 * like a secret. Redact before truncating a text: half a secret matches no pattern.
 */
export function redact(text: string, known: readonly string[]): string {
  // All spans are found in the same text, so that masking one secret cannot hide another that overlaps it.
  const spans = [
    ...known.flatMap(encodings).flatMap((secret) => [...occurrences(text, secret)]),
    ...[GITHUB_TOKEN, API_KEY, AUTHORIZATION, URL_CREDENTIALS].flatMap((pattern) => matches(text, pattern)),
    ...privateKeys(text),
  ].sort(([a], [b]) => a - b);

  let result = '';
  let copiedUpTo = 0;
  for (const [start, end] of spans) {
    if (start >= copiedUpTo) result += text.slice(copiedUpTo, start) + MASK;
    copiedUpTo = Math.max(copiedUpTo, end);
  }
  return result + text.slice(copiedUpTo);
}

function encodings(rawSecret: string): string[] {
  const secret = rawSecret.trim();
  if (secret.length < MIN_KNOWN_LENGTH) return [];
  const base64 = Buffer.from(secret).toString('base64').replaceAll('=', '');
  const keyLines = secret.split(/\r?\n/).filter((line) => /^[A-Za-z0-9+/=]{32,}$/.test(line));
  const escaped = [encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
  return [...new Set([secret, base64, ...escaped, ...keyLines])];
}

function* occurrences(text: string, secret: string): Generator<Span> {
  for (let at = text.indexOf(secret); at !== -1; at = text.indexOf(secret, at + secret.length)) {
    yield [at, at + secret.length];
  }
}

function matches(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => [index, index + found.length]);
}

function privateKeys(text: string): Span[] {
  const ends = matches(text, KEY_END).values();
  let next = ends.next().value;
  return matches(text, KEY_BEGIN).map(([start, body]) => {
    while (next && next[0] < body) next = ends.next().value;
    if (next && next[1] - start <= MAX_KEY_LENGTH) return [start, next[1]];
    const [remains = ''] = TRUNCATED_KEY_BODY.exec(text.slice(body, body + MAX_KEY_LENGTH)) ?? [];
    return [start, body + remains.length];
  });
}

/**
 * Returns a copy of plain data with the secrets masked in every string. Call it before formatting, since escaping or
 * truncating a secret would hide it from a later search.
 */
export function masked<Data extends object | string>(data: Data, secrets: readonly string[]): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? maskText(value, secrets) : value,
  );
}

/**
 * Also masks a secret that is split by invisible characters, since a person could still read it. On such a line those
 * characters move to the end, where `spellOut` still shows them. Every other line stays as it is.
 */
function maskText(text: string, secrets: readonly string[]): string {
  const redacted = redact(text, secrets);
  const visibleText = visible(redacted);
  if (visibleText === redacted || redact(visibleText, secrets) === visibleText) return redacted;
  const lines = redacted.split('\n').map((line) => {
    const visibleLine = withoutInvisible(withoutColours(line));
    const redactedLine = redact(visibleLine, secrets);
    return redactedLine === visibleLine
      ? line
      : redactedLine + [...withoutColours(line)].filter((each) => !withoutInvisible(each)).join('');
  });
  return lines.join('\n');
}

/** Whether a secret may have been masked in the text. */
export function hasMask(text: string): boolean {
  return text.includes(MASK);
}
