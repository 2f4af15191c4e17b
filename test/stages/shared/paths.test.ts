import fc from 'fast-check';
import { fenceIn, fenceOf, isDocumentation, protectedMatcher } from '../../../src/stages/shared/paths.ts';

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
