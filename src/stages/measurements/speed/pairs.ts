import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Execution } from '../../../languages/project.ts';
import { type Comparison, compare, type Side } from './compare.ts';
import { newSeed, type Run, type Runner, secondsToCompare } from './runner.ts';

/** Why two checkouts could not be compared. */
export type Stop =
  | { readonly cause: 'build'; readonly side: Side; readonly execution: Execution }
  | { readonly cause: 'run'; readonly side: Side; readonly execution: Execution; readonly seed: number | null }
  | { readonly cause: 'output'; readonly base: string; readonly change: string; readonly seed: number | null }
  /** The base does not even print the same as itself. */
  | { readonly cause: 'unsteady' }
  | { readonly cause: 'time'; readonly pairs: number };

/** Builds both sides and warms them up, then times them in pairs. Both runs of a pair must print the same. */
export async function timePairs(
  context: ProofContext,
  runners: Readonly<Record<Side, Runner>>,
): Promise<Comparison | { readonly stop: Stop }> {
  let firstOfPair: Run | null = null;
  let seed: number | null = null;

  async function runOnce(side: Side): Promise<number | Stop> {
    const run = await runners[side].run(seed);
    if (run.exitCode !== 0) return { cause: 'run', side, execution: run, seed };
    if (!firstOfPair) {
      firstOfPair = run;
      return run.seconds;
    }
    const [base, change] = side === 'base' ? [run, firstOfPair] : [firstOfPair, run];
    if (base.digest !== change.digest) {
      const isSteady = (await runners.base.run(seed)).digest === base.digest;
      return isSteady ? { cause: 'output', base: base.output, change: change.output, seed } : { cause: 'unsteady' };
    }
    [firstOfPair, seed] = [null, newSeed()];
    return run.seconds;
  }

  for (const side of ['base', 'change'] as const) {
    const execution = await runners[side].build();
    const warmUp = execution ? { cause: 'build' as const, side, execution } : await runOnce(side);
    if (typeof warmUp !== 'number') return { stop: warmUp };
  }
  const deadline = performance.now() + secondsToCompare(context) * 1000;
  return compare<Stop>(
    async (side, pairs) => (performance.now() < deadline ? runOnce(side) : { cause: 'time', pairs }),
    Math.random,
  );
}
