// Turns the files and titles that a model names into the tests to watch, and the conditions to try.
import { posix } from 'node:path';
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Condition } from '../../../core/task/measurements/flaky.ts';
import { pinsOf } from '../../../core/task/state.ts';
import type { TestResult } from '../../../core/task/test-run.ts';
import type { Project } from '../../../languages/project.ts';
import { runnable } from '../../shared/base-run.ts';
import { absentFrom, Declarations } from '../../shared/test-results.ts';
import { timeLimitFor } from '../../verify/frozen-runs.ts';
import { timedRun } from '../../verify/suite.ts';
import type { Edits, Try } from '../ask.ts';
import { breakageOf, choiceOf, type Subject, secondsFor } from './repeater.ts';

/** A flaky test may hang or crash, so a whole report may take a few tries. */
const MAX_FIRST_RUNS = 3;
const MIN_FIRST_RUN_SECONDS = 120;
/** A run under load may take this many times as long. */
const SLOWDOWN_UNDER_LOAD = 4;
export const PLAIN: Condition = { scope: 'files', isLoaded: false, isShuffled: false };

export interface Named {
  readonly files: readonly string[];
  readonly titles: readonly string[];
}

/** Its tests have their results from a first run. */
export interface FoundSubject extends Subject {
  readonly tests: readonly TestResult[];
  /** How many tests the files have. */
  readonly total: number;
}

export async function findSubject(
  context: ProofContext,
  { files, titles }: Named,
  { tree, files: written }: Edits,
): Promise<FoundSubject | Try> {
  const { checkouts, mirror } = context;
  const limit = Math.max(MIN_FIRST_RUN_SECONDS, secondsFor(context, 'search') / MAX_FIRST_RUNS);
  const project = await checkouts.project(tree, limit);
  const present = new Set(await mirror.trees.paths(tree));
  const paths = [...new Set(files.map((path) => posix.normalize(path.trim())))].filter((path) => present.has(path));
  const testFiles = runnable(
    project,
    paths.map((path) => ({ path })),
  );
  if (testFiles.length === 0 && project.level === 'test') return unusable('`files` names no file of tests.');

  await using checkout = await checkouts.installed(tree);
  let { run, seconds } = await timedRun(project, checkout, testFiles);
  for (let tries = 1; tries < MAX_FIRST_RUNS && breakageOf(run, testFiles) !== null; tries++) {
    ({ run, seconds } = await timedRun(project, checkout, testFiles));
  }
  const breakage = breakageOf(run, testFiles);
  if (breakage !== null) return unusable(`\`${run.command}\` did not get through its tests.`, breakage);

  const maxSeconds = timeLimitFor(seconds) * SLOWDOWN_UNDER_LOAD;
  if (run.level === 'suite') return { testFiles, tests: [], maxSeconds, total: 0 };
  const ran = run.tests.filter(({ status }) => status !== 'skipped');
  const inFiles = ran.filter(({ file }) => file === null || testFiles.includes(file));
  const matches = titles.map((id) => new Declarations([{ id, reason: '' }]).namedAmong(inFiles));
  const unknown = titles.filter((_, index) => matches[index]?.length === 0);
  if (unknown.length > 0 || inFiles.length === 0) {
    const wanted = unknown.length > 0 ? ` is called ${unknown.map((title) => `"${title}"`).join(' or ')}` : ' ran';
    return unusable(`No test of \`${run.command}\`${wanted}.`, inFiles.map(({ id }) => id).join('\n'));
  }
  const isChosen = (test: TestResult): boolean =>
    titles.length === 0 || matches.flat().includes(test) || written.some(({ path }) => path === test.file);
  return { testFiles, tests: inFiles.filter(isChosen), maxSeconds, total: ran.length };
}

/** The cheapest first. One is left out if its command would be that of another. */
export async function conditionsFor(
  { checkouts, state }: ProofContext,
  project: Project,
  subject: FoundSubject,
): Promise<{ conditions: Condition[]; gaps: string[] }> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  const scopes = canSelect(project, subject) ? (['tests', 'files'] as const) : (['files'] as const);
  // An exit code cannot say which test of the suite failed.
  const hasOthers =
    subject.tests.length > 0 && absentFrom(baseline.tests, subject.tests).length > subject.total - subject.tests.length;
  const isSuiteTooSlow = baseline.exitCode === null;
  const plain = [...scopes, ...(hasOthers && !isSuiteTooSlow ? (['suite'] as const) : [])].map((scope) => ({
    ...PLAIN,
    scope,
  }));
  const shuffled = plain
    .filter(({ scope }) => scope === 'suite' || (scope === 'files' && subject.total > 1))
    .map((condition) => ({ ...condition, isShuffled: true }))
    .filter((condition) => commandOf(project, subject, condition, 1) !== commandOf(project, subject, condition));
  const [narrowest = PLAIN, ...wider] = plain;
  const bySize = [...wider, ...shuffled].sort((a, b) => Number(a.scope === 'suite') - Number(b.scope === 'suite'));
  const gaps = [
    subject.tests.length === 0 && 'Which test fails, and whether it still runs. The command gives only an exit code.',
    shuffled.length === 0 && subject.total !== 1 && 'Another order. Redgreen cannot make this test runner shuffle.',
    isSuiteTooSlow && 'The test together with the whole suite, which is too slow to run here.',
  ];
  return {
    conditions: [narrowest, { ...narrowest, isLoaded: true }, ...bySize],
    gaps: gaps.filter((gap) => gap !== false),
  };
}

/** Whether the runner can leave out other tests of the files. */
export function canSelect(project: Project, subject: FoundSubject): boolean {
  const commandIn = (scope: Condition['scope']): string => commandOf(project, subject, { ...PLAIN, scope });
  return subject.tests.length < subject.total && commandIn('tests') !== commandIn('files');
}

export function commandOf(project: Project, subject: Subject, condition: Condition, seed?: number): string {
  return project.commandFor(...choiceOf(subject, condition, seed)) ?? '';
}

function unusable(reason: string, output?: string): Try {
  return { status: 'unusable', reason, output };
}
