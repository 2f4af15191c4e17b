import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { jest as jestRunner } from '../../../src/languages/node/runners/jest.ts';
import { mocha } from '../../../src/languages/node/runners/mocha.ts';
import { nodeTest } from '../../../src/languages/node/runners/node-test.ts';
import { vitest } from '../../../src/languages/node/runners/vitest.ts';
import { reportedRun } from '../../../src/languages/test-run.ts';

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
