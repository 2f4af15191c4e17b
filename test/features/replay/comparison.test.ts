import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { runComparison, summarizeVariants } from '../../../src/features/replay/comparison.ts';
import { Journal } from '../../../src/features/replay/journal.ts';
import { neverAborted } from '../../support/sandbox.ts';
import { scratchFolder } from '../../workspace/repository.ts';

const commits = ['a', 'b'].map((fix) => ({ base: 'base', fix, issue: {}, settings: {}, before: new Date(1) }));
const variants = [true, false].map((learnings) => ({ model: 'small', learnings }));
const listener = { onStart() {}, onProgress() {}, onResult() {} };
const SOLVED = { status: 'judged', solved: true, proven: true, reason: null, usd: 1, tokens: 100, minutes: 2 };

/** Each run makes one call and then returns the next of the results, or throws it. */
async function invoke(file, results, usd = null, price = 1) {
  const [calls, warnings] = [[], []];
  const journal = await Journal.open(file, (warning) => warnings.push(warning));
  const replay = async (_, conditions, { onCall }) => {
    await onCall({ usd: price, inputTokens: 90, outputTokens: 10 });
    const result = results[calls.push(conditions) - 1];
    if (result instanceof Error) throw result;
    return { ...SOLVED, ...result };
  };
  const comparison = { repositoryId: 'real', commits, variants, configured: null, cap: { usd, tokens: null } };
  const result = await runComparison(comparison, { replayer: { replay }, journal, listener, signal: neverAborted });
  return { ...result, calls, warnings };
}

test('a crash loses no verdict and no spend, and the cap holds across invocations', async () => {
  const file = join(scratchFolder(), 'replays/real.jsonl');
  await expect(invoke(file, [{}, new Error('Killed')], 3)).rejects.toThrow('Killed');
  appendFileSync(file, '\n{"type":"resu');

  const second = await invoke(file, [{ solved: false }], 3);
  expect(second).toMatchObject({ end: 'capped', spent: { usd: 3 }, warnings: [expect.stringContaining('Damaged')] });
  expect(second.calls).toMatchObject([{ recallScope: { past: null }, model: 'small', cap: { usd: 1 } }]);

  const third = await invoke(file, [{}, { solved: false, proven: false }]);
  expect(third).toMatchObject({ end: 'finished', spent: { usd: 5, tokens: 500 } });
  expect(third.calls[0].recallScope.past).toEqual({ repositoryId: 'real', before: new Date(1) });
  expect(summarizeVariants(variants, third.runs)).toMatchObject([
    { learnings: true, cases: 2, solved: 2, falselyProven: 0, unfinished: 0, usd: 2, minutes: 4 },
    { learnings: false, cases: 2, solved: 0, falselyProven: 1, unfinished: 0, usd: 2, minutes: 4 },
  ]);
});

test('an outage stops the runs, counts for nothing, and is tried again', async () => {
  const file = join(scratchFolder(), 'real.jsonl');

  const first = await invoke(file, Array(4).fill({ status: 'errored', solved: false }));

  expect([first.end, first.calls.length]).toEqual(['errored', 3]);
  expect(summarizeVariants(variants, first.runs)[0]).toMatchObject({ cases: 0, unfinished: 2 });
  expect((await invoke(file, [])).calls).toHaveLength(4);
});

test('a call of unknown price leaves the cap in force for the others', async () => {
  const file = join(scratchFolder(), 'real.jsonl');
  await expect(invoke(file, [new Error('Killed')], null, null)).rejects.toThrow('Killed');

  expect(await invoke(file, [], 2)).toMatchObject({ end: 'capped', calls: [{ cap: { usd: 2 } }, { cap: { usd: 1 } }] });
});
