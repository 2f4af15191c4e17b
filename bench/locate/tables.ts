import { WEIGHTS } from '../../src/codemap/rank.ts';
import type { RankedFile, Signal } from '../../src/codemap/types.ts';
import { scoreOf, type Weights } from './fit.ts';
import { halfOf } from './rows.ts';
import type { Trial } from './trials.ts';

/** A release has no past tasks to recall. */
export const TREE_SIGNALS = Object.keys(WEIGHTS) as Signal[];

type Order = (trial: Trial) => readonly string[];

const pathsOf = (ranked: readonly RankedFile[]): string[] => ranked.map(({ path }) => path);
export const byBaseline: Order = ({ baseline }) => baseline;
export const byRedgreen: Order = ({ ranked }) => pathsOf(ranked);

/** The percentage of issues with a gold file among the first few. */
export function hitRate(trials: readonly Trial[], order: Order, top: number): number {
  const hits = trials.filter((trial) =>
    order(trial)
      .slice(0, top)
      .some((path) => trial.row.gold_files.includes(path)),
  );
  return (100 * hits.length) / trials.length;
}

function rates(trials: readonly Trial[], order: Order): string {
  return [1, 5].map((top) => hitRate(trials, order, top).toFixed(1)).join(' / ');
}

/** The share of issues for which a changed function is among the places that the stages are shown. */
function functionRate(trials: readonly Trial[]): string {
  const known = trials.filter(({ row }) => row.gold_symbols.length > 0);
  const hits = known.filter(({ row, ranked }) =>
    ranked
      .slice(0, 3)
      .some(({ path, places }) =>
        places
          .slice(0, 3)
          .some(({ symbol }) =>
            row.gold_symbols.some(
              (gold) => gold.startsWith(`${path}::`) && gold.split(/::|\./).at(-1) === symbol?.split('.').at(-1),
            ),
          ),
      ),
  );
  return ((100 * hits.length) / known.length).toFixed(1);
}

export function printScores(sets: ReadonlyMap<string, readonly Trial[]>): void {
  console.log('Top 1 / top 5, in percent. "function": a changed one is among the first 3 places of the first 3 files');
  const parts = [...sets].flatMap(([set, trials]) => [
    [set, trials] as const,
    ...[...Map.groupBy(trials, ({ row }) => halfOf(row))]
      .sort()
      .map(([half, some]) => [`${set}, ${half}`, some] as const),
  ]);
  const row = (trials: readonly Trial[]): object => ({
    issues: trials.length,
    baseline: rates(trials, byBaseline),
    Redgreen: rates(trials, byRedgreen),
    function: functionRate(trials),
  });
  console.table(Object.fromEntries(parts.map(([name, trials]) => [name, row(trials)])));
}

/** Each issue's candidates are put in order again with one weight at zero. Mean reciprocal rank shows small effects best. */
export function printSignals(trials: readonly Trial[]): void {
  const row = (without: readonly Signal[]): object => {
    const weights: Weights = { ...WEIGHTS, ...Object.fromEntries(without.map((signal) => [signal, 0])) };
    const order: Order = (trial) => pathsOf(trial.ranked.toSorted((a, b) => scoreOf(b, weights) - scoreOf(a, weights)));
    const columns = [...Map.groupBy(trials, ({ row }) => halfOf(row))].sort().flatMap(([half, some]) => {
      const ranks = some.map((trial) => order(trial).findIndex((path) => trial.row.gold_files.includes(path)) + 1);
      const mean = ranks.reduce((sum, rank) => sum + (rank && 100 / rank), 0) / some.length;
      return [
        [`${half} (${some.length})`, rates(some, order)],
        [`${half} MRR`, mean.toFixed(1)],
      ];
    });
    return Object.fromEntries(columns);
  };
  console.table(
    Object.fromEntries([['all signals', row([])], ...TREE_SIGNALS.map((signal) => [`no ${signal}`, row([signal])])]),
  );
}
