import { cutPoint } from '../lib/text.ts';

const isLowSurrogate = (unit: number): boolean => unit >= 0xdc00 && unit <= 0xdfff;

/** Returns at most the first `length` UTF-16 units, never ending in half a character. */
export function head(text: string, length: number): string {
  return text.slice(0, isLowSurrogate(text.charCodeAt(length)) ? Math.max(0, length - 1) : length);
}

/** Cuts the middle out of a text longer than `limit`. The note left there counts toward the limit. */
export function clip(text: string, limit: number, howToSeeMore = 'Ask for less at a time.'): string {
  if (text.length <= limit) return text;
  const note = `\n[Middle cut. ${howToSeeMore}]\n`;
  const half = Math.max(0, Math.floor((limit - note.length) / 2));
  return (
    text.slice(0, Math.max(0, cutPoint(text, half, -1))) + note + text.slice(cutPoint(text, text.length - half, 1))
  );
}
