// `npm run bench -- locate DIR`: the locator against BM25, on the real issues in DIR.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Mapper } from '../../src/codemap/mapper.ts';
import { WEIGHTS } from '../../src/codemap/rank.ts';
import { fit } from './fit.ts';
import { DEFAULT_CACHE, downloadReleases } from './releases.ts';
import { halfOf, readRows } from './rows.ts';
import { byBaseline, byRedgreen, hitRate, printScores, printSignals, TREE_SIGNALS } from './tables.ts';
import { runTrials, type Trial } from './trials.ts';

/** In points above the baseline on the held-out half, at top 1 and top 5. With `--fit`, the other half is judged. */
const TARGETS = { python: [22, 16], javascript: [15, 22], 'rust-go-java': [5, 3] };
const USAGE = 'Usage: npm run bench -- locate DIR [--cache DIR] [--fit]';

export async function run(args: string[]): Promise<boolean> {
  const options = { cache: { type: 'string' }, fit: { type: 'boolean' } } as const;
  const {
    values,
    positionals: [dataDir],
  } = parseArgs({ args, options, allowPositionals: true });
  if (!dataDir) throw new Error(USAGE);
  const cacheDir = values.cache ?? DEFAULT_CACHE;

  await using mapper = new Mapper();
  const sets = new Map<string, Trial[]>();
  for (const set of Object.keys(TARGETS)) {
    // Whoever tunes does not get to see the other half.
    const rows = (await readRows(dataDir, set)).filter((row) => !values.fit || halfOf(row) === 'tuned');
    await downloadReleases(rows, path.join(cacheDir, 'releases'));
    sets.set(set, await runTrials(rows, { dataDir, cacheDir, mapper }));
    console.log(`${set}: ${sets.get(set)?.length} of ${rows.length} issues have their release`);
  }

  const trials = [...sets.values()].flat();
  printScores(sets);
  printSignals(trials);
  if (values.fit) printFit(trials);
  const isJudged = ({ row }: Trial): boolean => values.fit === true || halfOf(row) === 'held out';
  return Object.entries(TARGETS)
    .map(([set, targets]) => meets(set, sets.get(set)?.filter(isJudged) ?? [], targets))
    .every(Boolean);
}

function printFit(trials: readonly Trial[]): void {
  const examples = trials.map(({ row, ranked }) => ({ ranked, gold: row.gold_files }));
  const weights = fit(examples, WEIGHTS, TREE_SIGNALS);
  console.log(
    Object.fromEntries(Object.entries(weights).map(([signal, weight]) => [signal, Number(weight.toFixed(1))])),
  );
}

function meets(set: string, trials: readonly Trial[], targets: readonly number[]): boolean {
  const gains = [1, 5].map((top) => hitRate(trials, byRedgreen, top) - hitRate(trials, byBaseline, top));
  console.log(
    `${set}: ${gains.map((gain) => gain.toFixed(1)).join(' / ')} points above the baseline (target: ${targets.join(' / ')})`,
  );
  return gains.every((gain, index) => gain >= (targets[index] ?? 0));
}
