import { FIXED_SUM, NEW_TEST, NEW_TEST_TEXT, SUM } from '../../support/fixtures/calculator.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const settings = { limits: { mutation_seconds: 0 } };

/** The whole suite is held back until this many runs of the new test have begun. Returns how each run ended. */
async function verify(source, { testText = NEW_TEST_TEXT, runsFirst }) {
  const begun = Promise.withResolvers<void>();
  const [runs, held] = [[], { until: null }];
  const aroundCommand = async (line, run) => {
    if (!line.includes(NEW_TEST)) return Promise.resolve(held.until).then(run);
    const result = run();
    const ending = result.then(({ exitCode }) => exitCode).catch(() => 'stopped');
    if (runs.push(ending) === runsFirst) begun.resolve();
    return result;
  };
  const task = await begin({ kind: 'revise', settings, head: { [NEW_TEST]: testText }, aroundCommand });
  await task.run('prepare');
  held.until = begun.promise;
  const outcome = await (await task.propose({ [SUM]: source })).run('verify');
  return { outcome, endings: await Promise.all(runs) };
}

test('the rules of proof do not wait for the suite, and none of their runs is repeated after it', async () => {
  const { outcome, endings } = await verify(FIXED_SUM, { runsFirst: 4 });

  expect(outcome.output).toMatchObject({ proof: { status: 'proven' }, rules: { length: 3 } });
  expect(endings).toEqual([1, 1, 0, 1]);
});

test('a change that breaks a test does not wait for the rules of proof', async () => {
  const slowWhenMarked = "if (String(sum).includes('redgreen')) await new Promise((go) => setTimeout(go, 30_000));\n";
  const breaking = FIXED_SUM.replace('return acc', 'return numbers[0] === 0 ? NaN : acc');
  const { outcome, endings } = await verify(breaking, { testText: NEW_TEST_TEXT + slowWhenMarked, runsFirst: 3 });

  expect(outcome.failure.summary).toMatch(/makes tests fail/);
  expect(endings.slice(0, 3)).toEqual([1, 1, 'stopped']);
});
