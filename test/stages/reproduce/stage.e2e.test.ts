import { FIXED_SUM, NEW_TEST, NEW_TEST_NAME, NEW_TEST_TEXT, SUM } from '../../support/fixtures/calculator.ts';
import { bash, submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const handIn = () => submit({ files: [NEW_TEST] });

test('only the listed tests are taken, and they are frozen once they fail on the unchanged code', async () => {
  const task = await begin();
  const fix = write(SUM, FIXED_SUM);
  const byShell = bash(`sed -i 's/i = 1/i = 0/' ${SUM}; echo > test/scratch.test.js`);
  task.model.on('reproduce', fix, byShell, write(NEW_TEST, NEW_TEST_TEXT), handIn());

  const { output } = await task.run('reproduce');

  expect(task.model.prompts('reproduce')[0]).toContain('From test/sum.test.js:');
  expect(task.model.resultOf(fix)).toContain('writes only tests');
  expect(await task.changed(output.tree)).toEqual([NEW_TEST]);
  expect(output.frozen).toMatchObject({
    tests: [{ name: NEW_TEST_NAME, message: expect.stringContaining('5 !== 6') }],
    files: [{ path: NEW_TEST, hunks: [NEW_TEST_TEXT] }],
  });
});
