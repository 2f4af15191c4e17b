import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { SEED_VARIABLE, SMALLEST_GAIN, type Timing } from '../../../core/task/measurements/speed.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import { count } from '../../../lib/format.ts';
import { describeTiming } from '../../../messages/measurements/speed.ts';
import type { FileChange } from '../../../workspace/trees.ts';
import { isDocumentation } from '../../shared/paths.ts';
import { partsOf } from '../../verify/code-changes.ts';
import { fingerprint, listNames, ruleViolation } from '../../verify/problems.ts';
import { baseWithFrozenFiles } from '../base.ts';
import type { Judgement } from '../method.ts';
import { executesChange } from './execution.ts';
import { isBesideBenchmark } from './helpers.ts';
import { type Stop, timePairs } from './pairs.ts';
import { Runner } from './runner.ts';

const NOT_FASTER = `The benchmark is not reliably at least ${SMALLEST_GAIN}× as fast with the change.`;
const UNMARKED = 'Whether the benchmark executes the changed code. Redgreen cannot mark all of that code here.';

type Speed = Measurement<'speed'>;

export async function confirm(context: ProofContext, measurement: Speed): Promise<Judgement<'speed'>> {
  const { state, mirror, checkouts } = context;
  const [before, { tree }] = [await baseWithFrozenFiles(context, measurement), changeOf(state)];
  await using base = await Runner.open(context, measurement.benchmark, before);
  await using change = await Runner.open(context, measurement.benchmark, tree);
  const comparison = await timePairs(context, { base, change });
  if ('stop' in comparison) return stopped(measurement, comparison.stop);
  const { isFaster, timing } = comparison;

  const project = await checkouts.project(tree);
  const isProgram = (path: string): boolean => project.isSource(path) && !isBesideBenchmark(measurement, path);
  const parts = await partsOf(mirror.trees, project, before, tree);
  const code = parts.code.filter(({ path, hunks }) => isProgram(path) && hunks.length > 0);
  const others = (await mirror.trees.changes(before, tree)).filter(
    ({ path }) => !isProgram(path) && !project.isRunnableTest(path) && !isDocumentation(path),
  );
  const isExecuted = code.length > 0 ? await executesChange(context, measurement, change, code) : null;
  if (isExecuted === false) return weakBenchmark('The benchmark never executes the changed code.');
  if (!isFaster) return notFaster(context, timing);
  if (code.length === 0) return notFromCode(others);
  const gaps = others.length > 0 ? await winsWithoutHelp(context, measurement, before, others) : [];
  if (!Array.isArray(gaps)) return gaps;

  const red = { ...measurement.red, seconds: timing.baseSeconds };
  const green = { ...timing, gaps: isExecuted ? gaps : [...gaps, UNMARKED] };
  return { status: 'proven', measurement: { ...measurement, base: pinsOf(state).base, red, green } };
}

/**
 * A script, an input or a compiler's flag can make a benchmark faster too. So the change must also beat the base with
 * those edits applied. Returns what could not be checked, unless it fails to.
 */
async function winsWithoutHelp(
  context: ProofContext,
  measurement: Speed,
  before: string,
  others: readonly FileChange[],
): Promise<string[] | Judgement<'speed'>> {
  await using base = await Runner.open(
    context,
    measurement.benchmark,
    await context.mirror.trees.graft(before, others),
  );
  await using change = await Runner.open(context, measurement.benchmark, changeOf(context.state).tree);
  const comparison = await timePairs(context, { base, change });
  if (!('stop' in comparison)) return comparison.isFaster ? [] : notFromCode(others);
  const { stop } = comparison;
  return 'side' in stop && stop.side === 'base'
    ? [`How much of the gain comes from the edits to ${namesOf(others)}. The benchmark does not run with those alone.`]
    : stopped(measurement, stop);
}

function notFromCode(others: readonly FileChange[]): Judgement<'speed'> {
  const edits = others.length > 0 ? ` It may come from ${namesOf(others)}.` : '';
  return unproven(`The benchmark is faster, but no gain was shown to come from the program's code.${edits}`);
}

function namesOf(changes: readonly FileChange[]): string {
  return listNames(changes.map(({ path }) => ({ name: path })));
}

/** A person's change that is no faster has broken nothing. */
function notFaster({ state }: ProofContext, timing: Timing): Judgement<'speed'> {
  const summary = `${NOT_FASTER} ${describeTiming(timing)}`;
  return state.kind === 'review'
    ? unproven(summary)
    : { status: 'failed', problem: { ...ruleViolation(summary), fingerprint: fingerprint([NOT_FASTER]) } };
}

function stopped({ benchmark }: Speed, stop: Stop): Judgement<'speed'> {
  const seed = 'seed' in stop && stop.seed !== null ? `With ${SEED_VARIABLE}=${stop.seed}.\n\n` : '';
  switch (stop.cause) {
    case 'build':
    case 'run': {
      const { exitCode, output } = stop.execution;
      const failure = `\`${benchmark[stop.cause]}\` ${exitCode === null ? 'runs out of time' : `exits with ${exitCode}`}`;
      return stop.side === 'base'
        ? weakBenchmark(`${failure} on the base commit.`)
        : { status: 'failed', problem: ruleViolation(`${failure} with the change.`, seed + output) };
    }
    case 'output': {
      const detail = `${seed}Without the change:\n${stop.base}\n\nWith the change:\n${stop.change}`;
      return {
        status: 'failed',
        problem: ruleViolation('The benchmark prints something else with the change.', detail),
      };
    }
    case 'unsteady':
      return weakBenchmark('The benchmark does not print the same on each run of the base commit.');
    case 'time':
      return unproven(
        `The time for comparing ran out after ${count(stop.pairs, 'pair')} of runs, too few to tell a gain from noise. Raise \`limits.minutes\`.`,
      );
  }
}

function unproven(reason: string): Judgement<'speed'> {
  return { status: 'unproven', reason };
}

function weakBenchmark(reason: string): Judgement<'speed'> {
  return { status: 'unproven', reason, isTestAtFault: true };
}
