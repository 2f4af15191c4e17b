import { stripVTControlCharacters } from 'node:util';

const ELLIPSIS = '…';

/** At most this many bytes of UTF-8, cut between characters. */
export function cutBytes(text: string, limit: number): string {
  const whole = text.toWellFormed();
  if (Buffer.byteLength(whole) <= limit) return whole;
  const room = limit - Buffer.byteLength(ELLIPSIS);
  if (room < 0) return '';
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(room));
  return whole.slice(0, read) + ELLIPSIS;
}

/** The start and the end of a log, which is where its cause and its verdict stand. */
export function headAndTail(text: string, limit: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return text.toWellFormed();
  if (limit < 1) return '';
  let start = bytes.length - Math.floor((limit * 2) / 3);
  const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;
  while (isContinuation(bytes[start])) start++;
  return `${cutBytes(text, Math.floor(limit / 3) - 1)}\n${bytes.subarray(start).toString()}`;
}

/** Without colour codes, control characters, and characters that show nothing or reorder what is shown. */
export function visible(text: string): string {
  return stripVTControlCharacters(text.toWellFormed())
    .replaceAll(/\r\n?|[\u2028\u2029]/g, '\n')
    .replaceAll(/(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, '');
}

export function oneLine(text: string): string {
  return visible(text).replaceAll(/\s+/g, ' ').trim();
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** Joins the parts that there are. */
export function paragraphs(...parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
