import fc from 'fast-check';
import { readIssue } from '../../src/codemap/issue.ts';
import { snippetOf } from '../../src/codemap/snippet.ts';

const issue = readIssue({ title: 'redirect', body: '' });
const place = (from, to, more) => ({ symbol: null, from, to, focus: null, strength: 1, ...more });
const lines = Array.from({ length: 300 }, (_, row) => ({ 9: 'function send() {', 199: 'redirect()' })[row] ?? 'pass()');
const numbers = (snippet) => snippet.split('\n').map((line) => Number.parseInt(line, 10));

test('a file that fits is shown whole', () => {
  expect(snippetOf('one\ntwo\n', [], issue, 500)).toBe('1: one\n2: two');
});

test('strong places are shown whole and in order, with the gap marked', () => {
  const places = [place(20, 21), place(5, 5, { strength: 0.7 }), place(90, 91, { strength: 0.1 })];
  expect(snippetOf(lines.join('\n'), places, issue, 800)).toBe('5: pass()\n…\n20: pass()\n21: pass()');
});

test("a long function shows its heading, and the lines around the match or the frame's line", () => {
  const shown = (more) =>
    numbers(snippetOf(lines.join('\n'), [place(10, 290, { symbol: 'A.send', ...more })], issue, 400));
  expect(shown()).toEqual(expect.arrayContaining([10, 195, 200, 205]));
  expect(shown({ focus: 50 })).toEqual(expect.arrayContaining([10, 45, 50, 55]));
  expect(shown({ focus: 50 })).not.toContain(200);
});

test("a function's code is shown before its comment", () => {
  const commented = [...Array(40).fill('// redirect'), 'function send() {', ...Array(20).fill('pass()')].join('\n');
  const shown = numbers(snippetOf(commented, [place(1, 61, { symbol: 'send' })], issue, 400));
  expect([shown.at(-1), shown.includes(41), shown.includes(1)]).toEqual([61, true, false]);
});

test('a snippet never outgrows its limit', () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 80 }), fc.nat(80)).map(([from, more]) => place(from, from + more));
  const text = fc.array(fc.string({ maxLength: 300 }), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(text, fc.array(range), fc.nat(3000), (all, places, room) => {
      expect(snippetOf(all.join('\n'), places, issue, room).length).toBeLessThanOrEqual(room);
    }),
    { seed: 1 },
  );
});

test('the constants that a place uses are shown with it', () => {
  const top = ['export const LIMIT: number = 3;', 'UNUSED = 4', 'const pass = () => {};', 'pass(LIMIT)'];
  const text = [...top, ...lines].join('\n');
  expect(snippetOf(text, [place(4, 4)], issue, 800)).toBe('1: export const LIMIT: number = 3;\n…\n4: pass(LIMIT)');
});

test('a short list of imports is shown whole, and a long one not at all', () => {
  const shown = (imports) => {
    const text = ['package a', 'import (', ...imports, ')', ...lines].join('\n');
    return numbers(snippetOf(text, [place(200, 200)], issue, 2000)).filter(Number.isInteger);
  };
  expect(shown(['\t"fmt"'])).toEqual([2, 3, 4, 200]);
  expect(shown(Array(40).fill('\t"fmt"'))).toEqual([200]);
});

test('the second place is shown though it is weaker, if it is short', () => {
  const shown = (to) => snippetOf(lines.join('\n'), [place(5, 5), place(20, to, { strength: 0.5 })], issue, 2000);
  expect([shown(20), shown(90)]).toEqual(['5: pass()\n…\n20: pass()', '5: pass()']);
});
