import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest, projectOf } from '../repository.ts';

const sandboxes = useSandbox();
const testOf = (body) => `require('node:test')('works', () => { ${body} });`;
const workspace = (test) => ({
  ...manifest({ workspaces: ['packages/*'], scripts: { test } }),
  'packages/app/package.json': '{"name": "app", "dependencies": {"core": "*"}, "scripts": {"test": "node --test"}}',
  'packages/app/test/a.test.js': testOf("require('node:assert').equal(require('core'), 1)"),
  'packages/core/package.json': JSON.stringify({
    ...{ name: 'core', version: '1.0.0', main: 'dist/index.js' },
    scripts: { build: 'mkdir -p dist && cp src/* dist', test: 'node --test' },
  }),
  'packages/core/src/index.js': 'module.exports = 1;',
  'packages/core/test/a.test.js': testOf(''),
});

test.each([
  'npm test --workspaces --if-present',
  'npm run test -ws',
  'pnpm -r lint && pnpm -r --parallel test',
  "pnpm --filter './packages/*' run test",
  'yarn workspaces run test',
  'yarn workspaces foreach -Apt run test',
  'lerna run test --stream',
  'turbo run test',
  'nx run-many -t test',
  undefined,
])('%s is followed into the packages', async (script) => {
  expect((await projectOf(workspace(script))).commandFor(['packages/app/test/a.test.js'])).toBe(
    '(cd packages/core && npm run build) && (cd packages/app && node --test test/a.test.js)',
  );
});

test('packages are built afresh, and their results carry their folders', async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, workspace('npm test --workspaces'));
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  await write({ 'packages/core/dist/index.js': 'module.exports = 0;', 'packages/core/dist/stale.js': '' });
  expect((await project.runTests(sandbox)).tests.map(({ id, status }) => [id, status])).toEqual([
    ['packages/core/test/a.test.js > works', 'passed'],
    ['packages/app/test/a.test.js > works', 'passed'],
  ]);
  expect((await sh(sandbox, 'ls packages/core/dist')).stdout).toBe('index.js\n');
});

test.each([
  ['../dist/index.js', 'npm run build && npm test'],
  ['..', 'npm run build && npm test'],
  ['../src/index.ts', 'npm test'],
])('tests that load %s are run by %s', async (path, command) => {
  const files = manifest({ main: './dist/index.js', scripts: { build: 'tsc', test: 'node --test' } });
  expect((await projectOf({ ...files, 'test/a.test.js': `import a from '${path}';` })).testCommand).toBe(command);
});

test.each([
  ['ava --watch', 'npx ava a.test.js'],
  ['uvu --watch', 'uvu'],
  ['yarn jest --watchAll', 'npx jest --runTestsByPath a.test.js'],
  ['pnpm exec vitest watch', 'npx vitest run a.test.js'],
])('%s does not wait for changes', async (test, command) => {
  expect((await projectOf(manifest({ scripts: { test } }))).commandFor(['a.test.js'])).toBe(command);
});

test('a file outside every package does not pass for want of a command to run', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    ...manifest({ workspaces: ['a'] }),
    'a/package.json': '{"name": "a", "scripts": {"test": "test -e missing"}}',
  });
  expect(await project.runTests(sandbox, ['test/a.test.js'])).toMatchObject({ level: 'suite', exitCode: 1 });
});
