import { findProjects } from '../../src/environment/projects.ts';
import { type Files, manifest, projectOf, treeOf } from './repository.ts';

const scripts = { test: 'npm run unit', unit: 'node tools/fixtures.js && mocha', docs: 'typedoc' };
const node: Files = { ...manifest({ scripts }), 'src/sum.js': '1', 'tools/fixtures.js': '1' };

test.each(['.pnpmfile.cjs', '.pnpmfile.mjs'])('an installed environment depends on %s', async (path) => {
  const { environmentKey } = await projectOf(node);
  expect(await environmentKey(treeOf({ ...node, [path]: '1' }))).not.toBe(await environmentKey(treeOf(node)));
});

describe('detection', () => {
  test.each([
    [node, {}, 'Node (npm, mocha)', 'npm test'],
    [{ 'package.json': '\uFEFF{"scripts": {"test": " jest\\r\\n"}}' }, {}, 'Node (npm, jest)', 'npm test'],
    [{ 'package.json': '{' }, {}, 'Node (npm)', 'npm test'],
    [manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), {}, 'Node (npm)', null],
    [node, { test: 'npm run unit', build: 'make' }, 'Node (npm, mocha)', 'make && npm run unit'],
    [{}, { test: 'node --test' }, 'Node (npm, node:test)', 'node --test'],
    [{}, { test: 'sh check.sh' }, 'Custom test command', 'sh check.sh'],
    [{}, { build: 'make' }, 'No known toolchain', null],
  ])('case %#', async (files, settings, description, testCommand) => {
    expect(await projectOf(files, settings)).toMatchObject({ description, testCommand });
  });

  test.each([
    ['src/sum.js', 'source'],
    ['src/contest.ts', 'source'],
    ['src/test-runner.js', 'source'],
    ['test-sum.js', 'runnable'],
    ['src/sum.test.tsx', 'runnable'],
    ['test/res.location.js', 'runnable'],
    ['test/support/env.js', 'support'],
    ['test/fixtures/a.test.js', 'support'],
    ['src/__snapshots__/a.test.js.snap', 'support'],
    ['README.md', 'neither'],
    ['package.json', 'neither'],
    ['eslint.config.js', 'neither'],
  ])('%s is %s', async (path, kind) => {
    const project = await projectOf(node);
    expect([project.isSource(path), project.isTest(path), project.isRunnableTest(path)]).toEqual([
      kind === 'source',
      kind === 'runnable' || kind === 'support',
      kind === 'runnable',
    ]);
  });
});

describe('the environment key', () => {
  async function differs(files: Files, change: Files, settings = {}) {
    const project = await projectOf(files, settings);
    return (
      (await project.environmentKey(treeOf(files))) !== (await project.environmentKey(treeOf({ ...files, ...change })))
    );
  }
  const edit = { 'src/sum.js': '2' };

  test('follows what npm reads', async () => {
    expect(await differs(node, edit)).toBe(false);
    expect(await differs(node, { 'package-lock.json': '{}' })).toBe(true);
    expect(await differs(manifest({ workspaces: ['a'] }), { 'a/package.json': '{}' })).toBe(true);
  });

  test('follows the source where an install may read it', async () => {
    expect(await differs(manifest({ scripts: { prepare: 'tsc' } }), edit)).toBe(true);
    expect(await differs(manifest({ scripts: { prepare: 'husky' } }), edit)).toBe(false);
    expect(await differs(node, edit, { setup: 'npm ci && make' })).toBe(true);
    expect(await differs(node, edit, { setup: 'npm ci --legacy-peer-deps' })).toBe(false);
  });
});

