import { stripVTControlCharacters } from 'node:util';

export const MAX_OUTPUT_CHARS = 16_000;
export const MAX_MESSAGE_CHARS = 4_000;
const MAX_QUOTED_CHARS = 300;

/** Normalises output so that it is the same in any checkout: relative paths, LF, no colours and no NULs. */
export function portable(text: string, root: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replaceAll('\0', '')
    .replaceAll(`file://${root}/`, '')
    .replaceAll(`${root}/`, '')
    .toWellFormed();
}

export function headAndTail(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = '\n[…]\n';
  const half = Math.floor((limit - gap.length) / 2);
  return `${text.slice(0, half)}${gap}${text.slice(-half)}`.toWellFormed();
}

/** A value from a manifest, as a short piece of one line. */
export function quoted(value: unknown): string {
  return headAndTail(JSON.stringify(value), MAX_QUOTED_CHARS).replaceAll('\n', ' ');
}
