import fc from 'fast-check';
import { asSeen } from '../../src/messages/visible-text.ts';
import { FLOODS, joined, render } from './markdown.ts';

test.each([
  ['a comment', 'a<!-- hidden\nhidden -->b\n<!--\n\nhidden -->', 'ab'],
  ['an empty comment', 'a<!-->b', 'ab'],
  ['a comment that is never closed', 'a\n<!-- hidden', 'a'],
  ['a comment that only seems to be in code', '<div>\n```\n<!-- hidden -->\n```', '<div>\n```\n\n```'],
  ['link-reference comments', 'a\n\n[//]: # (hidden)\n[hidden]: <>\n[b]: #hidden', 'a'],
  ['a definition that nothing uses', 'a\n\n[hidden]: https://example.com\n  "hidden\nhidden"', 'a'],
  ["a definition's title", '[A]\n\n[a]: https://example.com "hidden"', '[A](https://example.com)'],
  [
    "a link's title and label",
    '[a](/b "hidden") [c][hidden] [d](<hid den>)[](hidden)\n\n[hidden]: /e',
    '[a](/b) [c](/e) [d]()',
  ],
  [
    "an image's alt text",
    '![hidden](/a.png "hidden") <img alt="hid>den" src="/b.png">',
    '![](/a.png) <img src="/b.png">',
  ],
  ['attributes beside an unquoted address', '<img alt="hidden" src=http://a.b/c>', '<img src="http://a.b/c">'],
  ['attributes and declarations', '> <p\n> title="hidden">a<?hidden?><!hidden>', '> <p>a'],
  ['what an open attribute swallows', '<div title="\n\nhidden `hidden`\n\n<p>">a', '<div>a'],
  ["a fence's label", '```js hidden\na\n```', '```js\na\n```'],
  ['cells that the table has no column for', '|a|\n|-|\n|b|hidden|', '|a|\n|-|\n|b'],
  ['a footnote that nothing cites', 'a[^1]\n\n[^1]: b\n\n[^2]: hidden', 'a[^1]\n\n[^1]: b'],
  ['invisible characters that are written as references', 'a&#xE0041;&#8203;&#65;', 'a&#65;'],
  ['invisible characters', '\ufeffa\u200b\u202e\u{e0041}\u{e0100}\0\r\nb', 'a\nb'],
  ['nothing', null, ''],
])('strips %s', (_, text, seen) => expect(asSeen(text)).toBe(seen));

test.each([
  'The parser hangs on `<!--` and never ends.',
  'See [this](https://example.com):\n\n```html\n<!-- a -->\n[//]: # (b)\n```\n\nIt gives `<p>`.',
  '[ERROR]: the sum is 3, not 4',
  'When n < 3 I get:\n```\n[ERROR]: ECONNRESET\n```',
  '1. Run\n   ~~~\n   <!-- a -->\n   ~~~\n\nIt takes a List<String>, as `` ` <!-- b --> `` shows.',
  'می\u200cخواهم क्\u200dष 👨\u200d👩\u200d👧 ❤\ufe0f 1\ufe0f\u20e3',
])('keeps what is shown: %j', (text) => {
  expect(asSeen(`<!-- Describe the bug -->\n${text}`)).toBe(text);
});

test('code spells out what cannot be seen, but not a whole hidden message', () => {
  expect(asSeen('a\u200b `b\u200b`\r\n```\r\n\u001b[31mc\r\n```')).toBe('a `b<U+200B>`\n```\n<U+001B>[31mc\n```');
  expect(asSeen(`\`${'a\u{e0041}'.repeat(100)}\``).match(/E0041/g)).toHaveLength(16);
});

test('a fence that is left open is closed, so that it ends with its comment', () => {
  expect(asSeen('````\na\n```')).toBe('````\na\n```\n````');
});

test('what is too complex to parse is left out with a notice, and a fenced log never is', () => {
  const log = '[main] <!a> http://a.b/[0](c) |\n'.repeat(2000);
  expect(asSeen(`\`\`\`\n${log}\`\`\``)).toContain(log);
  for (const slow of [log, '>'.repeat(60_000), `www.a${'.'.repeat(60_000)}a`, `a${'<!--a'.repeat(12_000)}`])
    expect(asSeen(`Before\n\n${slow}`)).toMatch(/^Before\n\n\[The rest is left out[^\n]*$/);
  expect(asSeen(`![hidden][a]\n\n${log}\n[a]: /b`)).not.toContain('hidden');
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
  for (const flood of FLOODS) expect(Buffer.byteLength(asSeen(flood))).toBeLessThanOrEqual(100_100);
});
