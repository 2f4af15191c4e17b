import fc from 'fast-check';
import { decode, encode } from '../../../src/agent/text/encoding.ts';
import { replaceOnce } from '../../../src/agent/text/replace.ts';
import { nearestLines } from '../../../src/agent/tools/edit.ts';

const seeded = { seed: 4, numRuns: 500 };

test.each([
  ['part of a line', 'a = 1;\n', '1', '$& 2', 'a = $& 2;\n'],
  ['an exact match before a loose one', 'a \nb\na\nb\n', 'a\nb', 'c', 'a \nb\nc\n'],
  ['trailing space before indentation', '  a\n  b\na \nb\n', 'a\nb\n', 'c\n', '  a\n  b\nc\n'],
  ['trailing space, kept on unchanged lines', 'a  \nb\t\nc\n', 'a\nb\nc', 'a\nB\nc', 'a  \nB\nc\n'],
  ['too little indentation', '\tif a:\n\t\tb\n', 'if a:\n\tb', 'if a:\n\n\tc', '\tif a:\n\n\t\tc\n'],
  ['too much indentation', 'if a:\n  b\n', '  if a:\n    b\n', '  if z:\n    b\n', 'if z:\n  b\n'],
  ['LF for CRLF', 'a\r\nb\r\nc', 'b\nc', 'b\nx\ny', 'a\r\nb\r\nx\r\ny'],
  ['mixed endings', 'a\r\nb\nc\r\n', 'a\nb\nc\n', 'a\nb\nC\n', 'a\r\nb\nC\r\n'],
  ['no newline at the end', 'a\nb', 'b\n', 'b\nc\n', 'a\nb\nc'],
  ['a deletion', 'a\r\nb\r\nc\r\n', '\nb', '', 'a\r\nc\r\n'],
])('%s', (_, text, old, replacement, expected) => {
  expect(replaceOnce(text, old, replacement).text).toBe(expected);
});

test.each([
  ['a\nb\na\n', 'a', { type: 'ambiguous', lines: [1, 3] }],
  ['aaa', 'aa', { type: 'ambiguous', lines: [1, 1] }],
  [' a\n b\n  a\n  b\n', 'a\nb', { type: 'ambiguous', lines: [1, 3] }],
  ['if a:\n  b\n', 'if a:\nb', { type: 'missing' }],
  ['\ta\n\tb\n', '  a\n  b', { type: 'missing' }],
  ['a\n\nb\n', '  \n', { type: 'missing' }],
  ['', 'a', { type: 'missing' }],
])('no guess is made in %j for %j', (text, old, expected) => {
  expect(replaceOnce(text, old, 'x')).toEqual(expected);
});

test('changing one line of a loosely quoted block changes no other byte', () => {
  const line = fc.record({
    indent: fc.constantFrom('', '  ', '\t'),
    word: fc.constantFrom('x', 'größe', '表', '$1', '}'),
    trailing: fc.constantFrom('', ' ', '\t '),
  });
  const inputs = [
    fc.array(line, { minLength: 3 }),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '    ', '\t'),
    fc.nat(),
  ];
  fc.assert(
    fc.property(...inputs, (lines, ending, margin, pick) => {
      const real = lines.map(({ indent, word, trailing }, n) => `${margin}${indent}<${n}>${word}${trailing}${ending}`);
      const quoted = lines.map(({ indent, word }, n) => `${indent}<${n}>${word}\n`);
      const at = 1 + (pick % (lines.length - 2));
      const block = (all) => all.slice(at - 1, at + 2).join('');
      const { text } = replaceOnce(real.join(''), block(quoted), block(quoted.with(at, 'changed\n')));
      expect(text).toBe(real.with(at, `${margin}changed${ending}`).join(''));
    }),
    seeded,
  );
});

test('replacing a passage with itself changes nothing', () => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\t', '\n', '\r\n'), minLength });
  fc.assert(
    fc.property(text(0), text(1), (file, old) => {
      expect(replaceOnce(file, old, old).text ?? file).toBe(file);
    }),
    { ...seeded, numRuns: 5_000 },
  );
});

test('whatever decodes encodes to the same bytes', () => {
  const marks = fc.constantFrom('', 'efbbbf', 'efbbbfefbbbf', 'fffe', 'feff');
  const bodies = fc.oneof(fc.uint8Array(), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(marks, bodies, (mark, body) => {
      const bytes = Buffer.concat([Buffer.from(mark, 'hex'), Buffer.from(body)]);
      const file = decode(bytes);
      expect(file ? encode(file).equals(bytes) : bytes.includes(0)).toBe(true);
    }),
    seeded,
  );
});

test('the nearest lines are found by equal lines, else by similar ones', () => {
  const text = `${'}\n'.repeat(20)}let total = 0;\nreturn total;\n${'}\n'.repeat(20)}`;
  const expected = ['19\t}', '20\t}', '21\tlet total = 0;', '22\treturn total;', '23\t}', '24\t}'];
  expect(nearestLines(text, 'let sum = 0;\nreturn total;')).toEqual(expected);
  expect(nearestLines(text, 'let totl = 0.0;\nreturn sum;')).toEqual(expected);
  expect(nearestLines(text, 'import xyz from "q"')).toEqual([]);
});
