import type { ModelMode } from '../../src/agent/model/types.ts';
import type { Progress } from '../../src/core/task/task.ts';
import type { ReplayResult } from '../../src/features/replay/types.ts';

export interface Run extends ReplayResult {
  readonly mode: ModelMode;
  readonly ending: string;
  readonly calls: number;
}

export const isFalselyProven = ({ proven, solved }: ReplayResult): boolean => proven && !solved;

/** The stage and the cause, in words that are the same for every task that ended alike. */
export function endingOf(result: ReplayResult, progress: Progress | undefined): string {
  if (result.status === 'interrupted' || !progress) return 'did not stop by itself';
  const { stop, delivery } = progress.task.state;
  if (delivery) return `delivered ${result.proven ? 'proven' : 'unproven'}, ${result.solved ? 'right' : 'wrong'}`;
  if (!stop) return 'no change';
  if (stop.cause === 'errored') return `${stop.stage}: ${stop.reason}`;
  return `${lastStage(progress)}: ${stop.cause === 'budget' ? `out of ${stop.overrun.unit}` : stop.cause}`;
}

function lastStage({ steps }: Progress): string | undefined {
  return steps.find(({ status }) => status !== 'passed' && status !== 'skipped')?.stage;
}

export function printTally(runs: readonly Run[]): void {
  const modes = [...Map.groupBy(runs, ({ mode }) => mode)];
  console.table(Object.fromEntries(modes.map(([mode, group]) => [mode, totals(group)])));
  for (const [mode, group] of modes) {
    console.log(`Endings with ${mode}:`);
    for (const [ending, alike] of Map.groupBy(group, (run) => run.ending)) console.log(`  ${alike.length} × ${ending}`);
  }
}

function totals(runs: readonly Run[]): Record<string, number> {
  const sum = (figure: 'calls' | 'tokens' | 'minutes'): number => runs.reduce((total, run) => total + run[figure], 0);
  return {
    bugs: runs.length,
    solved: runs.filter(({ solved }) => solved).length,
    'false "proven"': runs.filter(isFalselyProven).length,
    calls: sum('calls'),
    tokens: sum('tokens'),
    seconds: Math.round(sum('minutes') * 60),
    'longest task': Math.round(Math.max(...runs.map(({ minutes }) => minutes)) * 60),
  };
}
