import type { TestRun } from '../../../src/core/task/test-run.ts';
import { sh, useSandbox, useTaskSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest, projectOf } from '../repository.ts';

const sandboxes = useSandbox();
const HEAD = "import assert from 'node:assert'; import { test } from 'node:test';\n";
const withScripts = (scripts: object) => manifest({ type: 'module', scripts });
const outcomes = (run: TestRun) => run.tests.map(({ id, status, failure }) => [id, failure?.type ?? status]);

test('node:test gives the same ids for a whole run and for one file, and tells load failures apart', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    ...withScripts({ test: 'npm run lint && c8 node --test test/', lint: 'false' }),
    'sum.js': 'export const sum = () => 5;',
    'test/a b.js': `${HEAD} test('adds', async (t) => { await t.test('two', () => assert.equal(5, 6)); }); test.todo('adds');`,
    'test/empty.js': '',
    'test/export.js': "import { total } from '../sum.js';",
    'test/syntax.js': 'let let = ;',
  });

  const all = await project.runTests(sandbox);
  expect(outcomes(all)).toEqual([
    ['test/a b.js > adds > two', 'assertion'],
    ['test/a b.js > adds', 'assertion'],
    ['test/a b.js > adds (2)', 'skipped'],
  ]);
  expect(all.loadFailures).toMatchObject([
    { file: 'test/export.js', type: 'import' },
    { file: 'test/syntax.js', type: 'syntax' },
  ]);
  const one = await project.runTests(sandbox, ['test/a b.js']);
  expect(outcomes(one)).toEqual(outcomes(all));
  expect(one).toMatchObject({ command: "node --test 'test/a b.js'", level: 'test', exitCode: 1, loadFailures: [] });
});

test('a test that node:test expects to fail has not passed', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    ...withScripts({ test: 'node --test' }),
    'a.test.js': `${HEAD} test('known', { expectFailure: true }, () => assert.fail());`,
  });
  expect(outcomes(await project.runTests(sandbox))).toEqual([['a.test.js > known', 'skipped']]);
});

test('a chosen test that needs a build is run in its built form', async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, {
    ...withScripts({ pretest: 'sh build.sh', test: 'node --test dist' }),
    'build.sh': 'mkdir -p dist; for f in src/*.ts; do cp $f dist/$(basename $f .ts).js; done',
    'src/old.test.ts': `${HEAD} test('old', () => {});`,
  });
  await write({ 'src/new.test.ts': `${HEAD} test('new', () => {});` });

  expect((await project.runTests(sandbox, ['src/new.test.ts'])).tests).toMatchObject([
    { id: 'dist/new.test.js > new', file: 'src/new.test.ts' },
  ]);
  expect((await project.runTests(sandbox)).tests).toMatchObject([
    { id: 'dist/new.test.js > new' },
    { file: 'src/old.test.ts' },
  ]);
});

test('a runner that leaves no report has not passed, whatever an earlier run left', async () => {
  const report = {
    testResults: [{ name: 'a.js', status: 'passed', assertionResults: [{ title: 'x', status: 'passed' }] }],
  };
  const { sandbox, project, write } = await checkOut(sandboxes, {
    ...withScripts({ test: 'jest' }),
    'node_modules/.bin/jest': `#!/bin/sh\nfor a; do case $a in --outputFile=*) echo '${JSON.stringify(report)}' >"\${a#*=}";; esac; done`,
  });
  await sh(sandbox, 'chmod +x node_modules/.bin/jest');
  expect(outcomes(await project.runTests(sandbox))).toEqual([['a.js > x', 'passed']]);

  await write({ 'node_modules/.bin/jest': '#!/bin/sh\n' });
  expect(await project.runTests(sandbox)).toMatchObject({
    exitCode: 1,
    tests: [],
    incomplete: '`npx jest` exited with 0 and left no readable test report.',
  });
});

test('a script that is not understood runs through npm, by its exit code', async () => {
  const { sandbox, project } = await checkOut(sandboxes, withScripts({ test: 'true; exit 4' }));
  expect(await project.runTests(sandbox)).toMatchObject({ command: 'npm test', level: 'suite', exitCode: 4 });
});

