// Makes a fetched text fit to store and to show to a model.
import { stripVTControlCharacters } from 'node:util';
import { type Excerpt, MAX_KEPT_LENGTH } from '../../core/task/link.ts';
import { logExcerpt } from '../../lib/log-excerpt.ts';
import { MASK, masked, redact } from '../../lib/redact.ts';
import { shorten, spellOut } from '../../lib/text.ts';

/** These can encode a whole message that no reader sees. Other invisible characters may be the bug, and are spelled out. */
const ENCODED_TEXT = /[\u{E0000}-\u{E0FFF}]|[\uFE00-\uFE0F]{2,}/gu;
/** Far more of a line than is ever shown. A word of megabytes would overflow the stack of the patterns for secrets. */
const ENDLESS_LINE = /^(.{100000}).+/gm;
/** Logs print settings and headers, whose secrets have no shape of their own and are known only by their names. */
const NAMED_SECRET =
  /((?:passw(?:or)?d|secret|(?:api|access|secret|private)[_-]?key|(?:[_-]|access|auth|refresh)token|cookie)\\?["']?(?:=|: ?| = (?=["']))\\?["']?)[^\s"'\\&,]{6,4000}/gi;

/** Secrets are masked before anything is cut, since half a secret matches no pattern. */
export function toExcerpt({ name, text, isLog }: Excerpt, secrets: readonly string[]): Excerpt {
  const plain = stripVTControlCharacters(text)
    .replaceAll(/\r+\n?/g, '\n')
    .replaceAll(ENCODED_TEXT, '');
  const redacted = redact(plain.replaceAll(ENDLESS_LINE, '$1'), secrets).replaceAll(NAMED_SECRET, `$1${MASK}`);
  const kept = shortened({ name, text: redacted.trim(), isLog }, MAX_KEPT_LENGTH);
  return { name, text: spellOut(masked(kept, secrets)), isLog };
}

/** Gives each text an equal share of `total` characters. What a short one leaves goes to the longer ones. */
export function fitTogether(excerpts: readonly Excerpt[], total: number, each: number = total): Excerpt[] {
  const texts = new Map<Excerpt, string>();
  let left = total;
  for (const excerpt of excerpts.toSorted((a, b) => a.text.length - b.text.length)) {
    const text = shortened(excerpt, Math.min(each, Math.floor(left / (excerpts.length - texts.size))));
    texts.set(excerpt, text);
    left -= text.length;
  }
  return excerpts.map((excerpt) => ({ ...excerpt, text: texts.get(excerpt) ?? '' }));
}

function shortened({ text, isLog }: Excerpt, limit: number): string {
  return isLog ? logExcerpt(text, limit) : shorten(text, limit);
}
