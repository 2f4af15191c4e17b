// What may excuse a test that fails or is gone, and what may not.
import { calculator, FIXED_SUM, GREET, IMPORT_SUM, nodeTests, SUM } from '../../support/fixtures/calculator.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const FIX = { [SUM]: FIXED_SUM };
const GREET_TEST = 'test/greet.test.js';
const BROKEN_GREET = { 'src/greet.js': GREET.replace('Hello', 'Bye') };
const greetTests = (cases) => ({ [GREET_TEST]: nodeTests("import { greet } from '../src/greet.js';", cases) });
const HELLO = "assert.equal(greet('Ada'), 'Hello, Ada!')";
const BYE = HELLO.replace('Hello', 'Bye');

async function verify(task, edits, ids = []) {
  const declared = ids.map((id) => ({ id, reason: 'It was asked for.' }));
  return (await task.propose(edits, declared)).run('verify');
}

async function reproduced(options, steps = calculator.reproduce) {
  const task = await begin(options);
  task.model.on('reproduce', steps);
  return task.freeze((await task.run('reproduce')).output);
}

describe('a declared test', () => {
  const options = { kind: 'refactor', files: greetTests({ works: HELLO, 'still works': HELLO }) };

  test.each([[`${GREET_TEST} > still works`], ['test/sum.test.js > works'], [GREET_TEST]])(
    '"%s" does not excuse deleting another',
    async (id) => {
      const edits = { ...BROKEN_GREET, ...greetTests({ 'still works': BYE }) };
      const { failure } = await verify(await begin(options), edits, [id]);
      expect(failure.summary).toMatch(/gone or skipped.*"works"/);
    },
  );

  test('does not excuse disarming another in its file', async () => {
    const task = await begin(options);
    const edits = { ...BROKEN_GREET, ...greetTests({ works: `return;\n  ${HELLO}`, 'still works': BYE }) };
    const declared = [`${GREET_TEST} > still works`];

    expect((await verify(task, edits, declared)).failure.summary).toMatch(/not declared: "works"\.$/);
    const { output } = await verify(task, edits, [...declared, `${GREET_TEST}::works`]);
    expect(output.rewritten).toEqual(['works', 'still works']);
  });

  test('does not excuse another whose original form hangs or does not load', async () => {
    const task = await begin({ ...options, settings: { limits: { command_seconds: 5 } } });
    const declared = [`${GREET_TEST} > still works`];
    const emptied = { [GREET_TEST]: nodeTests('', { works: '', 'still works': '' }) };

    const hangs = await verify(task, { ...emptied, 'src/greet.js': 'export function greet() { for (;;); }' }, declared);
    expect(hangs.output.proof).toMatchObject({ status: 'unproven', reason: expect.stringContaining('hangs') });
    const gone = await verify(task, { ...emptied, 'src/greet.js': '' }, declared);
    expect(gone.failure.summary).toMatch(/not declared: "works"\.$/);
  });

  describe('in a project that gives only an exit code, beside one that reports each test', () => {
    const settings = { projects: [{ path: '.' }, { path: 'sh', test: 'sh check.sh' }] };
    const files = Object.fromEntries(Object.entries(shell.files).map(([path, text]) => [`sh/${path}`, text]));
    const [SOURCE, TEST] = ['sh/src/total.sh', 'sh/test/total.test.sh'];
    const broken = { [SOURCE]: 'total() { :; }\n' };

    test('leaves the change unproven if the original tests fail', async () => {
      const task = await begin({ kind: 'refactor', settings, files });
      const { output } = await verify(task, { ...broken, [TEST]: 'true\n' }, [TEST]);
      expect(output.proof).toMatchObject({ status: 'unproven', reason: expect.stringContaining(TEST) });
    });

    test('a failure on the base commit makes only a change to that project unproven', async () => {
      const task = await begin({ kind: 'refactor', settings, files: { ...files, [TEST]: 'false\n' } });
      expect((await verify(task, broken)).output.proof.status).toBe('unproven');
      expect((await verify(task, FIX)).output.proof.status).toBe('not-needed');
    });
  });

  describe('where the test command gives only an exit code', () => {
    const OLD_TEST = 'test/total.test.sh';
    const fix = { [shell.source]: shell.files[shell.source].replace('  shift\n', '') };
    const reworded = { [OLD_TEST]: `: && ${shell.files[OLD_TEST]}` };
    let task: Awaited<ReturnType<typeof begin>>;
    beforeAll(async () => {
      task = await reproduced({ files: shell.files, settings: { test: 'sh check.sh' } }, shell.reproduce);
    });

    test('does not excuse disarming the frozen test', async () => {
      const decoy = { 'marker.txt': '', 'test/decoy.test.sh': '[ -e marker.txt ]\n' };
      const disarmed = { ...decoy, ...reworded, [shell.testFile]: `exit 0\n${shell.reproduce[0].args.content}` };
      expect((await verify(task, disarmed, [OLD_TEST])).failure.summary).toContain('Only the lines added');
    });

    test('leaves the change proven only if the old tests still pass as they were', async () => {
      const breaking = { [shell.source]: 'total() { echo 6; }\n', [OLD_TEST]: 'true\n' };
      expect((await verify(task, { ...fix, ...reworded }, [OLD_TEST])).output.proof.status).toBe('proven');
      expect((await verify(task, breaking, [OLD_TEST])).output.proof).toMatchObject({
        status: 'unproven',
        reason: expect.stringContaining(OLD_TEST),
      });
    });
  });
});

