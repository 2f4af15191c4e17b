import fc from 'fast-check';
import { lineToRun } from '../../../src/languages/node/invocation.ts';
import { planTests } from '../../../src/languages/node/plan.ts';
import { manifest, projectOf } from '../repository.ts';

function plan(test: string, others: Record<string, string> = {}) {
  const steps = planTests('npm test', new Map(Object.entries({ test, ...others })));
  return steps?.map((it) => (it.kind === 'other' ? it.line : lineToRun(it.invocation, ['@']))) ?? null;
}

// `@` stands where Redgreen's flags go: after the script's options and before its paths.
test.each([
  [
    'mocha --require test/support/env --reporter spec --bail --check-leaks test/ test/acceptance/',
    'mocha --require test/support/env --check-leaks @ test/ test/acceptance/',
  ],
  ['mocha "test/**/*.js" -R dot -t 500 test/*.mjs', 'mocha -t 500 @ "test/**/*.js" test/*.mjs'],
  ['eslint . && tsc --noEmit && mocha && nyc report', 'mocha @'],
  ['istanbul cover _mocha --report lcovonly -- -R spec', '_mocha @'],
  ["mocha && npx npm@'>=10' audit", 'mocha @'],
  ['cross-env "X=a b" jest --coverage --bail 2 -u -c jest.json', "X='a b' jest -c jest.json @"],
  ['node --expose-gc node_modules/jest/bin/jest.js src', 'node --expose-gc node_modules/jest/bin/jest.js @ src'],
  ['nyc -r lcov -i esm mocha -i', 'nyc --silent --instrument=false --check-coverage=false -i esm mocha -i @'],
  ['c8 --lines 100 node --import tsx --test --test-reporter tap', 'node --import tsx --test @'],
  ['node --test --test-rerun-failures state.json', 'node --test @'],
  ['jest --onlyFailures', 'jest @'],
  ['vitest --configLoader runner', 'vitest run --configLoader runner @'],
  ['npx vitest watch --coverage.provider v8 --project unit', 'vitest run --project unit @'],
  ['node bin/patch.js mocha -R dot test', 'node bin/patch.js mocha @ test'],
  ['dotenv -e jest -- nyc jest', 'dotenv -e jest -- nyc --silent --instrument=false --check-coverage=false jest @'],
  ['istanbul cover _mocha -- -R spec test', '_mocha @ test'],
  ['xo && ava --tap --serial', 'ava --serial @'],
  ['standard && tape test/*.js | tap-spec', 'tape @ test/*.js'],
  ['tap --100 -Rspec test/*.js', 'tap @ test/*.js'],
  ['bun test --coverage --timeout 9', 'bun test --timeout 9 @'],
])('%s', (script, line) => expect(plan(script)).toEqual([line]));

test('follows other scripts, keeping builds and leaving out linters', () => {
  const scripts = {
    pretest: 'npm run lint && npm run check:tsc && npm run -s build',
    'check:tsc': 'tsc',
    lint: 'check-it | tee log',
    build: 'rm -rf dist; tsc',
    'test:unit': 'mocha test/unit',
    'test:web': 'vitest',
  };
  const build = 'npm run --ignore-scripts build';
  expect(plan('A=1 npm run test:unit -- --exit', scripts)).toEqual([build, 'A=1 mocha --exit @ test/unit']);
  for (const all of ['run-s test:*', 'pnpm run "/^test:/"', 'concurrently npm:test:*'])
    expect(plan(all, scripts)).toEqual([build, 'mocha @ test/unit', 'vitest run @']);
});

test.each([
  'uvu test',
  'echo mocha',
  'node run.js --test',
  'cd web && jest',
  'mocha $(find test)',
  'jest || true',
  'npm test',
])('finds no runner in %j', (script) => expect(plan(script)).toBeNull());

test('any scripts give a plan with a runner, or none, however they call each other', () => {
  const word = fc.constantFrom(
    ...'npm run test a && -- mocha jest node --test nyc cross-env X=1 -r --bail run-s * "'.split(' '),
  );
  const script = fc.array(word, { maxLength: 10 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(script, script, script, (test, pretest, a) => {
      const lines = plan(test, { pretest, a });
      return lines === null || lines.some((line) => line.includes('@'));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a command for chosen files keeps the flags, and goes to the runner whose paths hold them', async () => {
  const test = 'mocha -r env test/ && mocha --exit test/slow/*.js';
  const project = await projectOf(manifest({ scripts: { test } }));
  expect(project.commandFor(['test/größe 表.js'])).toBe("npx mocha -r env 'test/größe 表.js'");
  expect(project.commandFor(['test/slow/a.js'])).toBe('npx mocha --exit test/slow/a.js');
});

test.each([
  [
    'TZ=UTC jest test/zone.test && jest test/other && jest',
    'test/zone.test.js',
    'TZ=UTC npx jest --passWithNoTests --runTestsByPath test/zone.test.js && npx jest --passWithNoTests --runTestsByPath test/zone.test.js',
  ],
  ['jest', 'app/[id]/a.test.js', `npx -c 'jest --runTestsByPath '\\''app/[id]/a.test.js'\\'''`],
  ['vitest', 'a.test.js', 'npx vitest run --exclude=lib/a.test.js a.test.js'],
  ['node --test', '-x/a.test.js', 'node ./-x/a.test.js'],
])('under `%s`, the command for %s runs that file as the script does, and no other', async (test, file, command) => {
  const project = await projectOf({ ...manifest({ scripts: { test } }), 'lib/a.test.js': '' });
  expect(project.commandFor([file])).toBe(command);
});

test.each([
  [{ ...manifest({}), 'bun.lock': '' }, 'bun test', ['node', 'bun']],
  [{ 'deno.jsonc': '\uFEFF{ // A comment.\r\n"tasks": {"test": "deno test -R"} }' }, 'deno task test', ['deno']],
  [{ 'deno.json': '{broken' }, 'deno test --allow-all', ['deno']],
  [
    { ...manifest({ scripts: { 'test:e2e': 'jest', 'test:unit': 'ava' } }), 'deno.json': '{}' },
    'npm run test:unit',
    ['node'],
  ],
])('%j is tested by %s', async (files, testCommand, runtimes) => {
  expect(await projectOf({ ...files, 'a_test.ts': '' })).toMatchObject({ level: 'test', testCommand, runtimes });
});

test.each([
  ['node run.js', 'test'],
  ['karma start', 'suite'],
  ['eslint .', 'suite'],
])('with mocha installed, `%s` is expected to report on each %s', async (test, level) => {
  expect((await projectOf(manifest({ scripts: { test }, devDependencies: { mocha: '10' } }))).level).toBe(level);
});
