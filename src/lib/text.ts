// Showing text faithfully: characters that cannot be seen are spelled out, and a cut is marked.

export const ELLIPSIS = '…';
/** A longer run without a space is not a word, and may be cut anywhere. */
const MAX_WORD_LENGTH = 40;

const INVISIBLE = String.raw`(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
/** These look like an ordinary space. The ideographic space is visibly wider. */
const ODD_SPACE = String.raw`(?![ \u3000])[\p{Zs}\u2800]`;
const JOINING_SCRIPTS = 'Arab Syrc Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr'
  .split(' ')
  .map((script) => String.raw`\p{scx=${script}}`)
  .join('');
/** Matches invisible characters that have a visible effect: in an emoji, or after a letter of a script with joiners. */
const LEGITIMATE_USES = [
  String.raw`(?=\u{1F3F4})\p{RGI_Emoji_Tag_Sequence}`,
  String.raw`(?=[\uFE0E\uFE0F])(?<=\p{Extended_Pictographic}).`,
  String.raw`\uFE0F\u20E3`,
  String.raw`\u200D(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?.)(?=\p{Extended_Pictographic})`,
  String.raw`[\u200C\u200D](?<=[[${JOINING_SCRIPTS}]&&[\p{L}\p{M}]&&\P{sc=Latn}].)`,
].join('|');
const TO_REMOVE = new RegExp(`(${LEGITIMATE_USES})|${INVISIBLE}`, 'gv');
const TO_SPELL = new RegExp(String.raw`(\r\n|${LEGITIMATE_USES})|${INVISIBLE}|${ODD_SPACE}`, 'gv');
const SPELLING = /<U\+((?:10|[1-9A-F])?[\dA-F]{4})>/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's sequences start with the escape character.
const COLOUR_OR_CURSOR = /\u001b\[[\d;:?]{0,40}[A-Za-z]/g;

export function spell(character: string): string {
  return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** For code: each character that cannot be seen becomes its code point, as in `<U+200B>`. LF, CRLF and tabs stay. */
export function spellOut(text: string): string {
  return text.toWellFormed().replaceAll(TO_SPELL, (found, ordinary?: string) => ordinary ?? spell(found));
}

/** For prose: the characters that cannot be seen are removed. */
export function withoutInvisible(text: string): string {
  return text.toWellFormed().replaceAll(TO_REMOVE, '$1');
}

/** Removes a terminal's colour and cursor codes from a program's output. */
export function withoutColours(output: string): string {
  return output.replaceAll(COLOUR_OR_CURSOR, '');
}

/** Finds each `<U+…>` that `spellOut` could have written in a text, and maps it to its character. */
export function spellingsIn(text: string): Map<string, string> {
  const pairs = Array.from(text.matchAll(SPELLING), ([spelling, digits = '']): [string, string] => [
    spelling,
    String.fromCodePoint(Number.parseInt(digits, 16)),
  ]);
  return new Map(pairs.filter(([spelling, character]) => spellOut(character) === spelling));
}

/** Like `spellOut`, for a patch. A CR before LF, or a byte order mark, is shown only where a hunk's lines differ in it. */
export function spellOutDiff(patch: string): string {
  const hunks = patch.split(/(?<=\n)(?=@@ |diff )/).map((hunk) => {
    const lines = hunk.split('\n');
    const terminatedLines = lines.filter((line, i) => /^[ +-]/.test(line) && !(lines[i + 1] ?? '\\').startsWith('\\'));
    const isCrlf = terminatedLines.length > 0 && terminatedLines.every((line) => line.endsWith('\r'));
    const firstLineIndexes = [/^[ -]/, /^[ +]/].map((side) => lines.findIndex((line) => side.test(line)));
    const keepsBom = /^@@ -1[, ]/.test(hunk) && firstLineIndexes.every((i) => lines[i]?.[1] === '\uFEFF');
    return lines.map((line, i) => {
      const bare = keepsBom && firstLineIndexes.includes(i) ? line.replace('\uFEFF', '') : line;
      return spellOut(isCrlf && !lines[i + 1]?.startsWith('\\') ? bare.replace(/\r$/, '') : bare);
    });
  });
  return hunks.map((lines) => lines.join('\n')).join('');
}

/**
 * The offset nearest to `at`, backwards or forwards, at which a cut splits no word or number. It prefers a space, then
 * punctuation, and never splits a character.
 */
export function cutPoint(text: string, at: number, direction: -1 | 1): number {
  const nearbyOffsets = Array.from({ length: MAX_WORD_LENGTH }, (_, i) => at + i * direction).filter(
    (offset) => offset > 0 && offset < text.length,
  );
  const beside = (pattern: RegExp): number | undefined =>
    nearbyOffsets.find((offset) => pattern.test(text.slice(offset - 1, offset + 1)));
  const splitsPair = (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return beside(/\s/) ?? beside(/[/\\()[\]{};=&、。，]/) ?? (splitsPair ? at + direction : at);
}

/** At most `limit` UTF-16 units. A longer text ends after a whole word, with an ellipsis. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return limit < 1 ? '' : text.slice(0, cutPoint(text, limit - 1, -1)).trimEnd() + ELLIPSIS;
}
