import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { bunTest } from '../../../src/languages/node/runners/bun.ts';
import { denoTest } from '../../../src/languages/node/runners/deno.ts';
import { jest as jestRunner } from '../../../src/languages/node/runners/jest.ts';
import { mocha } from '../../../src/languages/node/runners/mocha.ts';
import { nodeTest } from '../../../src/languages/node/runners/node-test.ts';
import { tape } from '../../../src/languages/node/runners/preloaded.ts';
import { parseTap, tap } from '../../../src/languages/node/runners/tap.ts';
import { vitest } from '../../../src/languages/node/runners/vitest.ts';
import { type Report, reportedRun } from '../../../src/languages/test-run.ts';

// Each report is the real runner's, trimmed, for the same two test files.
describe.each([
  ['jest-30.json', jestRunner],
  ['mocha-3.json', mocha],
  ['node-20.jsonl', nodeTest],
  ['vitest-3.json', vitest],
])('%s', (name, runner) => {
  const text = readFileSync(new URL(`reports/${name}`, import.meta.url), 'utf8');
  const report = runner.parse(text);
  const run = reportedRun('npm test', '/checkout', [{ exitCode: 1, output: '', refusedHosts: [], report }]);

  test('reports the outcome of each test, and shows both failed hooks', () => {
    expect(
      run.tests.map((it) => [it.id.replace(/^test\/a\.test\.m?js > /, ''), it.failure?.type ?? it.status]),
    ).toEqual([
      ['sum > adds', 'passed'],
      ['sum > adds (2)', 'assertion'],
      ['sum > later', 'skipped'],
      ['sum > stored > loads', 'environment'],
      ['sum > tidy > runs', 'passed'],
      [expect.stringContaining('hook'), 'runtime'],
    ]);
  });

  test('keeps a file that does not parse out of the tests', () => {
    expect(run.loadFailures).toMatchObject([{ file: expect.stringMatching(/^test\/b\.test/), type: 'syntax' }]);
  });

  test('leaves no trace of the checkout or of colours', () => {
    expect(JSON.stringify(run)).not.toMatch(/\/checkout|\\u001b/);
  });

  test('refuses a report that was cut short, and JSON of another shape', () => {
    expect(runner.parse(text.slice(0, -10))).toBeNull();
    fc.assert(
      fc.property(fc.json(), (json) => runner.parse(json) === null),
      { seed: 1 },
    );
  });
});

test('jest titles may be any value, and a report with fewer files than were found is partial', () => {
  const assertionResults = [{ ancestorTitles: [5], title: ['a', 'b'], status: 'passed' }];
  const testResults = [{ name: 'a.js', status: 'passed', assertionResults }];
  const parse = (numTotalTestSuites: number) => jestRunner.parse(JSON.stringify({ testResults, numTotalTestSuites }));
  expect(parse(1)).toMatchObject({ tests: [{ titles: ['5', 'a,b'] }], isPartial: false });
  expect(parse(2)).toMatchObject({ isPartial: true });
});

test("jest's `test.failing` has not passed when its body fails", () => {
  const assertionResults = ['passed', 'failed'].map((status) => ({ title: status, status, failing: true }));
  const testResults = [{ name: 'a.js', status: 'failed', assertionResults }];
  expect(jestRunner.parse(JSON.stringify({ testResults }))?.tests).toMatchObject([
    { status: 'skipped' },
    { status: 'failed' },
  ]);
});

test("vitest's `test.fails` has not passed when its body fails", () => {
  const tasks = [true, false].map((fails) => ({ name: 't', fails, result: { state: 'pass' } }));
  const files = [{ filepath: '/a.js', tasks, result: { state: 'pass' } }];
  const reporter = new URL('../../../src/languages/node/reporters/vitest.mjs', import.meta.url);
  const script = `import Reporter from '${reporter}'; new Reporter().onFinished(${JSON.stringify(files)});`;
  const printed = execFileSync('sh', ['-c', '"$0" --input-type=module -e "$1" | cat', process.execPath, script], {
    env: { PATH: process.env.PATH, REDGREEN_FILES: '[]', REDGREEN_REPORT: '/dev/stdout' },
  });
  expect(vitest.parse(printed.toString())?.tests).toMatchObject([{ status: 'skipped' }, { status: 'passed' }]);
});

function outcomes(report: Report | null) {
  const run = reportedRun('npm test', '/checkout', [{ command: 'npm test', exitCode: 1, output: '', report }]);
  return [
    ...run.tests.map((it) => `${it.id}: ${it.failure?.type ?? it.status}`),
    ...run.loadFailures.map((it) => `${it.file} did not load: ${it.type}`),
  ];
}

test("bun's report is completed from its output", () => {
  const xml = `<testsuites><testsuite name="a.test.ts"><testsuite name="sum">
    <testcase name="adds" file="a.test.ts"><failure type="AssertionError" /></testcase>
    <testcase name="throws" file="a.test.ts"><failure type="AssertionError" /></testcase>
  </testsuite></testsuite></testsuites>`;
  const output = `a.test.ts:
error: expect(received).toBe(expected)
(fail) sum > adds [1.47ms]
TypeError: no
(fail) sum > throws

b.test.ts:

# Unhandled error between tests
-------------------------------
error: Cannot find module './no' from '/checkout/b.test.ts'
-------------------------------
`;
  expect(outcomes(bunTest.parse(xml, output))).toEqual([
    'a.test.ts > sum > adds: assertion',
    'a.test.ts > sum > throws: runtime',
    'b.test.ts did not load: import',
  ]);
});

test("Deno's report is completed from its output", () => {
  const xml = `<testsuites><testsuite name="./a_test.ts">
    <testcase name="sum &gt; adds" classname="./a_test.ts"><failure>AssertionError: 1 == 2</failure></testcase>
  </testsuite></testsuites>`;
  const output = './b_test.ts (uncaught error)\nerror: (in promise) Error: x\nThis error was not caught from a test';
  expect(outcomes(denoTest.parse(xml, output))).toEqual([
    'a_test.ts > sum > adds: assertion',
    'b_test.ts did not load: runtime',
  ]);
});

const TAP = `TAP version 13
# Subtest: test/a.js
    # Subtest: adds
        not ok 1 - should be equal
        1..1
    not ok 1 - adds
    ok 2 - later # SKIP
    1..2
not ok 1 - test/a.js
# Subtest: test/b.js
    1..0 # no tests found
not ok 2 - test/b.js
1..2
`;

test("tap's subtests are its tests, and a stream that ends early is partial", () => {
  expect(outcomes(tap.parse(TAP, "Error: Cannot find module './no'"))).toEqual([
    'test/a.js > adds: assertion',
    'test/a.js > later: skipped',
    'test/b.js did not load: import',
  ]);
  expect(tap.parse(TAP)?.isPartial).toBe(false);
  expect(parseTap('1..2\nok 1 - a\n')?.isPartial).toBe(true);
  expect(parseTap('ok, all done\n')).toBeNull();
});

test('no start of a TAP stream reads as the whole of it, and no JSON as a record of tests', () => {
  fc.assert(
    fc.property(fc.nat(TAP.length - 3), fc.json(), (length, json) => {
      expect(tap.parse(TAP.slice(0, length))?.isPartial).not.toBe(false);
      expect(tape.parse(json)).toBeNull();
    }),
    { seed: 1, numRuns: 30 },
  );
});
