import { visible } from '../../../lib/format.ts';
import { shorten } from '../../../lib/text.ts';
import { asSeenFromLine } from '../../../messages/visible-text.ts';

const COMMAND = /^[ \u00a0]{0,3}\/agent(?:[ \t\u00a0]+(\S+))?(?=[\s<]|$)/i;
const BASE_FIRST = /(?<=^(?:@\S{1,60}\s{1,9}(?:fix\s{1,9})?)?)`?(?:--|[–—])base(?:(?:=|[^\S\n]+)(\S{0,210})|(?!\S))/i;
/** Only the first line is searched, since later ones may be a log or a command to run. */
const BASE_LAST = /(?<=^[^\n>`]{0,500}\s)(?:--|[–—])base(?:=|[^\S\n]+)(\S{1,210})[^\S\n]*(?=\n|$)/i;
const MAX_NAME_LENGTH = 50;

export interface CommandLine {
  /** The name in lower case. It may not be a real command. */
  readonly name: string;
  /** The rest of the comment. */
  readonly words: string | null;
}

/** Finds the first `/agent` that starts a line outside quotes and code. */
export function findCommand(comment: string | null | undefined): CommandLine | null {
  // Most comments hold no command, and are not worth parsing.
  const seen = comment && /\/agent/i.test(visible(comment)) ? asSeenFromLine(comment, COMMAND) : null;
  const match = COMMAND.exec(seen ?? '');
  if (!seen || !match) return null;
  const name = shorten((match[1] ?? 'help').toLowerCase(), MAX_NAME_LENGTH).replace(/[.,:;!?]+$/, '');
  return { name, words: seen.slice(match[0].length).trim() || null };
}

/**
 * Splits `--base <branch>` off a command's text. It counts at the start, after a leading mention, and at the end of
 * the first line, and anywhere else is only talk about an option. The base is empty if the name is missing.
 */
export function splitBase(words: string | null): { base: string | null; words: string | null } {
  const match = BASE_FIRST.exec(words ?? '') ?? BASE_LAST.exec(words ?? '');
  if (!words || !match) return { base: null, words };
  const base = (match[1] ?? '')
    .replace(/^[`"'“‘]+/, '')
    .replace(/[`"'”’.,:;!?]+$/, '')
    .replace(/^refs\/heads\//, '');
  const rest = [words.slice(0, match.index), words.slice(match.index + match[0].length)].map((part) => part.trim());
  return { base, words: rest.join('\n').trim() || null };
}
