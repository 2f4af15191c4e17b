import fc from 'fast-check';
import { restoreInvisible } from '../../src/agent/text/encoding.ts';
import { shorten, spellOut, spellOutDiff } from '../../src/lib/text.ts';

test.each([
  ['admin\u200b', 'admin<U+200B>'],
  ['a\u202e\u2066b\0\u001b[2J', 'a<U+202E><U+2066>b<U+0000><U+001B>[2J'],
  ['a\rb\u2028c\u00a0d\u3164', 'a<U+000D>b<U+2028>c<U+00A0>d<U+3164>'],
  ['a\u200d\ufe0f 😀\ufe0f\ufe0f\u{e0041}', 'a<U+200D><U+FE0F> 😀\ufe0f<U+FE0F><U+E0041>'],
  ['ی\u200c\u200c', 'ی\u200c<U+200C>'],
])('%j is spelled out', (text, spelled) => expect(spellOut(text)).toBe(spelled));

test('line endings, emoji and joined scripts stay as they are', () => {
  const scotland = '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}';
  const text = `\ta\r\nمی\u200cخواهم क्\u200dष 👩🏽\u200d💻 ❤\ufe0f\u200d🔥 #\ufe0f\u20e3 ${scotland}`;
  expect(spellOut(text)).toBe(text);
});

test('what is spelled out once stays so, and can be written back', () => {
  const unit = fc.constantFrom(...'a<U+>\r\n\0\u200b\u200d\ufe0f\u00a0\u{e0041}😀ی');
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(spellOut(spellOut(text))).toBe(spellOut(text));
    expect(restoreInvisible(spellOut(text), text)).toEqual({ text });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a spelling that the file holds as text stays text', () => {
  expect(restoreInvisible('<U+200B> <U+0041>', '<U+200B>')).toEqual({ text: '<U+200B> <U+0041>' });
  expect(restoreInvisible('<U+200B>', '<U+200B>\u200b')).toHaveProperty('problem');
});

test.each([
  ['a CRLF file with a BOM', ' \ufeffa\r\n-b\r\n+c\r\n d\n\\ No newline\n', ' a\n-b\n+c\n d\n\\ No newline\n'],
  ['a changed line ending', '-a\n+a\r\n', '-a\n+a<U+000D>\n'],
  ['a lone CR', '-a\r\n+a\rb\r\n', '-a\n+a<U+000D>b\n'],
  ['an added BOM', '-a\n+\ufeffa\n', '-a\n+<U+FEFF>a\n'],
])('the diff of %s', (_, hunk, shown) => {
  const header = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n';
  expect(spellOutDiff((header + hunk).repeat(2))).toBe((header + shown).repeat(2));
});

test.each([
  ['Let totals reach 1000000', 23, 'Let totals reach…'],
  ['Let totals reach 1,000.5 or so', 25, 'Let totals reach 1,000.5…'],
  ['src/deep/folder/name.ts', 20, 'src/deep/folder/…'],
  ['😀😀😀', 4, '😀…'],
  ['It fits', 7, 'It fits'],
])('%j in %i characters is %j', (text, limit, short) => expect(shorten(text, limit)).toBe(short));