describe.each([
  ["Redgreen's Node", sandboxes],
  ["the repositories' Node", useTaskSandbox()],
])('on %s', (_, where) => {
  test('paths that look like patterns run as they are: chosen, in a folder, and pasted', async () => {
    const files = ['test/[id]/a.js', 'test/a*/a.js', 'test/a+b (c)::d/a.js'];
    const saying = (path: string) => [path, `${HEAD} test('t', () => console.log('ran ${path}.'));`];
    const { sandbox, project } = await checkOut(where, {
      ...withScripts({ test: 'node --test test' }),
      ...Object.fromEntries([...files, 'test/i/a.js'].map(saying)),
    });
    const filesOf = ({ tests }: TestRun) => tests.map(({ file }) => file).sort();
    expect(filesOf(await project.runTests(sandbox, files))).toEqual(files);
    expect(filesOf(await project.runTests(sandbox))).toEqual([...files, 'test/i/a.js']);
    const { stdout } = await sh(sandbox, project.commandFor(files));
    expect(stdout.match(/(?<=ran ).*(?=\.)/g)?.sort()).toEqual(files);
  });

  test('the command for chosen tests runs them, and not their neighbours', async () => {
    const { sandbox, project } = await checkOut(where, {
      ...withScripts({ test: 'node --test' }),
      'a.test.js': `${HEAD} import { describe } from 'node:test';
        const say = (id) => () => console.log('ran', id);
        describe('sum', () => { test("it's  $a > (表)", say(1)); test("it's  $a > (表) too", say(2)); });
        test('outer', async (t) => { await t.test('inner', say(3)); });`,
    });
    const tests = (await project.runTests(sandbox)).tests.filter(({ name }) => /\)$|inner/.test(name));
    const { stdout } = await sh(sandbox, project.commandFor(['a.test.js'], tests));
    expect(stdout.match(/ran \d/g)).toEqual(['ran 1', 'ran 3']);
  });
});

test("a test that ends its process makes the run incomplete, whatever the file's other tests reported", async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    ...withScripts({ test: 'node --test' }),
    'a.test.js': `${HEAD} test('fails', () => assert.fail()); test('exits', () => new Promise(() => setTimeout(process.exit, 500, 0)));`,
  });
  expect((await project.runTests(sandbox)).incomplete).toMatch(
    /^`node --test` exited with 1 before it had reported every/,
  );
});

test('a file that the script runs several times has the same ids alone as in the suite', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    ...withScripts({ test: 'TZ=Asia/Tokyo node --test test/zone.js && node --test' }),
    'test/zone.js': `${HEAD} test('t', () => assert.notEqual(process.env.TZ, 'Asia/Tokyo'));`,
  });
  const expected = [
    ['test/zone.js > t', 'assertion'],
    ['test/zone.js > t (2)', 'passed'],
  ];
  expect(outcomes(await project.runTests(sandbox))).toEqual(expected);
  expect(outcomes(await project.runTests(sandbox, ['test/zone.js']))).toEqual(expected);
});

test("the base commit's build is judged by its exit code, whatever a change makes of the script", async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, {
    ...withScripts({ build: 'cat noise', postbuild: 'sh check.sh' }),
    noise: 'a.js:1:1: error: Bad\n',
    'check.sh': 'touch built.js',
  });
  expect(await project.analysers[0].run(sandbox)).toEqual({ status: 'done', errors: [] });
  expect((await sh(sandbox, 'ls')).stdout).toBe('check.sh\nnoise\npackage.json\n');

  const rewritten = withScripts({ build: 'true' });
  await write({ ...rewritten, 'check.sh': 'exit 3' });
  expect(await project.analysers[0].run(sandbox)).toMatchObject({ errors: [{ path: 'a.js' }] });
  expect((await sh(sandbox, 'cat package.json')).stdout).toBe(rewritten['package.json']);

  const warns = await projectOf(withScripts({ build: 'echo "a.js:1:1: warning: old"; exit 1' }));
  expect(await warns.analysers[0].run(sandbox)).toMatchObject({ status: 'broken' });
});