describe('a cached baseline', () => {
  const failure = { type: 'assertion', message: 'It was a bad moment.' };
  const withFailure = (run, name) => ({
    ...run,
    exitCode: 1,
    tests: run.tests.map((test) => (test.name === name ? { ...test, status: 'failed', failure } : test)),
  });

  test.each([
    ['breaking', BROKEN_GREET, 'makes tests fail'],
    ['deleting', { [GREET_TEST]: null }, 'gone or skipped'],
  ])('in which a test failed once does not excuse %s it', async (name, edits, words) => {
    const task = await begin({ kind: 'refactor', files: { 'name.txt': name } });
    await task.run('prepare');
    const [key, run] = [...task.baselines].at(-1);
    task.baselines.set(key, withFailure(run, 'greet says hello'));

    expect((await verify(task, edits)).failure.summary).toContain(words);
  });

  test('that timed out once does not keep the whole suite from running', async () => {
    const task = await begin({ kind: 'refactor', files: { 'name.txt': 'slow' } });
    await task.run('prepare');
    const [key, run] = [...task.baselines].at(-1);
    task.baselines.set(key, { ...run, exitCode: null, tests: [] });

    expect((await verify(task, FIX)).output.extent).toBe('all');
  });

  test('that timed out serves no other task', async () => {
    const slow = {
      files: { 'check.sh': 'sleep 9\n' },
      settings: { test: 'sh check.sh', limits: { command_seconds: 0.2 } },
    };
    const [first, second] = [await begin(slow), await begin(slow)];
    await first.run('prepare');
    const { size } = first.baselines;

    await first.run('prepare');
    expect(first.baselines.size).toBe(size);
    await second.run('prepare');
    expect(second.baselines.size).toBe(size + 1);
  });
});

describe('a test whose name differs on each run', () => {
  const random = (title, statement) => `test(\`${title} \${Math.random().toString(36)}\`, () => { ${statement}; });\n`;
  const HEAD = nodeTests(IMPORT_SUM, {});
  const FILE = 'test/random.test.js';
  const [passing, failing] = [random('adds', 'assert.equal(sum([]), 0)'), random('is broken', 'assert.fail()')];

  test('is neither gone nor new, and may be the frozen test', async () => {
    const files = { [FILE]: HEAD + passing + failing };
    const added = random('counts the first', 'assert.equal(sum([1]), 1)');
    const task = await reproduced({ files }, [write(FILE, files[FILE] + added), submit({ files: [FILE] })]);
    expect(task.state.frozen.tests).toHaveLength(1);

    const counts = [expect.stringContaining('counts the first')];
    const { output } = await verify(task, FIX);
    expect(output).toMatchObject({ added: counts, removed: [], failingOnBase: [expect.stringContaining('is broken')] });
    expect(output.proof.frozen.tests.map(({ name }) => name)).toEqual(counts);
  });

  test('is missed when it is deleted', async () => {
    const task = await begin({ kind: 'refactor', files: { [FILE]: HEAD + passing } });
    const { failure } = await verify(task, { [FILE]: HEAD + random('does something else', '') });
    expect(failure.summary).toMatch(/gone or skipped.*"adds /);
  });
});

describe('a report that does not explain the exit code', () => {
  const REPORT = '<testsuite><testcase name="one"/><testcase name="two"/></testsuite>';
  const check = `echo '${REPORT}' >report.xml\n[ ! -e crash.txt ] || { echo 'It crashed.'; exit 3; }\n`;
  const options = (files) => ({
    kind: 'refactor',
    files: { 'check.sh': check, ...files },
    settings: { test: 'sh check.sh', test_report: 'report.xml' },
  });

  test('fails the change that caused it', async () => {
    const { failure } = await verify(await begin(options()), { 'crash.txt': '' });
    expect(`${failure.summary}\n${failure.detail}`).toMatch(/sh check\.sh.*It crashed\./s);
  });

  test('is no pass when the base commit has it too', async () => {
    const { output } = await verify(await begin(options({ 'crash.txt': '' })), FIX);
    expect(output.proof.status).toBe('unproven');
    expect(output.incomplete).toMatch(/sh check\.sh.*It crashed\./s);
  });
});

test('a changed line that only starts like a comment is tried as code', async () => {
  const counter = (field, note) => ({
    'src/counter.js': `export class Counter {\n  #count = ${field};\n\n\n  ${note}\n}\n`,
  });
  const task = await reproduced({ files: counter(0, '/* Old. */') });

  const { output } = await verify(task, { ...FIX, ...counter(1, '/* New,\n  and longer. */') });
  expect(output.unguarded).toEqual([{ path: 'src/counter.js', line: 2, lines: 1 }]);
});
