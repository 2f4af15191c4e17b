import fc from 'fast-check';
import { parseLine } from '../../src/languages/shell-line.ts';
import { reportedRun } from '../../src/languages/test-run.ts';
import { manifest, projectOf } from './repository.ts';

function resultsOf(file: string | null, titles: string[][]) {
  const tests = titles.map((it) => ({ file, titles: it, status: 'passed' as const, message: '' }));
  return reportedRun('', '/repo', [{ command: '', exitCode: 0, output: '', report: { tests, loadFailures: [] } }])
    .tests;
}

const node = (test: string, more = {}) => manifest({ scripts: { test }, ...more });
const PYTHON = { 'setup.py': '', 't/test_a.py': '' };
const JAVA = 'src/test/java/x/ATest.java';
const GRADLE = { 'build.gradle': 'test { useJUnitPlatform() }' };
const ELEVEN = [...'abcdefghijk'].map((title) => [title]);

// biome-ignore format: a table
test.each([
  [node('jest'), {}, 'a.test.js', [['sum', 'adds'], ['b']], "npx jest -t '^sum adds$|^b$' --runTestsByPath a.test.js"],
  [node('vitest', { packageManager: 'pnpm@10.0.0' }), {}, 'a.test.js', [['a', 'b']], "pnpm exec vitest run -t 'a\\W+b$' a.test.js"],
  [node('mocha'), { build: 'make', services: [{ run: 'db', ready: 'true' }] }, 'test/a.js', [['[a]']], "make && npx mocha -g '^\\[a\\]$' test/a.js"],
  [{ ...manifest({ workspaces: ['a'] }), 'a/package.json': node('mocha')['package.json'] }, {}, 'a/test/a.js', [['b']], "(cd a && npx mocha -g '^b$' test/a.js)"],
  [{ 'a/go.mod': '' }, { projects: [{ path: 'a' }] }, 'a/a_test.go', [['TestA/x+y']], "(cd a && go test -run '^TestA$/^x\\+y$' .)"],
  [{ 'go.mod': '' }, {}, 'a_test.go', [['TestA'], ['TestA/x'], ['TestB']], "go test -run '^(TestA|TestB)$' ."],
  [PYTHON, { test: 'pytest t' }, 't/test_a.py', [['T', 'a[1]'], ['b[1]'], ['b[2]']], "pytest 't/test_a.py::T::a[1]' t/test_a.py::b"],
  [PYTHON, { test: 'python -m unittest' }, 't/test_a.py', [['T', 'a']], 'python -m unittest t.test_a.T.a'],
  [PYTHON, { test: 'python manage.py test' }, 't/test_a.py', [['T', 'a']], 'python manage.py test t.test_a.T.a'],
  [{ 'Cargo.toml': '' }, {}, 'tests/a.rs', [['m::a'], ['b']], 'cargo test --test=a -- --exact m::a b'],
  [{ 'pom.xml': '' }, {}, JAVA, [['ATest', 'a(int)[1]'], ['ATest', 'a(int)[2]'], ['ATest', 'b']], "mvn test '-Dtest=x.ATest#a+b'"],
  [GRADLE, {}, JAVA, [['ATest$In', 'a()']], "gradle test --tests 'x.ATest$In.a'"],
])('tests are selected by name (%#)', async (files, settings, file, titles, command) => {
  expect((await projectOf(files, settings)).commandFor([file], resultsOf(file, titles))).toBe(command);
});

test.each([
  ['a custom command', {}, { test: 'make', test_one: 'run {files}' }, 'a.test.js', [['a']]],
  ['a script that selects by name', node('mocha -g slow -i'), {}, 'test/a.js', [['a']]],
  ['a truncated name', node('jest'), {}, 'a.test.js', [['a'], ['b'.repeat(501)]]],
  ['a name with a line break', node('jest'), {}, 'a.test.js', [['a\nb']]],
  ["a name with the checkout's path", node('jest'), {}, 'a.test.js', [['reads /repo/a']]],
  ['many tests', node('jest'), {}, 'a.test.js', ELEVEN],
  ['a long line', node('jest'), {}, 'a.test.js', [['a'.repeat(400)], ['b'.repeat(400)]]],
  ['a doc test', { 'Cargo.toml': '' }, {}, 'src/lib.rs', [['a'], ['pick (doc test)']]],
  ['a display name', GRADLE, {}, JAVA, [['ATest', 'adds']]],
])('whole files are run for %s', async (_, files, settings, file, titles) => {
  const project = await projectOf(files, settings);
  expect(project.commandFor([file], resultsOf(file, titles))).toBe(project.commandFor([file]));
});

test('whole files are run for a test whose file is unknown', async () => {
  const project = await projectOf(node('mocha'));
  expect(project.commandFor(['test/a.js'], resultsOf(null, [['a']]))).toBe('npx mocha test/a.js');
});

test('any titles reach the runner as one word, which matches their test and no longer name', async () => {
  const project = await projectOf(node('mocha'));
  const title = fc.string({ unit: fc.constantFrom(...'a -/>\'"\\$`&|;#^.*+?()[]{}表'), minLength: 1 });
  const property = fc.property(fc.array(title, { minLength: 1, maxLength: 3 }), (titles) => {
    const words = parseLine(project.commandFor(['test/a.js'], resultsOf('test/a.js', [titles])))?.flat() ?? [];
    expect(words.map(({ text }) => text)).toEqual(['npx', 'mocha', '-g', expect.any(String), 'test/a.js']);
    const name = titles.join(' ');
    expect([name, `${name}a`, `a${name}`].map((it) => new RegExp(words[3].text).test(it))).toEqual([
      true,
      false,
      false,
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
