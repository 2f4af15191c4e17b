import type { Reproduction } from '../../../src/core/task/outcome.ts';
import { keepOnly } from '../../../src/stages/tester/own-tests.ts';
import { verified } from '../../core/pipeline/simulation.ts';
import {
  BUGGY_SUM,
  calculator,
  FIXED_SUM,
  IMPORT_SUM,
  NEW_TEST,
  nodeTests,
  SUM,
} from '../../support/fixtures/calculator.ts';
import { bash, submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const MORE = 'test/more.test.js';
const SPECIAL_CASE = BUGGY_SUM.replace('  let acc', "  if (numbers.join() === '1,2,3') return 6;\n  let acc");
const CASES = {
  'two others': 'assert.equal(sum([4, 5]), 9)',
  'keeps fractions': 'assert.equal(sum([0, 0.5]), 0.5)',
  'the same again': 'assert.equal(sum([1, 2, 3]), 6)',
  'needs the network': "throw new Error('connect ECONNREFUSED')",
  'calls what nobody wrote': 'sum.average([1])',
};

let reproduction: Reproduction;
beforeAll(async () => {
  const task = await begin();
  task.model.on('reproduce', calculator.reproduce[0], submit({ files: [NEW_TEST], summary: 'The loop starts at 1.' }));
  reproduction = (await task.run('reproduce')).output;
});

async function tester(source, steps, options = {}) {
  const task = (await begin(options)).freeze(reproduction);
  task.state.notes.reproduce = { question: null, summary: reproduction.summary };
  (await task.propose({ [SUM]: source })).state.candidate.evidence = verified().output;
  task.model.on('tester', steps);
  return { task, output: (await task.run('tester')).output };
}

const writes = (cases) => [write(MORE, nodeTests(IMPORT_SUM, cases)), submit({ files: [MORE] })];

test('on a right fix, only the tests that add a case are shipped', async () => {
  const { task, output } = await tester(FIXED_SUM, writes(CASES));

  expect(output).toMatchObject({ findings: [], ownTests: { ran: 3, redToGreen: 2, failing: 0 } });
  expect(await task.read(output.extendedTree, MORE)).toBe(nodeTests(IMPORT_SUM, { 'two others': CASES['two others'] }));
  expect(task.model.prompts('tester')[0]).toContain('<test_author_says>\nThe loop starts at 1.');
});

test('a table of new rows is shipped, although a frozen test has the same body', async () => {
  const body = '(name, () => { assert.equal(sum([1, 2, 3]), 6); });';
  const content = `${nodeTests(IMPORT_SUM, {})}for (const name of ['a', 'b']) test${body}\n`;
  const wanted = ['a', 'b'].map((name) => ({ id: name, name, file: MORE }));
  const project = { level: 'test', isRunnableTest: () => true };
  const known = new Set(['{assert.equal(sum([1,2,3]),6);}']);

  expect(await keepOnly(project, [{ path: MORE, content }], wanted, known)).toEqual([{ path: MORE, content }]);
});

test('a failing test reaches the coder, is run again with no model while it fails, and is shipped once it passes', async () => {
  const breaksFractions = FIXED_SUM.replace('acc += numbers[i]', 'acc = (acc + numbers[i]) | 0');
  const { task, output } = await tester(breaksFractions, writes({ 'keeps fractions': CASES['keeps fractions'] }));
  expect(output.findings).toMatchObject([
    { basis: 'test', title: '"keeps fractions" fails on the change, and passes without it' },
  ]);

  task.state.challenges = [{ ...output.challenge, tree: '', isOverruled: false }];
  const look = bash(`cat ${MORE}`);
  task.model.on('code', look, write(SUM, FIXED_SUM), submit({}));
  const { change } = (await task.run('code')).output;
  expect(task.model.resultOf(look)).toContain('keeps fractions');
  expect(await task.changed(change.tree)).toEqual([SUM, NEW_TEST]);

  expect((await task.run('tester')).output).toMatchObject({ findings: [{ basis: 'test' }] });
  expect(task.model.timesAsked('tester')).toBe(1);

  task.state.candidate.change = change;
  expect(await task.changed((await task.run('tester')).output.extendedTree)).toEqual([SUM, NEW_TEST, MORE]);
});

test('it cannot edit the code or an existing test, and a file that does not load is dropped', async () => {
  const edits = [write(SUM, FIXED_SUM), write(NEW_TEST, '')];
  const broken = [write(MORE, "import '../src/nowhere.js';\n"), submit({ files: [MORE] })];

  const { task, output } = await tester(SPECIAL_CASE, [...edits, ...broken]);

  for (const step of edits) expect(task.model.resultOf(step)).toContain('Write only new test files');
  expect(output).toEqual({ summary: expect.any(String), findings: [], unseen: [] });
});

test('once a test of its own was overruled, it only reads', async () => {
  const state = { challenges: [{ tree: '', files: [], tests: [], isOverruled: true }] };
  const attempt = write(MORE, '');
  const { task } = await tester(FIXED_SUM, [attempt, submit({})], { state });
  expect(task.model.resultOf(attempt)).toBe('No such tool. The tools are: read, search, symbol, submit.');
});
