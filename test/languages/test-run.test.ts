import fc from 'fast-check';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { diagnoseTests } from '../../src/doctor/repository.ts';
import { joinRuns } from '../../src/languages/folders.ts';
import { MAX_MESSAGE_CHARS } from '../../src/languages/output.ts';
import type { ReportedTest } from '../../src/languages/test-run.ts';
import { reportedRun } from '../../src/languages/test-run.ts';
import { InstallError } from '../../src/workspace/install-error.ts';

const runOf = (tests: ReportedTest[]) =>
  reportedRun('npm test', '/checkout', [
    { command: 'jest', exitCode: 0, output: '', refusedHosts: [], report: { tests, loadFailures: [] } },
  ]);

test('ids are unique, and the same for a file alone', () => {
  const reported = fc.record({
    file: fc.constantFrom('a.js', 'b.js'),
    titles: fc.array(fc.constantFrom('x', 'x (2)', 'x > x', 'x'.repeat(600)), { minLength: 1, maxLength: 2 }),
    status: fc.constant('passed' as const),
    message: fc.constant(''),
  });
  fc.assert(
    fc.property(fc.array(reported, { maxLength: 30 }), (tests) => {
      const all = runOf(tests).tests;
      expect(new Set(all.map(({ id }) => id)).size).toBe(tests.length);
      expect(runOf(tests.filter(({ file }) => file === 'b.js')).tests).toEqual(
        all.filter(({ file }) => file === 'b.js'),
      );
    }),
    { seed: 1 },
  );
});

test('a failed test fails the run though the runner exited with 0, and its message is cut between characters', () => {
  const run = runOf([{ file: 'a.js', titles: ['x'], status: 'failed', message: `a${'😀'.repeat(50_000)}` }]);
  const message = run.tests[0]?.failure?.message ?? '';
  expect(run).toMatchObject({ exitCode: 1, failureType: 'runtime' });
  expect(message.length).toBeLessThanOrEqual(MAX_MESSAGE_CHARS);
  expect(message.isWellFormed()).toBe(true);
});

const reportOf = (status: ReportedTest['status']) => ({
  tests: [{ file: 'a.js', titles: ['x'], status, message: '' }],
  loadFailures: [],
});

test.each([
  [0, null, 'exited with 0 and left no readable test report'],
  [1, null, 'exited with 1 and left no readable test report'],
  [1, reportOf('passed'), 'exited with 1, but reported no failed test'],
  [1, { ...reportOf('failed'), isPartial: true }, 'exited with 1 before it had reported every test'],
  [137, reportOf('failed'), 'was ended by a signal, with exit code 137'],
  [null, reportOf('passed'), 'was ended at its time limit'],
])("another command's results do not explain exit code %s with report %j", (exitCode, report, fault) => {
  for (const status of ['passed', 'failed'] as const) {
    const first = { command: 'jest a', exitCode: Number(status === 'failed'), output: 'a', report: reportOf(status) };
    const parts = [first, { command: 'jest b', exitCode, output: 'boom', report }];
    const run = reportedRun('npm test', '/checkout', parts);
    expect(run.incomplete).toBe(`\`jest b\` ${fault}.\nboom`);
    expect(run.exitCode).not.toBe(0);
    expect(reportedRun('npm test', '/checkout', [first]).incomplete).toBeNull();
  }
});

test('doctor says why a testify assertion failed, and not only where', () => {
  const message =
    'a_test.go:9: \n\tError Trace:\t/a_test.go:9\n\t\t/b.go:2\n\tError:  \tNot equal: \n\t\texpected: 1\n\t\tactual: 2';
  const run = runOf([{ file: 'a_test.go', titles: ['TestA'], status: 'failed', message }]);
  const { detail } = diagnoseTests(run, 1, settingsSchema.parse({}).limits).at(-1);
  expect(detail).toMatch(/TestA: a_test\.go:9: Not equal: expected: 1 actual: 2$/);
});

test("a failed install's summary holds only the start of a long command", () => {
  const step = { ok: false, command: `pip install ${'requests '.repeat(200)}`, output: '', refusedHosts: [] };
  const { summary } = new InstallError('environment', 'It does not install', step).failure;
  expect(summary).toMatch(/^It does not install: `pip install requests .{1,80}…` failed\.$/);
});

test("doctor reports one package's missing report as a problem, though other tests passed", () => {
  const silent = reportedRun('jest', '/checkout', [{ command: 'jest', exitCode: 0, output: 'boom', report: null }]);
  const parts = [
    { folder: 'a', run: runOf(reportOf('passed').tests) },
    { folder: 'b', run: silent },
  ];
  expect(diagnoseTests(joinRuns('npm test', 'test', parts), 1, settingsSchema.parse({}).limits)).toMatchObject([
    { status: 'problem', finding: expect.stringContaining('In b, `jest` exited with 0'), detail: 'boom' },
  ]);
});
