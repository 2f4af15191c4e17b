import fc from 'fast-check';
import { PRIMARY_TRIES } from '../../../src/core/pipeline/attempts.ts';
import { guidesIn } from '../../../src/stages/setup/briefing.ts';
import { toOutcome } from '../../../src/stages/shared/ask.ts';
import { numberLines, packDiffs } from '../../../src/stages/shared/gate.ts';
import { describeRun } from '../../../src/stages/shared/obstacle.ts';
import { fenceIn, fenceOf, isDocumentation, protectedMatcher } from '../../../src/stages/shared/paths.ts';
import { sectionsFor } from '../../../src/stages/shared/repository-rules.ts';
import { describeReds } from '../../../src/stages/shared/sections.ts';
import { Declarations } from '../../../src/stages/shared/test-results.ts';
import { fingerprint } from '../../../src/stages/verify/problems.ts';

const fence = (list, scope = []) => fenceOf({ settings: { scope }, brief: { body: `SCOPE FENCE: ${list}` } });

test('entries are read back however the line is written', () => {
  const entries = fc.array(fc.constantFrom('a.js', 'src/', '**/*.ts', 'lib/{a,b}.js', 'my file.md'), { minLength: 1 });
  const label = fc.constantFrom(
    'SCOPE FENCE:',
    ' scope fence :',
    '- **Scope fence:**',
    '**SCOPE FENCE**:',
    '## Scope Fence:',
  );
  const style = fc.tuple(fc.constantFrom('', '`'), fc.constantFrom(',', ' , '), fc.constantFrom('\n', '\r\n'));
  const property = fc.property(entries, label, style, (entries, label, [tick, comma, ending]) => {
    const list = entries.map((entry) => tick + entry + tick).join(comma);
    expect(fenceIn(['Before.', `${label} ${list}`, 'After, too.'].join(ending))).toEqual(entries);
  });
  fc.assert(property, { seed: 1 });
});

test('a mention in a sentence, or an empty list, is no fence', () => {
  expect(fenceIn('We have no scope fence: none.')).toEqual([]);
  expect(fence(' , ')).toBeNull();
});

test.each([
  ['src', 'src/deep/.a.js', true],
  ['./src/', 'src/a.js', true],
  ['src', 'src2/a.js', false],
  ['src/*.js', 'src/deep/a.js', false],
  ['**/*.{js,ts}', 'src/deep/a.ts', true],
  ['app/(shop)/[id]', 'app/(shop)/[id]/page.js', true],
  ['!src', 'lib/a.js', false],
  // As globs, these two would not finish.
  [`${'*a'.repeat(30)}b`, 'a'.repeat(200), false],
  ['(a+)+b', 'a'.repeat(200), false],
])('the fence %s admits %s: %s', (list, path, isAdmitted) => {
  expect(fence(list).admits(path)).toBe(isAdmitted);
});

