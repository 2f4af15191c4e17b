import type { Progress } from '../../core/task/task.ts';
import { count, cutBytes, oneLine, paragraphs, shortSha } from '../../lib/format.ts';
import { dollars, duration } from '../../messages/cost.ts';
import { code } from '../../messages/safe-markdown.ts';
import type { Spent } from './journal.ts';
import type { PastCommit, ReplayEnd, ReplayFailure, ReplayResult, ReplayRun, VariantSummary } from './types.ts';

const MAX_SUBJECT_BYTES = 72;
const NAMED_TESTS = 3;
const MAX_NAME_BYTES = 120;
const MAX_SUMMARY_BYTES = 600;

export const CUT_SHORT = { interrupted: 'The run was interrupted.', capped: 'The spending cap was reached.' } as const;

export const ENDINGS: Record<ReplayEnd, string | null> = {
  finished: null,
  capped: 'The spending cap was reached. To continue, run the same command with a higher cap.',
  errored: 'Some runs ended in an error, and are not counted. To try them again, run the same command.',
  interrupted: 'Interrupted. To continue, run the same command.',
};

export function describeSpent({ usd, tokens }: Spent): string {
  return `${count(tokens, 'token')}, ${dollars(usd)}`;
}

function onOrOff(learnings: boolean): string {
  return learnings ? 'on' : 'off';
}

export function describeCommit({ fix, subject }: PastCommit): string {
  return `${shortSha(fix)} ${cutBytes(oneLine(subject), MAX_SUBJECT_BYTES)}`;
}

export function describeRun({ commit, model, learnings }: ReplayRun): string {
  return `${shortSha(commit.fix)} · ${oneLine(model)} · learnings ${onOrOff(learnings)}`;
}

export function runningStages({ steps }: Progress): string {
  return steps.flatMap(({ status, stage }) => (status === 'running' ? stage : [])).join(', ');
}

/** Returns Markdown, since the result's reason is Markdown. */
export function describeResult(result: ReplayResult): string {
  const { status, solved, proven, reason, minutes } = result;
  if (status === 'invalid') return `cannot be replayed. ${reason}`;
  const verdict = solved ? 'solved' : proven ? 'proven, but not solved' : 'not solved';
  const head = `${status === 'judged' ? verdict : 'unfinished'} (${duration(minutes)}, ${describeSpent(result)}).`;
  return reason ? `${head} ${reason}` : head;
}

export function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(width(column))).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}

export function replaySummary(summaries: readonly VariantSummary[], spent: Spent, end: ReplayEnd): string {
  const rows = summaries.map((row) => [
    oneLine(row.model),
    onOrOff(row.learnings),
    `${row.solved} of ${row.cases}`,
    String(row.falselyProven),
    String(row.unfinished),
    row.usd === null ? 'unknown' : dollars(row.usd),
    row.tokens.toLocaleString('en'),
    duration(row.minutes),
  ]);
  const heading = ['Model', 'Learnings', 'Solved', 'Proven but failing', 'Unfinished', 'Cost', 'Tokens', 'Time'];
  return paragraphs(table([heading, ...rows]), `Total spent: ${describeSpent(spent)}.`, ENDINGS[end]);
}

/** `problems` has an entry for each commit that was checked: why it cannot be replayed, or null. */
export function replayPreview(
  commits: readonly PastCommit[],
  runs: readonly ReplayRun[],
  problems: ReadonlyMap<string, string | null>,
): string {
  const rows = commits.map((commit) => {
    const checked = problems.has(commit.fix) ? (problems.get(commit.fix) ?? 'Its tests go from red to green.') : '';
    return [describeCommit(commit), commit.text === 'issue' ? 'issue text' : 'commit message', oneLine(checked)];
  });
  const due = runs.filter(({ result, commit }) => !result && !problems.get(commit.fix)).length;
  const done = runs.filter(({ result }) => result).length;
  return paragraphs(table(rows), `${count(due, 'run')} to do, ${done} done before. No model was asked.`);
}

export function describeFailure(failure: ReplayFailure): string {
  switch (failure.type) {
    case 'no-tests':
      return 'It changes no test that can be run.';
    case 'no-code':
      return 'It changes nothing but tests.';
    case 'not-red-to-green':
      return 'Its tests do not go from red to green in the sandbox.';
    case 'install':
      return failure.summary;
    case 'incomplete':
      return `The test results are incomplete: ${code(cutBytes(failure.summary, MAX_SUMMARY_BYTES))}`;
    case 'no-change':
      return 'The task ended without a change.';
    case 'harness':
      return 'The change alters how the tests are run, so their exit code shows nothing.';
    case 'timeout':
      return 'The tests ran out of time.';
    case 'hidden':
      return `${count(failure.tests.length, 'hidden test')} did not pass: ${listTests(failure.tests)}.`;
    case 'broken':
      return `The change breaks ${count(failure.tests.length, 'test')}: ${listTests(failure.tests)}.`;
    case 'exit':
      return `The hidden tests exit with ${failure.code}.`;
  }
}

function listTests(tests: readonly string[]): string {
  const named = tests.slice(0, NAMED_TESTS).map((test) => code(cutBytes(test, MAX_NAME_BYTES)));
  return named.join(', ') + (tests.length > NAMED_TESTS ? ', and more' : '');
}
