import fc from 'fast-check';
import { cutBytes, headAndTail } from '../../src/lib/format.ts';
import { bullets, code, fenced, phrase, plain, prose, wholeCommand } from '../../src/messages/safe-markdown.ts';
import { CLOSES, FLOODS, hostile, MENTIONS, render } from './markdown.ts';

const HARMLESS_TAG = /<\/?(p|em|strong|ul|ol|li|blockquote|pre|h\d|hr|br)( start="\d+"| \/)?>/g;
const CODE = /<code( class="[^"]*")?>[^<]*<\/code>/g;
const limits = fc.oneof(fc.constant(2000), fc.integer({ min: 40, max: 200 }));
const forAll = (check, numRuns = 300) => fc.assert(fc.property(hostile, limits, check), { seed: 1, numRuns });

function expectInert(markdown, limit) {
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(limit);
  expect(markdown.isWellFormed()).toBe(true);
  const html = render(`${markdown}\n\nAfter`);
  expect(html).toMatch(/<p>After<\/p>$/);
  const live = html.replaceAll(CODE, '§').replaceAll(HARMLESS_TAG, '§');
  for (const pattern of [/</, MENTIONS, CLOSES]) expect(live).not.toMatch(pattern);
}

describe('whatever a model writes', () => {
  test('prose does nothing, and gives no command', () =>
    forAll((text, limit) => {
      const markdown = prose(text, limit);
      expectInert(markdown, limit);
      expect(markdown.replaceAll(/^(`{3,})\w*\n.*?\n\1$/gms, '')).not.toMatch(/^\s*\/agent/im);
    }, 1000));

  test('a phrase does nothing, and stays on its line', () =>
    forAll((text, limit) => {
      expectInert(phrase(text, limit), limit);
      expect(phrase(text, limit)).not.toMatch(/[\r\n]|^\s*\/agent/i);
    }));

  test('code is one span', () =>
    forAll((text, limit) => {
      expect(Buffer.byteLength(code(text, limit))).toBeLessThanOrEqual(limit);
      expect(render(`a ${code(text, limit)} b`)).toMatch(/^<p>a <code>[^<]*<\/code> b<\/p>$/);
    }));

  test('a fence is one block', () =>
    forAll((text, limit) => {
      expectInert(fenced(text, limit), limit);
      expect(render(fenced(text, limit))).toMatch(/^<pre><code class="language-text">[^<]*<\/code><\/pre>$/);
    }));

  test('a cut is within its limit and between characters', () => {
    const property = fc.property(hostile, fc.nat(60), fc.constantFrom(cutBytes, headAndTail), (text, limit, cut) => {
      const result = cut(text, limit);
      return Buffer.byteLength(result) <= limit && result.isWellFormed();
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('a flood is cut to size', () => {
    for (const flood of FLOODS) {
      for (const make of [prose, phrase, code, fenced]) expect(Buffer.byteLength(make(flood, 8000))).toBeLessThan(8001);
      expect(plain(flood)).toMatch(/^fix/);
    }
  });
});

test.each([
  ['a table with no bars', 'a\n:-\n`b|@octocat`'],
  ['an address after an underscore', '_www.example.com'],
  ['a keyword far from its number', `Fixes${' '.repeat(50)}#1`],
  ['a mention split by an invisible character', '@\u200boctocat'],
])('%s is inert', (_, text) => expectInert(prose(text, 200), 200));

test('a block that GitHub would draw or offer to commit is shown as text', () => {
  expect(prose('```mermaid\ngraph\n```\n```suggestion\nx\n```', 200)).toBe('```text\ngraph\n```\n\n```text\nx\n```');
});

test('a secret is masked before the cut can hide its shape', () => {
  for (const make of [prose, phrase, code, fenced])
    expect(make(`ghp_${'a1'.repeat(18)} and on`, 30)).not.toContain('ghp_');
});

describe('ordinary text', () => {
  test('keeps its lists, emphasis and code', () => {
    const text = 'The **sum** of `a[0] || <b>` is off.\n\n- Größe, 表\n- See #12\n\n```js\nif (a < b) f(`@x`);\n```';
    expect(prose(text, 500)).toBe(text);
  });

  test('reads the same once it is rendered', () => {
    const text = 'Resolves https://example.com/a for a[0] | ~$5 in C:\\tmp';
    expect(render(phrase(text))).toBe(`<p>${text}</p>`);
    expect(phrase('This fixes #12.')).toBe('This fixes issue #12.');
  });

  test('keeps the start and the verdict of a long log', () => {
    const block = fenced(`Start\r\n${'😀'.repeat(100_000)}\n1 failed\n`, 1000);
    expect(block).toMatch(/^```text\nStart\n😀+…\n😀+\n1 failed\n```$/u);
    expect(Buffer.byteLength(block)).toBeGreaterThan(950);
  });

  test('code keeps its spaces, and shows what cannot be seen', () => {
    expect(render(code(' a  b\u202e\n '))).toBe('<p><code> a  b&lt;U+202E&gt;&lt;U+000A&gt; </code></p>');
    expect(phrase('Use `a  \u200b`')).toBe('Use `a  <U+200B>`');
    expect(prose('- a\n  ~~~\n  b\u200b\n  ~~~', 99)).toBe('- a\n\n```\nb<U+200B>\n```');
    expect(fenced('@@ -1 +1 @@\n-a \n+a\u200b\r\n', 99, 'diff')).toContain('-a \n+a<U+200B><U+000D>\n');
  });

  test('a secret that an invisible character splits hides no other', () => {
    const block = fenced(`ghp_\u200b${'a1'.repeat(18)}\nadmin\u202e`, 200);
    expect(block).toContain('[redacted]<U+200B>\nadmin<U+202E>');
  });

  test('a command to run is whole', () => {
    const command = `jest -t 'a  b' ${'test/a.test.js '.repeat(100)}last.js`;
    expect(wholeCommand(command)).toBe(`\`${command}\``);
    expect(wholeCommand('a\n  b')).toContain('```sh\na\n  b\n```');
    expect(wholeCommand('a '.repeat(20_000))).toMatch(/^\(too long/);
  });

  test('a long list says what it leaves out', () => {
    expect(bullets(['a', 'b', 'c'], 1)).toBe('- a\n- and 2 more');
  });
});
