import { useBench } from '../../stages/bench.ts';
import { IMPORT_SUM } from '../../support/fixtures/calculator.ts';
import { say } from '../../support/model/steps.ts';
import { answer, GUIDED } from './steps.ts';

const begin = useBench();
const testOf = (statement) => `test('sum counts them all', () => {\n  ${statement};\n});`;

test('a test is placed beside its nearest, and frozen only when it is red through no mistake of its own', async () => {
  const task = await begin({ variables: GUIDED });
  task.state.notes.located = (await task.run('locate')).output;
  const right = testOf('assert.equal(sum([1, 2, 3]), 6)');
  task.model.on('reproduce', answer(testOf('expect(sum([1, 2, 3])).toBe(6)')), answer(`${IMPORT_SUM}\n\n${right}`));

  const { output } = await task.run('reproduce');

  expect(task.model.requests[0].text).toMatch(/let acc = 0[\s\S]*test\/sum\.test\.js[\s\S]*NEW TEST GOES HERE/);
  expect(task.model.requests[1].text).toContain('`expect` does not exist or is not imported');
  expect(output.frozen.tests).toMatchObject([{ name: 'sum counts them all' }]);
  expect(output.frozen.files.map(({ path, hunks }) => [path, hunks.join().trim()])).toEqual([
    ['test/sum.test.js', right],
  ]);
});

test('a few samples that are green or no code leave the issue not reproduced', async () => {
  const task = await begin({ variables: GUIDED });
  const green = answer(testOf('assert.equal(sum([0]), 0)'));
  task.model.on('reproduce', green, green, say('I am happy to help!'));

  const { failure } = await task.run('reproduce');

  expect(failure.summary).toBe('No new test fails.');
  expect(task.model.requests).toHaveLength(4);
});
