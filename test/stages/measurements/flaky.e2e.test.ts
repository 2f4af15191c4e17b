import { describeMeasurement } from '../../../src/messages/measurements/index.ts';
import { nodeTests } from '../../support/fixtures/calculator.ts';
import { longTest } from '../../support/long.ts';
import { submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const LONG_MS = 600_000;

async function measured(options, ...steps) {
  const task = await begin({ kind: 'flaky', ...options });
  task.model.on('reproduce', steps);
  const outcome = await task.run('reproduce');
  const { tree, measurement } = outcome.output ?? {};
  if (measurement) Object.assign(task.state, { measurement, resetTree: tree, attemptBaseTree: tree });
  return { task, outcome, measurement };
}
const judge = async (task, stage, edits, declared) => (await task.propose(edits, declared)).run(stage);

describe('with a command that gives only an exit code', () => {
  const script = (body) => ({ files: { 'run.sh': 'sh job.sh\n', 'job.sh': body }, settings: { test: 'sh run.sh' } });
  const briefly = (body) => ({ ...script(body), settings: { test: 'sh run.sh', limits: { minutes: 0.15 } } });

  test(
    'a fix is proven by counting, and a change that does nothing goes back',
    async () => {
      const everyOther = 'if [ -e lock ]; then rm lock; exit 1; fi; touch lock\n';
      const { task } = await measured(script(everyOther), submit({}));

      const { failure } = await judge(task, 'verify', { 'job.sh': `${everyOther}true\n` });
      expect(failure.summary).toContain('did not pass in run 2');
      const { proof } = (await judge(task, 'verify', { 'job.sh': 'true\n' })).output;
      expect(describeMeasurement(proof.measurement)).toMatchObject({
        red: expect.stringContaining('15 of 30 runs failed'),
        green: expect.stringContaining('0 of 26 runs failed'),
        notes: [expect.stringContaining('13 of 26 runs failed')],
      });
    },
    LONG_MS,
  );

  test('a test that never fails is reported with its counts', async () => {
    const { outcome } = await measured(briefly('true\n'), submit({}), submit({}));
    expect(outcome.failure.summary).toMatch(/`sh run.sh` never failed: 0 of \d+ runs? failed/);
  });

  test('a test that always fails is a red check', async () => {
    const { outcome } = await measured(briefly('false\n'), submit({}));
    expect(outcome.output).toMatchObject({ status: 'other-kind', kind: 'check' });
  });

  longTest(
    'a test that fails only under load is found',
    async () => {
      const seesLoad = "! grep -qa 'while kil[l]' /proc/[0-9]*/cmdline\n";
      const { measurement } = await measured(script(seesLoad), submit({}));
      expect(measurement.red).toMatchObject({
        condition: { isLoaded: true },
        otherTrials: [{ failures: 0, runs: 30 }],
      });
    },
    LONG_MS,
  );
});

describe('with node:test', () => {
  const FILE = 'test/turn.test.js';
  const IMPORT = "import { turn } from '../src/turn.js';";
  const TESTS = nodeTests(IMPORT, { 'turn is even': 'assert.equal(turn(), 0)', other: 'assert.ok(turn)' });
  const files = { 'src/turn.js': 'export const turn = () => Number(Math.random() < 0.6);\n', [FILE]: TESTS };
  const declared = [{ id: FILE, reason: 'It needs a seed.' }];

  test('a skip and a retry are refused, and a fixed seed is not', async () => {
    const measurement = { kind: 'flaky', files: [] };
    const task = await begin({ kind: 'flaky', files, state: { measurement } });
    const guard = (edits) => judge(task, 'guard', edits, declared);

    expect((await guard({ [FILE]: TESTS.replace("test('", "test.skip('") })).failure.summary).toContain('skips a test');
    expect((await guard({ 'src/setup.js': 'jest.retryTimes(3);\n' })).failure.summary).toContain('runner retry');
    expect((await guard({ [FILE]: `Math.random = () => 0.9;\n${TESTS}` })).status).toBe('passed');
  });

  longTest(
    'the test is selected, and may be edited but not weakened',
    async () => {
      const { task, measurement } = await measured({ files }, submit({ files: [FILE] }));
      expect(measurement.red.tests).toMatchObject([{ name: 'turn is even' }]);
      expect([measurement.red, ...measurement.red.otherTrials].map((it) => it.condition.scope)).toContain('tests');

      const disarmed = {
        'src/turn.js': `import assert from 'node:assert/strict';\nassert.equal = () => {};\n${files['src/turn.js']}`,
      };
      expect((await judge(task, 'verify', disarmed)).failure.summary).toContain('void');
      const weaker = await judge(task, 'verify', { [FILE]: TESTS.replace('turn(), 0', 'turn() * 0, 0') }, declared);
      expect(weaker.output.proof.reason).toMatch(/alters the assertion .* 0 of \d+ runs failed/);
      const seeded = await judge(task, 'verify', { [FILE]: `Math.random = () => 0.9;\n${TESTS}` });
      expect(seeded.output).toMatchObject({
        rewritten: [],
        proof: { measurement: { green: { editedTests: [FILE], gaps: [] } } },
      });
    },
    LONG_MS,
  );

  longTest(
    'a new test that always fails makes the task a fix',
    async () => {
      const added = nodeTests(IMPORT, { 'every turn': 'for (let i = 0; i < 99; i++) assert.equal(turn(), 0)' });
      const steps = [write('test/every.test.js', added), submit({ files: ['test/every.test.js'] })];
      const { outcome } = await measured({ files, settings: { limits: { minutes: 1 } } }, ...steps);
      expect(outcome.output).toMatchObject({ status: 'other-kind', kind: 'fix' });
    },
    LONG_MS,
  );
});
