import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { lineOf, literal, MAX_LINE_CHARS, parseLine } from '../../src/languages/shell-line.ts';

const texts = (line: string) => parseLine(line)?.map((words) => words.map((word) => word.text)) ?? null;
const awkward = fc.string({ unit: fc.constantFrom(...'ab \'"\\$`&|;#=\n表'), maxLength: 12 });

test('splits commands and words as a shell does', () => {
  expect(texts(` a  "b c"'d'\\ e&&f "\\"" '' \r\n`)).toEqual([
    ['a', 'b cd e'],
    ['f', '"', ''],
  ]);
});

test.each([
  'a | b',
  'a || b',
  'a; b',
  'a &',
  'a > f',
  'a $X',
  'a "$(b)"',
  'a `b`',
  'a # b',
  'a\nb',
  'a &&',
  "a 'b",
  '',
])('leaves %j to a shell', (line) => expect(parseLine(line)).toBeNull());

test('refuses a line past the limit', () => {
  expect(parseLine('a'.repeat(MAX_LINE_CHARS + 1))).toBeNull();
});

test('any words survive being quoted and parsed', () => {
  const commands = fc.array(fc.array(awkward, { minLength: 1 }), { minLength: 1 });
  fc.assert(
    fc.property(commands, (all) => {
      expect(texts(all.map((words) => lineOf(words.map(literal))).join(' && '))).toEqual(all);
    }),
    { seed: 1 },
  );
});

test('sh reads the same words in whatever is accepted', () => {
  const accepted = awkward.filter((text) => texts(`x ${text}`)?.length === 1);
  fc.assert(
    fc.property(accepted, (text) => {
      const printed = execFileSync('sh', ['-c', `printf '%s\\0' x ${text}`], { encoding: 'utf8' });
      expect([printed.split('\0').slice(0, -1)]).toEqual(texts(`x ${text}`));
    }),
    { seed: 1 },
  );
});
