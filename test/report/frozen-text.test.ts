import fc from 'fast-check';
import { asSeen } from '../../src/report/frozen-text.ts';
import { FLOODS, joined, render } from './markdown.ts';

test.each([
  ['a comment', 'a<!-- hidden\n\nhidden -->b', 'ab'],
  ['an empty comment', 'a<!-->b', 'ab'],
  ['a comment that is never closed', 'a\n<!-- hidden', 'a'],
  ['a comment that only seems to be in code', '<div>\n```\n<!-- hidden -->\n```', '<div>\n```\n\n```'],
  ['link-reference comments', 'a\n\n[//]: # (hidden)\n[hidden]: <>\n[b]: #hidden', 'a'],
  ['a definition that nothing uses', 'a\n\n[hidden]: https://example.com\n  "hidden\nhidden"', 'a'],
  ["a definition's title", '[A]\n\n[a]: https://example.com "hidden"', '[A]\n\n[a]: https://example.com'],
  ['invisible characters', '\ufeffa\u200b\u202e\u{e0041}\u{e0100}\0\r\nb', 'a\nb'],
  ['nothing', null, ''],
])('strips %s', (_, text, seen) => expect(asSeen(text)).toBe(seen));

test.each([
  'The parser hangs on `<!--` and never ends.',
  'See [this](https://example.com):\n\n```html\n<!-- a -->\n[//]: # (b)\n```\n\nIt gives `<p>`.',
  '[ERROR]: the sum is 3, not 4',
])('keeps what is shown: %j', (text) => {
  expect(asSeen(`<!-- Describe the bug -->\n${text}`)).toBe(text);
});

test('no comment that a parser hides is kept', () => {
  const pieces = [
    ...['<!-- hidden -->', ' `<!-- hidden -->`', '\n```\n<!-- hidden -->\n```\n', '\n<!-- a -->', '\n<!--\n', '-->'],
    ...['\n', '\n\n', ' ', '    ', '`', ' `', '``', '\n```\n', '\n````\n', '~~~', '\\', '- ', '> ', '|', '\n:-\n'],
    ...['<div>', '[a](b "', '")', '[a]', '[', ']', 'www.example.com/', 'a'],
  ];
  const count = (text, part) => text.split(part).length - 1;
  const property = fc.property(joined(pieces), (text) => {
    expect(count(asSeen(text), '<!-- hidden')).toBeLessThanOrEqual(count(render(text), '&lt;!-- hidden'));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a flood is cut to size', () => {
  for (const flood of FLOODS) expect(Buffer.byteLength(asSeen(flood))).toBeLessThanOrEqual(100_000);
});
