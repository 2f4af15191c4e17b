import type { Obstacle } from '../../core/task/notes.ts';
import type { TestResult, TestRun } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { count, headAndTail, paragraphs } from '../../lib/format.ts';
import { type CheckoutFactory, InstallError } from '../../workspace/checkout-factory.ts';

const MAX_FAILURES_SHOWN = 5;
const MAX_FAILURE_BYTES = 900;
/** Captures the first three frames of a longer stack trace of JavaScript or Java. */
const LONG_TRACE = /^((?:[ \t]+at .*\n){3})(?:[ \t]+at .*(?:\n|$))+/gm;
/** Fewer tests than this may all crash on one bug, with nothing wrong in their environment. */
const MIN_CRASHES = 10;

export function testFilesOf(project: Project, { entries }: TreeFiles): TreeFile[] {
  return entries.filter(
    ({ path, isLinked }) => !isLinked && (project.isRunnableTest(path) || project.inlineTests?.mayBeIn(path)),
  );
}

/**
 * Installs and tests a commit that has test files, as a task does. Returns null if the result is usable. A recipe was
 * accepted as the best there is, so it may leave most tests crashing. A version that the repository itself asks for and
 * that cannot be had is thrown as an `InstallError`: its remedy is a person's, and no model may choose another.
 */
export async function findObstacle(checkouts: CheckoutFactory, commit: string): Promise<Obstacle | null> {
  try {
    const run = await checkouts.baseline(commit);
    const { testCommand } = await checkouts.project(commit);
    const summary = testCommand === null ? 'No test command was found.' : whyUnusable(run);
    if (summary) return { summary, detail: testCommand === null ? '' : describeRun(run), isInstalled: true, passes: 0 };
    return checkouts.hasRecipe ? null : mostlyCrashing(run);
  } catch (error) {
    if (!(error instanceof InstallError) || (error.command === null && !checkouts.hasRecipe)) throw error;
    return { summary: error.failure.summary, detail: error.failure.detail, isInstalled: false, passes: 0 };
  }
}

/** A missing server or variable often spares a few tests. */
function mostlyCrashing(run: TestRun): Obstacle | null {
  const passes = total(run, 'passed');
  const crashes =
    run.tests.filter(({ failure }) => failure && failure.type !== 'assertion').length + run.loadFailures.length;
  if (crashes < MIN_CRASHES || crashes <= passes) return null;
  const summary = `Most tests of \`${run.command}\` fail before any assertion does.`;
  return { summary, detail: describeRun(run), isInstalled: true, passes };
}

export function total({ tests }: TestRun, wanted: TestResult['status']): number {
  return tests.filter(({ status }) => status === wanted).length;
}

/** An exit code of 0 is usable, and so are the results that a slow suite gave before its time ran out. */
function whyUnusable({ command, level, exitCode, tests, incomplete }: TestRun): string | null {
  const hasRun = tests.some(({ status, failure }) => status === 'passed' || failure?.type === 'assertion');
  if (exitCode === null) return hasRun ? null : `\`${command}\` ran out of time, with no test seen to pass.`;
  if (incomplete) return `The results are incomplete. ${incomplete.split('\n', 1)[0]}`;
  if (hasRun || (level === 'suite' && exitCode === 0)) return null;
  return `\`${command}\` exited with ${exitCode}, with no test seen to pass.`;
}

/** Where a failure of the environment arose shows in its first frames, and the rest would crowd out its causes. */
export function withShortTraces(output: string): string {
  return output.replace(LONG_TRACE, '$1');
}

/** The counts, and then one failure of each kind, or else what the command printed. */
export function describeRun(run: TestRun): string {
  const { tests, loadFailures, output } = run;
  const failures = [
    ...loadFailures.map(({ file, message }) => ({ name: `${file ?? 'A file'} does not load`, message })),
    ...tests.flatMap(({ name, failure }) => (failure ? [{ name, message: failure.message }] : [])),
  ];
  // A test's log often comes before the reason why it failed.
  const excerpt = (message: string): string => headAndTail(withShortTraces(message), MAX_FAILURE_BYTES);
  const kinds = [...Map.groupBy(failures, ({ message }) => excerpt(message)).values()];
  const shown = kinds
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_FAILURES_SHOWN)
    .flatMap((alike) => alike.slice(0, 1).map(({ name, message }) => `${name}:\n${excerpt(message)}`));
  return paragraphs(
    `${total(run, 'passed')} passed, ${total(run, 'failed')} failed, ${total(run, 'skipped')} skipped; ${count(loadFailures.length, 'file')} did not load.`,
    ...(shown.length > 0 ? shown : [withShortTraces(output)]),
  );
}
