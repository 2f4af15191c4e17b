import type { Condition, Tally, Trial } from '../../core/task/measurements/flaky.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { count } from '../../lib/format.ts';
import type { MeasurementText } from './text.ts';

const MAX_NAMED = 5;
const SCOPES: Record<Condition['scope'], string> = {
  tests: 'selected by name',
  files: '',
  suite: 'in the whole suite',
};

export function describeFlaky({ red, green }: Measurement<'flaky'>): MeasurementText {
  const { tests, seeds, otherTrials } = red;
  const subject = tests.length > 0 ? listed(tests.map(({ name }) => name)) : 'the test command';
  const edited = green?.editedTests ?? [];
  const notes = [
    green &&
      `The base commit ran in turn with the change, and ${describeTally(green.control)}. A change that does nothing gets this far less than once in 1,000 tasks.`,
    seeds.length > 0 && `Seeds that failed: ${seeds.join(', ')}.`,
    otherTrials.length > 0 && `Other conditions on the base commit: ${describeTrials(otherTrials)}.`,
    edited.length > 0 &&
      `The change edits the tests themselves, in ${listed(edited)}. Redgreen found no altered assertion, skip or retry there.`,
  ];
  return {
    title: 'The flaky test has stopped failing',
    red: `${describeTally(red)} for ${subject}, ${describeCondition(red.condition)}.`,
    output: red.output,
    green: green && `${describeTally({ runs: green.runs, failures: 0 })}, under the same condition.`,
    notes: notes.filter((note) => typeof note === 'string'),
    gaps: [
      ...red.gaps,
      ...(green?.gaps ?? []),
      ...(edited.length > 0
        ? ['Whether the edited tests still have the inputs and the real parts that they need.']
        : []),
    ],
  };
}

export function describeTally({ runs, failures }: Tally): string {
  return `${failures} of ${count(runs, 'run')} failed`;
}

export function describeTrials(trials: readonly Trial[]): string {
  return trials.map((trial) => `${describeTally(trial)} ${describeCondition(trial.condition)}`).join('; ');
}

export function describeCondition({ scope, isLoaded, isShuffled }: Condition): string {
  return (
    [SCOPES[scope], isShuffled && 'shuffled', isLoaded && 'under CPU load'].filter(Boolean).join(', ') || 'run plainly'
  );
}

function listed(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMED).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
