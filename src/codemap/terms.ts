import { stemmer } from 'stemmer';

/** Scripts that are written without spaces. */
const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー`;
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,80}|[[\p{L}\p{N}_]--[${UNSPACED}]]{2,80}`, 'gv');
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');
const WORD_PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu;
/** `%s`, `%(name)r`, `{name}` and `${name}`. */
const PLACEHOLDER = /%(?:\(\w{1,40}\))?[a-z]|\$?\{[^{}]{0,40}\}/g;
const PHRASE_WORD = new RegExp(String.raw`[${UNSPACED}]|[[\p{L}_]--[${UNSPACED}]]+`, 'gv');
const PHRASE_LENGTH = 3;

/** Words that are ignored, because in a small repository they are rare enough to look significant. */
const STOP_WORDS = new Set(
  `about after all also an and any are as at be been but by can could did do does for from had has have how if in into
  is it its me my no not of on or our please should so some than that the their then there these they this to was we
  were what when which while why will with would you your`.split(/\s+/),
);

/** Identifiers and words, as they are written. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/**
 * What a word is matched by: itself first, then its parts, so that `parseHTTPHeaders` is found by "parsing a header".
 */
export function termsOf(word: string): string[] {
  if (IS_UNSPACED.test(word)) return characterPairs(word);
  const terms = [word.replaceAll('_', ''), ...(word.match(WORD_PART) ?? [])]
    .map((term) => term.toLowerCase())
    .filter((term) => term.length > 1 && !STOP_WORDS.has(term) && !/^\d{1,2}$/.test(term));
  return [...new Set(terms.map((term) => stemmer(term)))];
}

function characterPairs(word: string): string[] {
  const characters = [...word];
  return [...new Set(characters.slice(1).map((character, index) => characters[index] + character))];
}

/** Every run of three words, so that a message is recognised whatever was filled into it. */
export function phrasesOf(text: string): string[] {
  const words = text.toLowerCase().replace(PLACEHOLDER, ' ').match(PHRASE_WORD) ?? [];
  return words.slice(PHRASE_LENGTH - 1).map((_, index) => words.slice(index, index + PHRASE_LENGTH).join(' '));
}

/** FNV-1a, cut to what V8 holds as a small integer. The index keeps numbers, since they load without any parsing. */
export function keyOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >> 2;
}

/**
 * Returns a memoised function from a word to its terms' keys. Code repeats its words, and splitting them is most of the
 * work of reading it.
 */
export function createSplitter(): (word: string) => readonly number[] {
  const known = new Map<string, number[]>();
  return (word) => {
    const keys = known.get(word) ?? termsOf(word).map(keyOf);
    known.set(word, keys);
    return keys;
  };
}
