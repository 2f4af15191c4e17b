import { failureOf, hiddenTests } from '../../../src/features/replay/hidden-tests.ts';

const run = (statuses, fields = {}) => ({
  level: 'test',
  exitCode: Object.values(statuses).includes('failed') ? 1 : 0,
  tests: Object.entries(statuses).map(([id, status]) => ({ id, status, file: id === 'doc' ? 'src/a' : 'test/a' })),
  loadFailures: [],
  ...fields,
});
const runs = {
  base: run({ old: 'passed', dropped: 'passed' }),
  red: run({ old: 'passed', bug: 'failed' }),
  green: run({ old: 'passed', bug: 'passed', doc: 'passed' }),
  testFiles: ['test/a'],
};

test.each([
  ['fail', runs.red],
  ['do not load', run({}, { exitCode: 1, loadFailures: [{ file: 'test/a' }] })],
])("tests that %s on base are hidden, but none in the fix's own code", (_, red) => {
  expect(hiddenTests({ ...runs, red })).toMatchObject({ failToPass: ['bug'], passToPass: ['old'] });
});

test('an incomplete run solves no case, though every hidden test passed', () => {
  const incomplete = '`jest` exited with 1 and left no readable test report.';
  expect(failureOf(hiddenTests(runs), { ...runs.green, incomplete })).toEqual({
    type: 'incomplete',
    summary: incomplete,
  });
});

test.each([
  ['pass on base', { red: runs.green }],
  ['fail with the fix', { green: runs.red }],
  ['are skipped with the fix', { green: run({ old: 'passed', bug: 'skipped' }) }],
  ['run out of time on base', { red: { ...runs.red, exitCode: null } }],
  ['run out of time with the fix', { green: { ...runs.green, exitCode: null } }],
  ['are not found', { green: run({}) }],
  ['exit with an error either way', { green: run({}, { level: 'suite', exitCode: 1 }) }],
])('tests that %s cannot be replayed', (_, changed) => {
  expect(hiddenTests({ ...runs, ...changed })).toBeNull();
});

test.each([
  [run({ old: 'passed', bug: 'passed' }), null],
  [run({ old: 'passed', bug: 'skipped' }), { type: 'hidden', tests: ['bug'] }],
  [run({}), { type: 'hidden', tests: ['bug'] }],
  [run({ bug: 'passed' }), { type: 'broken', tests: ['old'] }],
  [{ ...runs.green, exitCode: null }, { type: 'timeout' }],
  [
    { ...runs.green, exitCode: 2 },
    { type: 'exit', code: 2 },
  ],
])('only a whole green run solves a case (%#)', (changed, failure) => {
  expect(failureOf(hiddenTests(runs), changed)).toEqual(failure);
});
