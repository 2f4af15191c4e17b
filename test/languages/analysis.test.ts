import fc from 'fast-check';
import { interpret, readDiagnostics } from '../../src/languages/analysis.ts';
import { useSandbox } from '../support/sandbox.ts';
import { checkOut, manifest, projectOf } from './repository.ts';

const sandboxes = useSandbox();

test.each([
  ['ESLint', '\nsrc/a b.js\n  2:1  warning  Meh  curly\n  3:7  error    Bad thing  no-var\n\n✖ 2 problems', 'no-var'],
  ['tsc', 'src/a b.js(3,7): error TS2322: Bad thing\n  More about it.', 'TS2322'],
  ['Biome', '::error title=lint/a/b,file=src/a b.js,line=3,col=1::Bad thing\n::warning file=a,line=1::Meh', 'lint/a/b'],
  ['standard', 'standard: Use it\n  src/a b.js:3:7: Bad thing (no-var)\n  a.js:4:1: Meh (semi) (warning)', 'no-var'],
  ['JSHint', 'src/a b.js: line 3, col 7, Bad thing\n\n1 error', null],
  ['flake8', './src/a b.js:3:7: F401 Bad thing', 'F401'],
  ['mypy', 'src/a b.js:3: error: Bad thing  [arg-type]\nsrc/a b.js:3: note: Meh', 'arg-type'],
  ['rustc', 'error[E0308]: Bad thing\n --> src/a b.js:3:7\n  |\nwarning: Meh\n --> b.rs:1:1', 'E0308'],
])("%s's errors are read, and its warnings are not", (_, output, rule) => {
  expect(interpret(1, output)).toEqual({
    status: 'done',
    errors: [{ path: 'src/a b.js', line: 3, rule, message: 'Bad thing' }],
  });
});

test.each([
  [2, 'Oops! Something went wrong.'],
  [137, 'a.js:1:1: Bad'],
  [1, 'a.js:1:1: Bad\nTypeError: x\n    at run (lint.js:3:1)'],
])('exit code %i after %j is no result', (exitCode, output) => {
  expect(interpret(exitCode, output).status).toBe('broken');
});

test('what a tool that succeeds prints is no error, unless it says so', () => {
  expect(interpret(0, 'a.js:1:1: Meh\na.js:2:1: error: Bad').errors).toMatchObject([{ line: 2 }]);
});

test('any output can be read', () => {
  const piece = fc.constantFrom(
    'a.js',
    ':',
    '0',
    '3',
    '(',
    ',',
    ')',
    ' ',
    '\n',
    '::error ',
    'file=',
    'line=',
    '%',
    '::',
  );
  const property = fc.property(fc.string({ unit: piece, maxLength: 60, size: 'max' }), (output) =>
    readDiagnostics(output).every(({ path, line }) => path !== '' && line >= 1),
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const typescript = { devDependencies: { typescript: '5' } };
test.each([
  [
    { scripts: { lint: 'eslint --fix -f json src && npm run types', types: 'tsc' }, ...typescript },
    {},
    ['npx eslint src', 'npx tsc'],
  ],
  [{ scripts: { lint: 'biome check --write .', 'type-check': 'tsc -p a' } }, {}, ['npx biome check .', 'npx tsc -p a']],
  [{ scripts: { test: 'standard && mocha' } }, {}, ['npx standard']],
  [{ scripts: { lint: 'cd web && eslint .' } }, {}, ['cd web && eslint .']],
  [{ scripts: { lint: 'npm run lint' } }, {}, []],
  [{ devDependencies: { eslint: '9' } }, { 'eslint.config.js': '' }, ['npx eslint .']],
  [{ devDependencies: { eslint: '9' } }, {}, []],
  [typescript, { 'tsconfig.json': '{}' }, ['npx tsc --noEmit']],
  [typescript, { 'tsconfig.json': '{"references": []}' }, ['npx tsc --build']],
])('the tools of %j are found', async (content, files, commands) => {
  const { analysers } = await projectOf({ ...manifest(content), ...files });
  expect(analysers.map(({ command }) => command)).toEqual(commands);
});

test('the settings replace what was found', async () => {
  const { analysers } = await projectOf(manifest({ scripts: { lint: 'xo' } }), { lint: 'make lint' });
  expect(analysers.map(({ command }) => command)).toEqual(['make lint']);
});

test('long output is read whole, with relative paths, and a tool that overruns gives no result', async () => {
  const lint = 'for i in $(seq 3000); do echo "$PWD/a.c:$i:1: Bad"; done; exit 1';
  const { sandbox, project } = await checkOut(sandboxes, {}, { lint });
  const { errors } = await project.analysers[0].run(sandbox);
  expect([errors.length, errors[1500]]).toMatchObject([3000, { path: 'a.c', line: 1501 }]);

  const slow = await projectOf({}, { typecheck: 'sleep 5', limits: { command_seconds: 0.1 } });
  expect(await slow.analysers[0].run(sandbox)).toMatchObject({
    status: 'broken',
    output: expect.stringContaining('time limit'),
  });
});

const scripts = (scripts: object, more = {}) => manifest({ scripts, ...more });
const member = (name: string, scripts: object, more = {}) => ({
  [`${name}/package.json`]: JSON.stringify({ name, scripts, ...more }),
});
test.each([
  [scripts({ build: 'tsc', test: 'jest', lint: 'xo' }), {}, ['npm run build', 'npx xo']],
  [scripts({ build: 'tsc', lint: 'xo' }, { packageManager: 'pnpm@10.0.0' }), {}, ['pnpm run build', 'pnpm exec xo']],
  [scripts({ build: 'tsc', pretest: 'npm run build', test: 'jest' }), {}, []],
  [scripts({ build: 'npm run dev', dev: 'tsc -w' }), {}, []],
  [scripts({ build: 'tsc', test: 'jest' }), { build: 'make' }, []],
  [scripts({ build: 'tsc' }), { build: 'make' }, ['make']],
  [
    {
      ...manifest({ workspaces: ['*'] }),
      ...member('a', { build: 'tsc' }, { dependencies: { b: '*' } }),
      ...member('b', { build: 'tsc' }),
    },
    {},
    ['(cd b && npm run build) && (cd a && npm run build)'],
  ],
  [{ 'go.mod': '' }, { lint: 'a' }, ['a']],
  [{ 'go.mod': '' }, { lint: 'a', test: 'b' }, ['go build ./...', 'a']],
  [{ 'Cargo.toml': '' }, { lint: 'a' }, ['cargo build', 'a']],
])('the build of %j with %j comes first, unless something else builds', async (files, settings, commands) => {
  expect((await projectOf(files, settings)).analysers.map(({ command }) => command)).toEqual(commands);
});
