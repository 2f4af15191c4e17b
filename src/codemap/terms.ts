const WORD = /[\p{L}\p{N}_]{2,80}/gu;
const WORD_PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{2}/u;

/** In a small repository these are rare enough to pass for clues. */
const STOP_WORDS = new Set(
  `about after all also an and any are as at be been but by can could did do does for from had has have how if in into
  is it its me my no not of on or our please should so some than that the their then there these they this to was we
  were what when which while why will with would you your`.split(/\s+/),
);

/** Identifiers and words, as they are written. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** What a word is matched by: itself and its parts, so that `parseHTTPHeaders` is found by "parse the header". */
export function termsOf(word: string): string[] {
  const parts = [...(word.match(WORD_PART) ?? []), ...characterPairs(word)];
  const terms = [word.replaceAll('_', ''), ...parts]
    .map((term) => term.toLowerCase())
    .filter((term) => term.length > 1 && !STOP_WORDS.has(term) && !/^\d{1,2}$/.test(term));
  return [...new Set(terms.map(singular))];
}

/** Chinese and Japanese have no spaces to split at. */
function characterPairs(word: string): string[] {
  if (!UNSPACED.test(word)) return [];
  return Array.from(word, (_, index) => word.slice(index, index + 2)).filter((pair) => UNSPACED.test(pair));
}

function singular(term: string): string {
  if (term.length < 4 || /(ss|us|is)$/.test(term)) return term;
  return term.replace(/ies$/, 'y').replace(/s$/, '');
}
