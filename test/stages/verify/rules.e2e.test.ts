import {
  BUGGY_SUM,
  FIXED_SUM,
  GREET,
  IMPORT_SUM,
  NEW_TEST,
  NEW_TEST_TEXT,
  nodeTests,
  SUM,
} from '../../support/fixtures/calculator.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const FS = "import fs from 'node:fs';";
const oneTest = (imports, statement) => nodeTests(imports, { 'it is fixed': statement });

/** Freezes the test, and verifies the change. */
async function verify(testText, edits, options = {}) {
  const task = await begin(options);
  task.model.on('reproduce', write(NEW_TEST, testText), submit({ files: [NEW_TEST] }));
  task.freeze((await task.run('reproduce')).output);
  return (await task.propose(edits)).run('verify');
}

/** Verifies a person's change. */
async function review(head, options = {}) {
  const task = await begin({ kind: 'review', head, ...options });
  return (await (await task.propose({})).run('verify')).output;
}

test.each([
  ['looks for the new text', `sum([]); assert.match(fs.readFileSync('${SUM}', 'utf8'), /i = 0/)`, 'added as a comment'],
  [
    'looks for the old text',
    `sum([]); assert.doesNotMatch(fs.readFileSync('${SUM}', 'utf8'), /i = 1/)`,
    'once a comment is added',
  ],
  ['loads the file and calls nothing', 'assert.match(String(sum), /i = 0/)', 'never execute'],
])('a test that %s proves nothing', async (_, statement, words) => {
  const { proof } = await review({ [SUM]: FIXED_SUM, [NEW_TEST]: oneTest(FS + IMPORT_SUM, statement) });
  expect(proof).toEqual({ status: 'unproven', reason: expect.stringContaining(words), isTestAtFault: true });
});

test('a test that is no longer red on base proves nothing', async () => {
  const task = await begin();
  const healed = await task.edited({ [NEW_TEST]: oneTest(IMPORT_SUM, 'assert.equal(sum([0]), 0)') });
  const [{ after }] = await task.mirror.trees.changes(task.state.resetTree, healed);
  const tests = [{ id: `${NEW_TEST} > it is fixed`, name: 'it is fixed', message: 'It was red then.' }];
  const files = [{ path: NEW_TEST, blob: after.blob, hunks: [] }];
  task.freeze({ tree: healed, frozen: { base: task.state.pins.base, level: 'test', tests, files, output: '' } });

  const { output } = await (await task.propose({ [SUM]: FIXED_SUM })).run('verify');

  expect(output.proof.reason).toContain('do not fail when the base commit is run again');
});

test("a test that passes only on another test's leftover goes back to the coder", async () => {
  const files = {
    'package.json': '{ "type": "module", "scripts": { "test": "node --test --test-concurrency=1" } }',
    'test/a.test.js': nodeTests("import '../src/greet.js';", { loads: '' }),
  };
  const leaves = { 'src/greet.js': `${FS}\nfs.writeFileSync('left', '');\n${GREET}` };
  const { failure } = await verify(oneTest(FS, "assert.ok(fs.existsSync('left'))"), leaves, { files });
  expect(failure.summary).toContain('fail when they are run again by themselves');
});

test.each([
  ['when it is loaded', `import assert from 'node:assert/strict';\nassert.equal = () => {};\n${BUGGY_SUM}`],
  [
    'when it is called',
    `import assert from 'node:assert/strict';\n${BUGGY_SUM.replace('  let acc', '  assert.equal = () => {};\n  let acc')}`,
  ],
])('a change that disarms an assertion %s is void', async (_, source) => {
  const { failure } = await verify(oneTest(IMPORT_SUM, 'const got = sum([1, 2]); assert.equal(got, 3)'), {
    [SUM]: source,
  });
  expect(failure).toMatchObject({
    summary: expect.stringContaining('an assertion that must fail passes'),
    frozenPassed: false,
  });
});

describe('a test that needs only a new name', () => {
  const usesTotal = oneTest("import * as calc from '../src/sum.js';", 'assert.equal(calc.total?.([1, 2]), 3)');
  const TOTAL = '\nexport function total(numbers) {\n  return numbers.reduce((a, b) => a + b, 0);\n}\n';

  test('does not prove a fix, whatever else the change edits', async () => {
    const { output } = await verify(usesTotal, { [SUM]: BUGGY_SUM.replace('= 0;', '= +0;') + TOTAL });
    expect(output.proof.reason).toContain('only the new name `total`');
  });

  test('does if the issue gives the name', async () => {
    const { output } = await verify(usesTotal, { [SUM]: BUGGY_SUM + TOTAL }, { brief: { body: '`total` is gone.' } });
    expect(output.proof.status).toBe('proven');
  });
});

test('a fix in a data file is exempt from executing, and says so', async () => {
  const reads = oneTest(FS, "assert.equal(JSON.parse(fs.readFileSync('rates.json')).vat, 20)");
  const { proof, rules } = await review(
    { 'rates.json': '{"vat":20}', [NEW_TEST]: reads },
    { files: { 'rates.json': '{"vat":2}' } },
  );
  expect(proof.status).toBe('proven');
  expect(rules).toContainEqual({ rule: 'executes', gap: expect.stringContaining('data') });
});

test('what no test needs is named: not what an old test needs, and nothing that is generated', async () => {
  const files = { '.gitattributes': 'src/table.js linguist-generated\n', 'src/table.js': 'export default 1;\n' };
  const head = {
    [NEW_TEST]: NEW_TEST_TEXT,
    [SUM]: FIXED_SUM.replace('i = 0; i < numbers.length', 'i = 0; i < numbers.length && i < 99'),
    'src/table.js': 'export default 2;\n',
    'src/greet.js': `const WORD = 'Hello';\n\n${GREET.replace('Hello', '$'.concat('{WORD}'))}`,
  };

  const { unguarded, mutation } = await review(head, { files });

  expect(unguarded).toEqual([
    { path: 'src/greet.js', line: 4, lines: 1 },
    { path: SUM, line: 4, lines: 1, removed: 'i < 99' },
  ]);
  expect(mutation).toEqual({ tried: 4, of: 4, byWholeSuite: true });
});

test('with a custom command in another language, the rules that cannot apply are named, and the rest hold', async () => {
  const options = { files: shell.files, settings: { test: 'sh check.sh', limits: { mutation_seconds: 0 } } };
  const fixed = { [shell.source]: shell.files[shell.source].replace('  shift\n', ''), 'notes.txt': '' };

  const right = await review({ ...fixed, [shell.testFile]: shell.reproduce[0].args.content }, options);
  const reading = await review({ ...fixed, [shell.testFile]: `! grep -q shift ${shell.source}\n` }, options);

  expect(right.rules.map(({ gap }) => gap)).toEqual([
    null,
    expect.stringContaining('no test'),
    expect.stringContaining('load'),
  ]);
  expect(right.mutation).toMatchObject({ tried: 0, of: 1 });
  expect(reading.proof.reason).toContain('read the source');
});
