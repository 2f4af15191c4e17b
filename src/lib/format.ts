// Small helpers that format plain text for people: cutting it to size, joining it, and counting.
import { cutPoint, ELLIPSIS, shorten, spell, spellOut, withoutColours, withoutInvisible } from './text.ts';

/** At most this many bytes of UTF-8. A longer text ends after a whole word, with an ellipsis. */
export function cutBytes(text: string, limit: number): string {
  const wellFormed = text.toWellFormed();
  if (Buffer.byteLength(wellFormed) <= limit) return wellFormed;
  const available = limit - Buffer.byteLength(ELLIPSIS);
  if (available < 0) return '';
  const { read } = new TextEncoder().encodeInto(wellFormed, new Uint8Array(available));
  return read + 1 < wellFormed.length ? shorten(wellFormed, read + 1) : wellFormed.slice(0, read) + ELLIPSIS;
}

/** Keeps the start and the end of a log, which usually hold the cause and the result. */
export function headAndTail(text: string, limit: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return text.toWellFormed();
  if (limit < 1) return '';
  let start = bytes.length - Math.floor((limit * 2) / 3);
  const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;
  while (isContinuation(bytes[start])) start++;
  const tail = text.toWellFormed().slice(cutPoint(text, text.length - bytes.subarray(start).toString().length, 1));
  return `${cutBytes(text, Math.floor(limit / 3) - 1)}\n${tail.replace(/^\n/, '')}`;
}

/** Prose with LF endings, and without colour codes or characters that cannot be seen. For code, use `spellOut`. */
export function visible(text: string): string {
  return withoutInvisible(withoutColours(text).replaceAll(/\r\n?|[\u2028\u2029]/g, '\n'));
}

/** Prose on one line. For a command, a path or a test's name, use `exactLine`. */
export function oneLine(text: string): string {
  return visible(text).replaceAll(/\s+/g, ' ').trim();
}

/** Code on one line, with its spaces kept and its line breaks spelled out. */
export function exactLine(text: string): string {
  return spellOut(text).replaceAll(/[\r\n]/g, spell);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** Joins the non-empty parts with blank lines. */
export function paragraphs(...parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
