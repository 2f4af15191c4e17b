import { IMPORT_SUM, NEW_TEST, NEW_TEST_TEXT, nodeTests } from '../../support/fixtures/calculator.ts';
import { bash, submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const handIn = () => submit({ files: [NEW_TEST] });
const GREEN = nodeTests(IMPORT_SUM, { 'sum of zero': 'assert.equal(sum([0]), 0)' });

test('tests that pass twice end the stage, which shows what it tried', async () => {
  const task = await begin();
  const first = handIn();
  task.model.on('reproduce', write(NEW_TEST, GREEN), first, handIn());

  const { failure } = await task.run('reproduce');

  expect(task.model.resultOf(first)).toContain('No new test fails.');
  expect(task.model.requests).toHaveLength(3);
  expect(failure.detail).toContain("+test('sum of zero'");
});

test('a test that does not parse, is skipped or needs the network is not red', async () => {
  const task = await begin();
  const tries = [
    [`${NEW_TEST_TEXT}}`, 'broke (syntax)'],
    [NEW_TEST_TEXT.replace("test('", "test.skip('"), 'Is it skipped'],
    [nodeTests('', { connects: "throw new Error('connect ECONNREFUSED')" }), 'broke (environment)'],
  ].map(([text, words]) => ({ steps: [write(NEW_TEST, text), handIn()], words }));
  task.model.on('reproduce', ...tries.map(({ steps }) => steps), submit({ files: [] }));

  const { failure } = await task.run('reproduce');

  for (const { steps, words } of tries) expect(task.model.resultOf(steps[1])).toContain(words);
  expect(failure.summary).toContain('No test file was changed');
});

test('a test that is red for want of a name, a fixture or a package goes back to its author, who may ask instead', async () => {
  const task = await begin();
  const tries = [
    [
      nodeTests("import { total } from '../src/sum.js';", { a: 'assert.equal(total([1]), 1)' }),
      '`total` does not exist',
    ],
    [
      nodeTests("import fs from 'node:fs';", { a: "fs.readFileSync('test/cases.json')" }),
      'fixture `test/cases.json` is missing',
    ],
    [nodeTests("import pad from 'left-pad';", { a: 'pad()' }), '`left-pad` is not installed'],
  ].map(([text, words]) => ({ steps: [write(NEW_TEST, text), handIn()], words }));
  task.model.on('reproduce', ...tries.map(({ steps }) => steps), submit({ status: 'question', summary: 'Which?' }));

  const { output } = await task.run('reproduce');

  for (const { steps, words } of tries) expect(task.model.resultOf(steps[1])).toContain(words);
  expect(output).toEqual({ status: 'question', question: 'Which?' });
});

test('a red test may not take the place of existing ones', async () => {
  const task = await begin();
  const first = submit({});
  const giveUp = submit({ status: 'untestable', summary: 'It needs a printer.' });
  task.model.on('reproduce', write('test/sum.test.js', NEW_TEST_TEXT), first, giveUp);

  const { output } = await task.run('reproduce');

  expect(task.model.resultOf(first)).toContain('gone or skipped: "sum of nothing is zero", "sum adds numbers"');
  expect(output).toEqual({ status: 'untestable', reason: 'It needs a printer.' });
});

test.each([
  ['no tests to run', { files: { 'package.json': null, 'package-lock.json': null } }],
  ['only an exit code, and does not pass', { settings: { test: 'false' } }],
])('with %s, no model is asked', async (words, options) => {
  const task = await begin(options);

  expect((await task.run('reproduce')).output).toEqual({
    status: 'untestable',
    reason: expect.stringContaining(words),
  });
  expect(task.model.requests).toEqual([]);
});

test('an ignored fixture is taken by its name, and the model is told of each listed file that is not', async () => {
  const task = await begin({ files: { '.gitignore': 'node_modules/\n*.log\n' }, settings: { format: 'true' } });
  const fixtures = bash('mkdir test/data; touch test/a.log test/data/b.log test/data/c.txt src/d.txt');
  const listing = submit({ files: [NEW_TEST, 'test/a.log', 'test/data', 'src/d.txt'] });
  task.model.on('reproduce', fixtures, write(NEW_TEST, NEW_TEST_TEXT), listing);

  const { output } = await task.run('reproduce');

  expect(task.model.resultOf(listing)).toMatch(/what git ignores: test\/data\/b.log.*leaves out src\/d.txt/s);
  expect(await task.changed(output.tree)).toEqual(['test/a.log', 'test/data/c.txt', NEW_TEST].sort());
});
