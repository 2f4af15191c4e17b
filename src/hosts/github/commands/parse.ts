import { visible } from '../../../lib/format.ts';
import { shorten } from '../../../lib/text.ts';
import { asSeenFromLine } from '../../../messages/visible-text.ts';

const COMMAND = /^[ \u00a0]{0,3}\/agent(?:[ \t\u00a0]+(\S+))?(?=[\s<]|$)/i;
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

/** Splits a leading `--base <branch>` off a command's text. */
export function splitBase(words: string | null): { base: string | null; words: string | null } {
  const match = /^(?:--|[–—])base(?:=|\s+)`?([^\s`]{1,200})`?/i.exec(words ?? '');
  return match
    ? { base: match[1] ?? null, words: words?.slice(match[0].length).trim() || null }
    : { base: null, words };
}