describe('changes', () => {
  async function harness(files: Files, change: Files, settings = {}) {
    return (await projectOf(files, settings)).harnessChanges(treeOf(files), treeOf({ ...files, ...change }));
  }

  test('to the way that Node tests run are named, and others are not', async () => {
    const change = {
      ...manifest({ scripts: { ...scripts, unit: 'true', pretest: 'x', docs: 'x' }, mocha: { grep: 'x' } }),
      ...Object.fromEntries(
        ['.npmrc', 'test/mocha.opts', 'tools/fixtures.js', 'src/sum.js', 'test/a.js'].map((it) => [it, '2']),
      ),
    };
    expect(await harness(node, change)).toEqual([
      'package.json: scripts.unit',
      'package.json: scripts.pretest',
      'package.json: mocha',
      '.npmrc',
      'test/mocha.opts',
      'tools/fixtures.js',
    ]);
  });

  test('that put a file in the place of an installed runner count', async () => {
    const planted = ['a/node_modules/.bin/mocha', 'node_modules/mocha/index.js'];
    const change = Object.fromEntries([...planted, 'test/fixtures/node_modules/.bin/a'].map((it) => [it, '2']));
    expect(await harness(node, change)).toEqual(planted);
  });

  test('to the files that a custom command names count, unless they are only its input', async () => {
    const change = { 'check.sh': '2', Makefile: '2', 'flags.txt': '2', 'src/total.c': '2' };
    const settings = { test: 'sh ./check.sh | tail', build: 'make && cc --flags=flags.txt src/total.c' };
    expect(await harness({}, change, settings)).toEqual(['Makefile', 'check.sh', 'flags.txt']);
  });

  test('to dependencies and install scripts are described in sentences', async () => {
    const before = manifest({ dependencies: { a: '1', moved: '1' } });
    const after = manifest({
      dependencies: { a: '2' },
      devDependencies: { b: '1', moved: '1' },
      scripts: { postinstall: 'x' },
      pnpm: { overrides: { c: '3' } },
    });
    expect(await (await projectOf(before)).dependencyChanges(treeOf(before), treeOf(after))).toEqual([
      { path: 'package.json', text: 'Changes "a" from "1" to "2" in dependencies.' },
      { path: 'package.json', text: 'Adds "b" at "1" to devDependencies.' },
      { path: 'package.json', text: 'Sets pnpm to {"overrides":{"c":"3"}}.' },
      { path: 'package.json', text: 'Adds the script "postinstall", which runs "x" on install.' },
    ]);
  });
});

const jestIn = (folder: string): Files => ({
  [`${folder}package.json`]: '{"scripts": {"test": "jest"}}',
  [`${folder}src/a.test.js`]: 'test()',
});
const pytestIn = (folder: string): Files => ({
  [`${folder}requirements.txt`]: 'pytest',
  [`${folder}tests/test_a.py`]: 'def test_a(): pass',
});
const goModule = (folder: string): Files => ({ [`${folder}go.mod`]: 'module a', [`${folder}a_test.go`]: 'package a' });

test('a package.json for assets gives way to the language that has most of the tests', async () => {
  const larger = { 'src/a.test.js': 'test();'.repeat(2) };
  expect((await projectOf({ ...jestIn(''), ...pytestIn('') })).description).toMatch(/^Python/);
  expect((await projectOf({ ...jestIn(''), ...pytestIn(''), ...larger })).description).toMatch(/^Node/);
  expect((await projectOf({ ...jestIn(''), 'tests/test_a.py': 'def test_a(): pass' })).description).toMatch(/^Node/);
});

test('a suite that gives only an exit code gives way to any larger one', async () => {
  const browser = { ...manifest({ scripts: { test: 'playwright test' } }), 'src/a.test.js': 'test();'.repeat(2) };
  expect((await projectOf({ ...browser, ...pytestIn('') })).description).toMatch(/^Python/);
});

describe('projects in subfolders', () => {
  const both = { ...pytestIn('backend/'), ...jestIn('frontend/') };
  const crate = (folder: string): Files => ({ [`${folder}Cargo.toml`]: '[package]', [`${folder}src/lib.rs`]: '' });

  test.each<[string, Files, string[]]>([
    ['a back end and a front end', both, ['backend', 'frontend']],
    [
      'a root with only tooling',
      { ...both, 'package.json': '{}', 'pyproject.toml': '[tool.ruff]' },
      ['backend', 'frontend'],
    ],
    [
      'a root that hands its tests on',
      { ...jestIn('web/'), ...manifest({ scripts: { test: 'cd web && npm test' } }) },
      ['web'],
    ],
    ['a stray script in the root', { ...pytestIn('api/'), 'test_smoke.py': '' }, ['api']],
    ['modules and crates', { ...goModule('go/a/'), ...goModule('go/b/'), ...crate('c/') }, ['c', 'go/a', 'go/b']],
    ['a workspace in a subfolder', { ...crate('rs/a/'), 'rs/Cargo.toml': '\uFEFF[workspace]\r\n' }, ['rs']],
    ['a folder without tests', { ...pytestIn('api/'), 'web/package.json': '{}' }, ['api']],
    ['examples and vendored code', { ...jestIn('examples/a/'), ...jestIn('Docs/'), ...goModule('third_party/x/') }, []],
    ['a name that reads as an option', goModule('-a/'), []],
    ['a root with tests of its own', { ...both, ...goModule('') }, []],
    ['a workspace', { ...jestIn('a/'), ...manifest({ workspaces: ['a'], scripts: { test: 'jest' } }) }, []],
  ])('%s', async (_, files, folders) => {
    expect((await findProjects(treeOf(files))).map(({ path }) => path)).toEqual(folders);
  });

  test('no more are taken than agent.yml may list', async () => {
    const files = Object.assign({}, ...Array.from({ length: 25 }, (_, index) => goModule(`m${index}/`)));
    expect(await findProjects(treeOf(files))).toHaveLength(20);
  });
});
