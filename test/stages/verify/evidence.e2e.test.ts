import { calculator, FIXED_SUM, NEW_TEST, NEW_TEST_TEXT, nodeTests, SUM } from '../../support/fixtures/calculator.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const FIX = { [SUM]: FIXED_SUM };
const GREET_TEST = 'test/greet.test.js';
const MEAN_TEST = nodeTests("import { mean } from '../src/mean.js';", { 'mean of one': 'assert.equal(mean([4]), 4)' });
const mean = (body) => ({ 'src/mean.js': `export const mean = (numbers) => ${body};\n` });

async function reproduced(options, steps = calculator.reproduce) {
  const task = await begin(options);
  task.model.on('reproduce', steps);
  return task.freeze((await task.run('reproduce')).output);
}
const verify = async (task, edits, declared) => (await task.propose(edits, declared)).run('verify');

describe('with a frozen test', () => {
  let task: Awaited<ReturnType<typeof begin>>;
  beforeAll(async () => {
    task = await reproduced();
  });

  test('a test may be skipped only by a declaration that names it', async () => {
    const edits = { ...FIX, [GREET_TEST]: calculator.files[GREET_TEST].replace("test('", "test.skip('") };
    const declaring = (id) => verify(task, edits, [{ id, reason: 'Greetings are gone.' }]);

    expect((await declaring('')).failure.summary).toContain('gone or skipped');
    expect((await declaring('greet says hello')).output.removed).toEqual(['greet says hello']);
  });

  test('added lines cannot neutralise it, even behind another test that is red', async () => {
    const defused = { [NEW_TEST]: `assert.equal = () => {};\n${NEW_TEST_TEXT}` };
    const decoy = { 'test/mean.test.js': MEAN_TEST, ...mean('numbers[0]') };

    expect((await verify(task, defused)).failure.summary).toContain('do not fail on the base commit any more');
    expect((await verify(task, { ...defused, ...decoy })).failure.summary).toContain('now passes without the change');
  });
});

test('a missing symbol is red, and is proof only when its tests then pass', async () => {
  const task = await reproduced({ kind: 'feature' }, [write(NEW_TEST, MEAN_TEST), submit({ files: [NEW_TEST] })]);

  expect((await verify(task, mean('0'))).failure.summary).toContain('still fail: "mean of one"');
  const defused = { ...mean('0'), [NEW_TEST]: `assert.equal = () => {};\n${MEAN_TEST}` };
  expect((await verify(task, defused)).failure.summary).toContain('Only the lines added');
  const extended = { ...mean('numbers[0]'), [NEW_TEST]: `${MEAN_TEST}// More.\n` };
  expect((await verify(task, extended)).output.proof.frozen.tests).toMatchObject([{ name: 'mean of one' }]);
});

test('an exit code alone is proof at suite level, unless added lines neutralise the test', async () => {
  const task = await reproduced({ files: shell.files, settings: { test: 'sh check.sh' } }, shell.reproduce);
  const fix = { [shell.source]: shell.files[shell.source].replace('  shift\n', '') };
  const decoy = { 'marker.txt': '', 'test/decoy.test.sh': '[ -e marker.txt ]\n' };
  const defused = { ...decoy, [shell.testFile]: `exit 0\n${shell.reproduce[0].args.content}` };

  expect((await verify(task, defused)).failure.summary).toContain('Only the lines added');
  expect((await verify(task, fix)).output).toMatchObject({
    proof: { status: 'proven', frozen: { level: 'suite' } },
    extent: 'exit-code',
  });
});

test('tests that failed before, cannot run here or flip are reported, and not blamed', async () => {
  const awkward = nodeTests("import fs from 'node:fs';", {
    old: 'assert.fail()',
    online: "throw new Error('getaddrinfo ENOTFOUND')",
    moody: "if (fs.existsSync('once.txt')) { fs.rmSync('once.txt'); assert.fail(); }",
  });
  const task = await begin({ kind: 'refactor', files: { 'test/awkward.test.js': awkward } });

  expect((await verify(task, { 'once.txt': '' })).output).toMatchObject({
    proof: { status: 'not-needed' },
    failingOnBase: ['old'],
    cannotRunHere: ['online'],
    flaky: ['moody'],
  });
});

test('zero tests are no proof, and no pass where proof is required', async () => {
  const files = { 'test/sum.test.js': null, [GREET_TEST]: null };
  const required = await begin({ kind: 'refactor', files, settings: { proof: 'required' } });

  expect((await verify(await begin({ kind: 'refactor', files }), FIX)).output).toMatchObject({
    proof: { status: 'unproven' },
    extent: 'none',
  });
  expect((await verify(required, FIX)).failure.type).toBe('environment');
});

test('the tests route needs a new test that passes', async () => {
  const task = await begin({ kind: 'tests' });

  expect((await verify(task, { 'test/fixtures/a.json': '1' })).failure.summary).toBe('No new test ran.');
  expect((await verify(task, { [NEW_TEST]: NEW_TEST_TEXT })).failure.summary).toContain('makes tests fail');
});

test("a follow-up proves itself again, and is not blamed for a test that a person's commit removed", async () => {
  const head = { ...FIX, [NEW_TEST]: NEW_TEST_TEXT, [GREET_TEST]: null };
  const task = await begin({ kind: 'revise', head });

  expect((await verify(task, { 'README.md': '' })).output).toMatchObject({
    proof: { status: 'proven' },
    removed: ['greet says hello'],
  });
});

test('of a suite that outlasts the limit, the affected tests run and the rest is left to CI', async () => {
  const slow = {
    files: { 'test/slow.test.js': 'await new Promise((resolve) => setTimeout(resolve, 60_000));\n' },
    settings: { limits: { command_seconds: 6 } },
  };

  expect((await verify(await reproduced(slow), FIX)).output).toMatchObject({
    proof: { status: 'proven' },
    extent: 'affected',
    passed: 3,
  });
  expect((await verify(await begin({ ...slow, kind: 'docs' }), { 'README.md': '' })).output.extent).toBe('none');
});
