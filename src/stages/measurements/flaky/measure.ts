// Measures how often the tests that a model names fail on the base commit.
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Condition, Trial } from '../../../core/task/measurements/flaky.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { pinsOf } from '../../../core/task/state.ts';
import { headAndTail, paragraphs } from '../../../lib/format.ts';
import { describeCondition, describeTrials } from '../../../messages/measurements/flaky.ts';
import { listNames } from '../../verify/problems.ts';
import type { Edits, Try } from '../ask.ts';
import { expectedRuns, MAX_RUNS } from './control.ts';
import { openRepeater, samplerOf, secondsFor } from './repeater.ts';
import { alwaysFailing, bestFlake, type Flake, flakesIn, isUsable, type Series, search } from './search.ts';
import { canSelect, commandOf, conditionsFor, type FoundSubject, findSubject, type Named, PLAIN } from './subject.ts';

export const MAX_TESTS = 50;
const MAX_SEEDS = 5;
const MAX_OUTPUT_CHARS = 4000;

/** `rarity` gives the counts, if the runs that would prove a fix are unlikely to fit in the task's time. */
export async function measureFlakiness(
  context: ProofContext,
  named: Named,
  edits: Edits,
): Promise<{ result: Try; rarity?: string }> {
  const project = await context.checkouts.project(edits.tree);
  const found = await findSubject(context, named, edits);
  if ('status' in found) return { result: found };

  let subject = found;
  const sampler = samplerOf(secondsFor(context, 'search'), (condition: Condition) =>
    openRepeater(context, edits.tree, subject, condition),
  );
  const { conditions, gaps } = await conditionsFor(context, project, subject);
  const all = await search(conditions, sampler);
  gaps.push(...all.flatMap(gapOf));
  const first = bestFlake(all);
  if (!first) return { result: withoutFlake(commandOf(project, subject, PLAIN), subject, edits, all, gaps) };

  const isWatched = (id: string): boolean =>
    named.titles.length > 0 ? !alwaysFailing(all).includes(id) : first.tests.includes(id);
  subject = { ...subject, tests: subject.tests.filter(({ id }) => isWatched(id)).slice(0, MAX_TESTS) };
  // Now that the flaky tests are known, they may fail as well without the others, and so in less time.
  const mayNarrow =
    conditions[0]?.scope === 'files' && first.condition.scope === 'files' && !first.condition.isShuffled;
  if (mayNarrow && canSelect(project, subject)) {
    all.push(...(await search([{ ...first.condition, scope: 'tests' }], sampler, 1)));
  }

  const flake = bestFlake(all) ?? first;
  const red = redOf(flake, subject, all, gaps);
  const command = commandOf(project, subject, flake.condition, red.seeds[0]);
  const measurement = {
    kind: 'flaky' as const,
    base: pinsOf(context.state).base,
    command,
    files: edits.files,
    red,
    green: null,
  };
  const seconds = (2 * expectedRuns(red) * flake.series.seconds) / flake.runs;
  const fits = expectedRuns(red) <= MAX_RUNS && seconds <= secondsFor(context, 'proof');
  return {
    result: { status: 'measured', tree: edits.tree, measurement },
    rarity: fits ? undefined : `${describeTrials([red])}.`,
  };
}

function gapOf(series: Series): string[] {
  const subject = `The test ${describeCondition(series.condition)}.`;
  return isUsable(series) ? [] : [`${subject} It did not run that way, which the runner may be too old for.`];
}

function redOf(
  flake: Flake,
  subject: FoundSubject,
  all: readonly Series[],
  gaps: string[],
): Measurement<'flaky'>['red'] {
  const { failing, condition, series } = flake;
  const trialOf = ({ condition, runs, failures }: Trial): Trial => ({ condition, runs, failures });
  return {
    ...trialOf(flake),
    testFiles: [...subject.testFiles],
    tests: subject.tests.map(({ status: _, failure: __, ...test }) => ({
      ...test,
      failures: failing.filter(({ failed }) => failed.includes(test.id)).length,
    })),
    seeds: condition.isShuffled ? failing.slice(0, MAX_SEEDS).map(({ seed }) => seed) : [],
    maxSeconds: subject.maxSeconds,
    output: headAndTail(failing[0]?.output ?? '', MAX_OUTPUT_CHARS),
    otherTrials: flakesIn(all).flatMap((other) => (other.series === series ? [] : trialOf(other))),
    gaps,
  };
}

/** No test both failed and passed. */
function withoutFlake(command: string, subject: FoundSubject, edits: Edits, all: Series[], gaps: string[]): Try {
  const [trials, failing] = [flakesIn(all), alwaysFailing(all)];
  if (trials.length === 0)
    return { status: 'unusable', reason: `\`${command}\` could not be repeated within \`limits.minutes\`.` };
  if (failing.length === 0) {
    const unchecked = gaps.length > 0 && `Not tried: ${gaps.join(' ')}`;
    return {
      status: 'green',
      reason: paragraphs(`\`${command}\` never failed: ${describeTrials(trials)}.`, unchecked),
    };
  }
  const tests = subject.tests.filter(({ id }) => failing.includes(id));
  const runs = trials.reduce((sum, trial) => sum + trial.runs, 0);
  const reason = `All ${runs} runs of \`${command}\` failed${tests.length > 0 ? ` for ${listNames(tests)}` : ''}.`;
  if (tests.length > 0 && tests.every(({ failure }) => failure?.type === 'environment')) {
    return { status: 'untestable', reason: `${reason} The sandbox lacks something that it needs.` };
  }
  const isNew = edits.files.some(({ path }) => tests.length === 0 || tests.some(({ file }) => file === path));
  return { status: 'other-kind', kind: isNew ? 'fix' : 'check', reason };
}
