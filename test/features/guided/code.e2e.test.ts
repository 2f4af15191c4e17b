import { guided } from '../../../src/features/guided/feature.ts';
import { useBench } from '../../stages/bench.ts';
import { BUGGY_SUM, calculator, FIXED_SUM, GREET, NEW_TEST_NAME, SUM } from '../../support/fixtures/calculator.ts';
import { say, submit } from '../../support/model/steps.ts';
import { answer, GUIDED, requestSizes } from './steps.ts';

const begin = useBench();
const TEST = `test('${NEW_TEST_NAME}', () => {\n  assert.equal(sum([1, 2, 3]), 6);\n});`;
const returning = (value) => answer(BUGGY_SUM.replace('return acc', `return ${value}`));

let red: object;
beforeAll(async () => {
  const task = await begin({ variables: GUIDED });
  task.model.on('reproduce', answer(TEST));
  red = (await task.run('reproduce')).output;
});
const frozenTask = async (options = {}) => (await begin({ variables: GUIDED, ...options })).freeze(red);

test('samples that repeat or do not parse are dropped, and one that keeps the nearby tests wins', async () => {
  const task = await frozenTask({ brief: { body: `${calculator.issue.body}\n${'很长的日志。'.repeat(9000)}` } });
  task.model.on(
    'code',
    answer('export function sum( {'),
    returning('6'),
    answer(FIXED_SUM, 'The loop skips the first number.'),
  );

  const { change } = (await task.run('code')).output;

  expect(await task.read(change.tree, SUM)).toBe(FIXED_SUM);
  expect(change.title).toBe('Fix: sum skips the first number');
  expect(change.summary).toMatch(/^The loop skips the first number\.\n\nGuided mode .* 3 samples\.$/);
  const [first, second, third] = task.model.requests;
  expect(first.text).toContain(BUGGY_SUM);
  expect(first.text).toContain('5 !== 6');
  expect(second.text).toContain('It does not parse.');
  expect(third.text).toContain('The change makes tests fail: "sum of nothing is zero"');
  expect(first.tools).toEqual([]);
  expect(Math.max(...requestSizes(task.model))).toBeLessThan(8000);
});

test('with no winner the attempt fails, and the next one starts with another function', async () => {
  const task = await frozenTask({ brief: { body: 'Either `sum` or `greet` is at fault.' } });
  task.model.on('code', returning('acc + 0'), returning('acc + 0'), say('ELSEWHERE: no idea'));

  const { failure } = await task.run('code');

  expect(failure).toMatchObject({ type: 'assertion', tried: [`sum in ${SUM}`, 'greet in src/greet.js'] });
  expect(failure.summary).toContain('4 samples for sum in src/sum.js, greet in src/greet.js, of which 1 could be run');

  const cause = { type: 'failure', failure: { ...failure, tried: [`sum in ${SUM}`] } };
  task.state.attempts = [{ round: 0, candidate: null, cause, ruling: null, reflection: null }];
  task.model.requests.length = 0;
  await task.run('code');

  expect(task.model.requests[0].text).toContain(GREET);
  expect(task.model.requests[0].text).toContain(failure.summary);
});

test('the model is shown the function that it asks for, and may dispute the test', async () => {
  const task = await frozenTask();
  task.model.on('code', say('**ELSEWHERE:** `greet()`'), say('WRONG TEST: It should be 5.'));

  const { output } = await task.run('code');

  expect(task.model.requests[1].text).toContain(GREET);
  expect(output).toEqual({ status: 'test_is_wrong', reason: 'It should be 5.' });
});

test('after a regression the changed function is shown, and an older test is left to the tool loop', async () => {
  const task = await (await frozenTask()).propose({ 'src/greet.js': GREET.replace('Hello', 'Hi') });
  const { candidate } = task.state;
  const cause = { type: 'failure', failure: { summary: 'The change makes tests fail.', detail: '' } };
  Object.assign(task.state, { attemptBaseTree: candidate.change.tree, attempts: [{ round: 0, candidate, cause }] });
  task.model.on('code', ({ tools }) => (tools.length > 0 ? submit({ status: 'blocked' }) : say('WRONG TEST: Hi.')));

  await task.run('code');

  expect(task.model.requests[0].text).toMatch(/<function_to_replace>\ngreet in src\/greet.js[^<]*Hi,/);
  expect(task.state.notes.unguided.code).toBe('the tests may have to change');
});

test('a sample is not refused for a test that the kept change altered and declared', async () => {
  const path = 'test/greet.test.js';
  const declared = [{ id: path, reason: 'Its layout was off.' }];
  const edits = { [SUM]: FIXED_SUM, [path]: calculator.files[path].replace("test('", "test( '") };
  const task = await (await frozenTask()).propose(edits, declared);
  const { candidate } = task.state;
  const cause = { type: 'objections', objections: [] };
  Object.assign(task.state, { attemptBaseTree: candidate.change.tree, attempts: [{ round: 0, candidate, cause }] });
  task.model.on('code', answer(FIXED_SUM.replaceAll('acc', 'total')));

  expect((await task.run('code')).output.change.declaredTests).toEqual(declared);
});

test.each([
  ['no failing test', { state: { frozen: null } }],
  ['a fix or a feature', { kind: 'revise' }],
  ['merge conflicts', { kind: 'update', state: { conflicts: [SUM] } }],
  ['no function was located', { settings: { protected_paths: ['src'] } }],
])('the tool loop takes over, and says why: %s', async (reason, options) => {
  const task = await begin({ variables: GUIDED, ...options, state: { frozen: red.frozen, ...options.state } });
  task.model.on('code', submit({ status: 'blocked' }));

  const outcome = await task.run('code');

  expect(outcome.output.status).toBe('blocked');
  expect(guided.notices(task)).toMatchObject([{ text: expect.stringMatching(`^code used the tool loop.*${reason}`) }]);
  expect(task.model.requests[0].tools.map(({ name }) => name)).toContain('edit');
});

test('other stages get no tools to explore with, or are skipped', async () => {
  const long = 'A long story. '.repeat(5000);
  const crowded = {
    files: { 'AGENTS.md': long },
    brief: { body: long, discussion: long },
    state: { guidance: [long] },
  };
  const task = await (await begin({ variables: GUIDED, ...crowded })).propose({ [SUM]: '// A line.\n'.repeat(1200) });

  expect(await task.run('reviewer')).toMatchObject({ status: 'passed' });
  expect(task.model.requests[0].tools.map(({ name }) => name)).toEqual(['submit']);
  expect(Math.max(...requestSizes(task.model, 3.5))).toBeLessThan(8000);
  for (const stage of ['research', 'debug', 'search', 'refactor']) {
    expect(await task.run(stage)).toEqual({
      status: 'skipped',
      reason: 'Guided mode does not explore the repository.',
    });
  }
});
