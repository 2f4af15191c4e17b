import fc from 'fast-check';
import { numberLines, packDiffs } from '../../../src/stages/shared/gate.ts';

test('parts fit their size, lose nothing and split no character', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '😀', '😀', '😀', '\n'),
    minLength: 1,
    maxLength: 200,
    size: 'max',
  });
  const property = fc.property(fc.array(text, { maxLength: 5 }), fc.integer({ min: 2, max: 80 }), (texts, size) => {
    const diffs = texts.map((text, i) => ({ path: `${i}`, text }));

    const parts = packDiffs(diffs, size);

    expect(parts.filter(({ text }) => text.length > size || !text.isWellFormed())).toEqual([]);
    expect(parts.map(({ text }) => text.replaceAll(/\(\d goes on\)\n/g, '')).join('')).toBe(texts.join(''));
    expect([...new Set(parts.flatMap(({ paths }) => paths))]).toEqual(diffs.map(({ path }) => path));
  });
  fc.assert(property, { seed: 1 });
});

test('a file is cut between lines, and named again', () => {
  const line = `${'x'.repeat(19)}\n`;
  expect(packDiffs([{ path: 'a', text: line.repeat(3) }], 50).map(({ text }) => text)).toEqual([
    line + line,
    `(a goes on)\n${line}`,
  ]);
});

test('kept and added lines get their numbers in the changed file', () => {
  const diff = ['diff --git a/x b/x', '--- a/x', '+++ b/x', '@@ -7,2 +9,3 @@ f()', ' a', '-b', '+c', '+++ d', ''];
  expect(numberLines(diff.join('\n')).split('\n')).toEqual([
    ...diff.slice(0, 4),
    '9  a',
    '-b',
    '10 +c',
    '11 +++ d',
    '',
  ]);
});
