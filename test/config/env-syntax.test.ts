import fc from 'fast-check';
import { formatVariable, parseEnvText } from '../../src/config/env-syntax.ts';

const variablesOf = (text: string) => parseEnvText(text, '.env').flatMap(({ variable }) => variable ?? []);

test.each([
  ['A=b c', 'b c'],
  ['  export a = b  ', 'b'],
  ['A=b#c # note', 'b#c'],
  ['A= # note', ''],
  ['A="b # c" # note', 'b # c'],
  ['A="b\\nc\\"d\\e"', 'b\nc"d\\e'],
  ["A='b\\n$c'", 'b\\n$c'],
  ['# note\r\n\r\nA="b\r\nC=d"\r\n', 'b\nC=d'],
])('%j sets A to %j', (text, value) => {
  expect(variablesOf(text)).toEqual([{ name: 'A', value }]);
});

test.each([
  ['A="1\n2"\nhush', '.env, line 3: expected NAME=value'],
  ['A=1\nB="hush\nC=3', '.env, line 2: the value of B'],
  ['A="hush\nB="2"', '.env, line 1: the value of A'],
  ['A=“hush”', '.env, line 1: A is in curly quotes'],
])('%j is refused by its line, which is not shown', (text, words) => {
  expect(() => variablesOf(text)).toThrow(words);
  expect(() => variablesOf(text)).not.toThrow('hush');
});

test('any value is written on one line and read back the same', () => {
  const unit = fc.constantFrom(...'an=#$`\'"\\ \t\n\r\u2028“é', '\nB=1');
  fc.assert(
    fc.property(fc.string({ unit }), (value) => {
      const line = formatVariable('A', value);
      expect(line).not.toMatch(/[\r\n]/);
      expect(variablesOf(line)).toEqual([{ name: 'A', value }]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a name cannot add a line either', () => {
  expect(() => formatVariable('A=1\nB', '2')).toThrow("not a variable's name");
});
