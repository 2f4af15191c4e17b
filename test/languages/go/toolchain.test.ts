import fc from 'fast-check';
import { readEvents, reportOf } from '../../../src/languages/go/results.ts';
import { projectOf, treeOf } from '../repository.ts';

const MODULE = { 'go.mod': 'module example.test/m\n\ngo 1.18\n' };
const files = new Map([['a_test.go', ['TestA', 'TestB']]]);

function report(...events: (object | string)[]) {
  const lines = events.map((it) => (typeof it === 'string' ? it : JSON.stringify({ Package: 'm', ...it })));
  const result = readEvents(lines.join('\r\n')).packages.get('m');
  if (!result) throw new Error('The package was not read');
  return reportOf('m', result, files, []);
}

test("in a parent's message, each subtest's output follows its own name", () => {
  const failing = (Test, ...lines) => [
    ...[...lines, `--- FAIL: ${Test}`].map((line) => ({ Action: 'output', Test, Output: `${line}\n` })),
    { Action: 'fail', Test },
  ];
  const { tests } = report(...failing('TestA/one', 'first'), ...failing('TestA/two', 'second'), ...failing('TestA'));

  expect(tests.at(-1).message).toBe('--- FAIL: TestA\n--- FAIL: TestA/one\nfirst\n--- FAIL: TestA/two\nsecond\n');
});

test('a workspace tests each of its modules', async () => {
  const project = await projectOf({
    'go.work': '\uFEFFgo 1.21\r\nuse (\r\n\t./a // first\r\n\t"./b/"\r\n)\r\nuse .\r\n',
  });
  expect(project.testCommand).toBe('go test ./a/... ./b/... ./...');
});

test("chosen tests keep the flags of the repository's command", async () => {
  const project = await projectOf(MODULE, { test: 'go test -failfast -bench . -tags slow ./...' });
  expect(project.commandFor(['a/a_test.go', 'a/b_test.go', 'c_test.go'])).toBe('go test -tags slow ./a .');
});

test('only files that Go would build are runnable tests', async () => {
  const project = await projectOf(MODULE);
  const paths = ['a_test.go', 'a.go', 'testdata/a_test.go', 'vendor/a/a_test.go'];
  expect(paths.filter(project.isRunnableTest)).toEqual(['a_test.go']);
  expect(paths.filter(project.isSource)).toEqual(['a.go']);
});

test('a new requirement and a new TestMain are named', async () => {
  const project = await projectOf(MODULE);
  const after = treeOf({
    'go.mod': `${MODULE['go.mod']}require (\n\texample.test/x v1.0.0 // indirect\n)\n`,
    'a_test.go': 'package m\nfunc TestMain(m *testing.M) {}\n',
  });
  expect(await project.dependencyChanges(treeOf(MODULE), after)).toEqual([
    { path: 'go.mod', text: 'Adds "require example.test/x v1.0.0".' },
  ]);
  expect(await project.harnessChanges(treeOf(MODULE), after)).toEqual(['a_test.go: TestMain']);
});

test.each([
  ['undefined: Sum', 'import'],
  ['too many arguments in call to Sum', 'import'],
  ["expected operand, found '}'", 'syntax'],
  ['declared and not used: x', 'syntax'],
])('an old Go that prints "%s" as plain text gives %s', (error, type) => {
  const { loadFailures } = report('# m [m.test]', `./a_test.go:3:27: ${error}`, 'FAIL\tm [build failed]');
  expect(loadFailures).toEqual([{ file: 'a_test.go', type, message: expect.stringContaining(error) }]);
});

test('a test that ends the process fails, and one that was waiting does not', () => {
  const { tests } = report(
    { Action: 'run', Test: 'TestB' },
    { Action: 'pause', Test: 'TestB' },
    { Action: 'run', Test: 'TestA' },
    { Action: 'fail' },
  );
  expect(tests).toMatchObject([{ titles: ['TestA'], status: 'failed', type: 'runtime' }]);
});

test('a test during which the process exits with 0 fails, though Go gives it the pass of its package', () => {
  const { tests } = report(
    { Action: 'run', Test: 'TestA' },
    { Action: 'output', Test: 'TestA', Output: 'ok  \tm\t0.011s\n' },
    { Action: 'pass', Test: 'TestA' },
  );
  expect(tests).toMatchObject([{ titles: ['TestA'], status: 'failed' }]);
});

test('a time-out that Go prints under a passed test belongs to the one that was running', () => {
  const { tests } = report(
    { Action: 'run', Test: 'TestA' },
    { Action: 'output', Test: 'TestB', Output: 'panic: test timed out after 3s\n' },
    { Action: 'pass', Test: 'TestB' },
    { Action: 'fail' },
  );
  expect(tests).toMatchObject([{ status: 'failed', type: 'timeout' }, { status: 'passed' }]);
});

test('a package that fails outside its tests is a load failure', () => {
  const { loadFailures } = report({ Action: 'output', Output: 'panic: in init\n' }, { Action: 'fail' });
  expect(loadFailures).toEqual([{ file: 'a_test.go', type: 'runtime', message: 'panic: in init\n' }]);
});

test('nothing that a test prints changes its result', () => {
  const property = fc.property(fc.oneof(fc.string(), fc.json()), (Output) => {
    const { tests } = report({ Action: 'output', Test: 'TestA', Output }, { Action: 'fail', Test: 'TestA' });
    expect(tests.map(({ status }) => status)).toEqual(['failed']);
  });
  fc.assert(property, { seed: 1 });
});