test("whatever an issue says, it cannot widen the repository's scope", () => {
  const list = fc.string({ unit: fc.constantFrom(...'*/.,{}[]()!?|\\ ', 'lib', '..', '**') });
  const property = fc.property(list, (list) => !fence(list, ['src']).admits('lib/a.js'));
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('documentation is prose and its pictures', () => {
  const paths = ['Readme', 'a/b.md', 'docs/a.png', 'docs/conf.py', 'requirements.txt'];
  expect(paths.filter((path) => isDocumentation(path))).toEqual(paths.slice(0, 3));
});

test.each([
  ['*.sql', 'db/migrations/1.sql', true],
  ['/*.sql', 'db/migrations/1.sql', false],
  ['.', 'src/a.js', true],
  ['app/(admin)/*.ts', 'app/(admin)/page.ts', true],
  ['app/[[...slug]]/*.ts', 'app/[[...slug]]/page.ts', true],
  ['cafe\u0301/', 'caf\u00E9/menu.txt', true],
  ['db/', 'src/db.js', false],
])('the protected pattern %s covers %s: %s', (pattern, path, expected) => {
  expect(protectedMatcher({ settings: { protected_paths: [pattern] } })(path)).toBe(expected);
});

test("quotes around an entry of an issue's fence are not part of it", () => {
  expect(fenceIn('SCOPE FENCE: “src/”, "lib/a.js"')).toEqual(['src/', 'lib/a.js']);
});

test('a kind gets the preamble and exactly the sections that name it or all', () => {
  const names = fc.subarray(['all', 'fix', 'docs', 'tests', 'fixtures'], { minLength: 1 });
  const property = fc.property(fc.array(names), fc.constantFrom('fix', 'docs', null), (sections, kind) => {
    const text = sections.map((names, i) => `## ${names.join(', ').toUpperCase()}\n### Rule ${i}`);
    const kept = sections.flatMap((names, i) => (names.includes('all') || names.includes(kind) ? `### Rule ${i}` : []));
    expect(sectionsFor(['Preamble', ...text].join('\n'), kind)).toBe(['Preamble', ...kept].join('\n'));
  });
  fc.assert(property, { seed: 1 });
});

test('a heading in a code block is text, however blocks nest', () => {
  const block = '````md\n```\n## docs\n~~~\n````';
  expect(sectionsFor(`## fix\n${block}\n## docs\nOther.`, 'fix')).toBe(block);
});

test('a code block that is left open in a list item ends with the item', () => {
  expect(sectionsFor('## docs\n- ```\n  ## fix\n  ```\n- a\n\n  ```\n## fix\nRule.', 'fix')).toBe('Rule.');
  expect(sectionsFor('## docs\n- a\n\n  ```\n## fix\nRule.', 'fix')).toBe('Rule.');
});

const result = (file, name) => ({ id: `${file} > ${name}`, file, name, status: 'passed', failure: null });
const TESTS = [
  result('a.js', 'works'),
  result('a.js', 'still works'),
  result('a.js', 'sum > is quick'),
  result('a.js', 'mean > is quick'),
  result('a.js', 'mean > rounds'),
  result('b.js', 'works'),
  result('c.py', 'TestSum > test_sum[1]'),
  result('c.py', 'TestSum > test_summary'),
  result(null, 'Orphan > passes'),
];
const named = (id, tests = TESTS) => new Declarations([{ id, reason: '' }]).namedAmong(tests).map((test) => test.id);

test.each([
  ['a.js > works', ['a.js > works']],
  [' ./a.js  ›  still  works\r\n', ['a.js > still works']],
  ['a.js > rounds', ['a.js > mean > rounds']],
  ['a.js > mean', ['a.js > mean > is quick', 'a.js > mean > rounds']],
  ['still works', ['a.js > still works']],
  ['c.py::TestSum::test_sum', ['c.py > TestSum > test_sum[1]']],
  ['d.java > passes', ['null > Orphan > passes']],
  ['works', []],
  ['a.js > is quick', []],
  ['b.js > still works', []],
  ['a.js > work', []],
  ['a.js', []],
  ['', []],
])('"%s" names %j', (id, expected) => {
  expect(named(id)).toEqual(expected);
});

test('the id of a test names that test, and none with another title or file', () => {
  const title = fc
    .array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 3 })
    .map((words) => words.join(' '));
  const tests = fc.uniqueArray(
    fc.tuple(fc.constantFrom('a.js', 'aa.js'), title).map(([file, name]) => result(file, name)),
    {
      selector: ({ id }) => id,
    },
  );
  fc.assert(
    fc.property(tests, (all) => {
      for (const { id } of all) expect(named(id, all)).toEqual([id]);
    }),
    { seed: 15 },
  );
});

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

const message = (actual, n) =>
  `expected 6, got {"total":${actual}} (${n}.5 ms) in /tmp/run${n}/a at 0x${n}f on localhost:${n}
2026-01-01T00:00:${n}Z src/sum.js:${n}:7
    at frame${n} (a.js)`;

test('two failures are the same exactly when their values are', () => {
  const property = fc.property(fc.nat(3), fc.nat(3), fc.nat(9999), fc.nat(9999), (a, b, noise, other) => {
    const isSame = fingerprint(['first', message(a, noise)]) === fingerprint([message(b, other), 'first']);
    expect(isSame).toBe(a === b);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['overflow', false, 0, 'never'],
  ['rejected', false, 0, 'never'],
  ['rejected', true, 0, 'fallback'],
  ['overflow', true, PRIMARY_TRIES, 'never'],
  ['refused', false, 0, 'fallback'],
  ['unavailable', true, 0, undefined],
])('the next try after %s (a fallback: %s, earlier errors: %i) is %s', (type, hasFallback, errors, retry) => {
  const state = { policy: { hasFallback }, errors: { locate: errors }, pauses: 0, kind: null, conflicts: [] };
  const outcome = toOutcome({ stage: 'locate', state }, { status: 'errored', reason: 'No.', error: { type } });
  expect(outcome).toEqual({ status: 'errored', reason: 'No.', retry });
});

test('a failure of the environment is shown with the end of its log, and with few frames', () => {
  const message = `${'Starting up\n'.repeat(200)}Error: no secret\n${'    at load (loader.js:1:1)\n'.repeat(90)}`;
  const shown = describeRun({ tests: [], loadFailures: [{ file: 'a.js', message }], output: '' });
  expect(shown).toMatch(/\nError: no secret(?:\n {4}at .*){3}\s*$/);
});

test('the set-up model sees other workflows only where none is named for the tests', () => {
  const guides = (...names) =>
    guidesIn({ entries: names.map((name) => ({ path: `.github/workflows/${name}` })) }, { isTest: () => false });
  expect(guides('cleanup.yml', 'ci.yml')).toEqual([{ path: '.github/workflows/ci.yml' }]);
  expect(guides('cleanup.yml', 'gradle.yml')).toHaveLength(2);
});

test('a long line that failures repeat is shown once, and each failure keeps its first line and its short ones', () => {
  const [error, source] = [
    "AssertionError: assert 'one long value' == 'another'",
    `    assert ${'long_name'.repeat(5)}`,
  ];
  const red = (name) => ({ id: name, name, message: [error, source, `E   ${error}`, 'Expected: 1'].join('\n') });

  expect(describeReds([red('a'), red('b')])).toEqual([
    `a\n${error}\n${source}\nExpected: 1`,
    `b\n${error}\nExpected: 1`,
  ]);
});
