import {
  BUGGY_SUM,
  calculator,
  FIXED_SUM,
  GREET,
  NEW_TEST,
  NEW_TEST_NAME,
  SUM,
} from '../../support/fixtures/calculator.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const FIX = { [SUM]: FIXED_SUM };
const GREET_TEST = 'test/greet.test.js';
const BROKEN_GREET = { 'src/greet.js': GREET.replace('Hello', 'Bye') };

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

  test('a fix is proven, and a hunk that the test does not cover is named to the tester', async () => {
    const { output } = await verify(task, { [SUM]: `// Sums.\n${FIXED_SUM}export const spare = 1;\n` });

    expect(output).toMatchObject({
      proof: { status: 'proven', command: expect.stringContaining(NEW_TEST) },
      extent: 'all',
      passed: 4,
      added: [NEW_TEST_NAME],
      rules: ['repeats', 'canary', 'executes'].map((rule) => ({ rule, gap: null })),
      unguarded: [{ path: SUM, line: 10, lines: 1 }],
      mutation: { tried: 2, of: 2, byWholeSuite: true },
    });

    task.state.candidate.evidence = output;
    await task.run('tester');
    expect(task.model.prompts('tester')[0]).toMatch(/5 !== 6.*<lines_no_test_needs>\nsrc\/sum.js:10\n/s);
  });

  test.each([
    ['leaves the bug', { [SUM]: `${BUGGY_SUM}\n` }, 'assertion', 'frozen tests still fail', false],
    ['does not parse', { [SUM]: `${FIXED_SUM}}` }, 'syntax', 'do not load', false],
    ['exits before any test has run', { [SUM]: `${FIXED_SUM}process.exit(0);\n` }, 'assertion', 'still fail', false],
    ['breaks another test', { ...FIX, ...BROKEN_GREET }, 'assertion', 'makes tests fail: "greet says hello"', true],
    ['deletes a test', { ...FIX, [GREET_TEST]: null }, 'patch', 'not declared: "greet says hello"', true],
  ])('a change that %s fails', async (_, edits, type, words, frozenPassed) => {
    expect((await verify(task, edits)).failure).toMatchObject({
      type,
      summary: expect.stringContaining(words),
      frozenPassed,
    });
  });
});
