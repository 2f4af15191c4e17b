import type { Obstacle } from '../../core/task/notes.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { count, paragraphs } from '../../lib/format.ts';
import { shorten } from '../../lib/text.ts';
import { type CheckoutFactory, InstallError } from '../../workspace/checkout-factory.ts';

const MAX_FAILURES_SHOWN = 5;
const MAX_FAILURE_CHARS = 600;

export function testFilesOf(project: Project, { entries }: TreeFiles): TreeFile[] {
  return entries.filter(
    ({ path, isLinked }) => !isLinked && (project.isRunnableTest(path) || project.inlineTests?.mayBeIn(path)),
  );
}

/** Installs and tests a commit that has test files, as a task does. Returns null if the result is usable. */
export async function findObstacle(checkouts: CheckoutFactory, commit: string): Promise<Obstacle | null> {
  try {
    const run = await checkouts.baseline(commit);
    const { testCommand } = await checkouts.project(commit);
    const summary = testCommand === null ? 'No test command was found.' : whyUnusable(run);
    return summary ? { summary, detail: testCommand === null ? '' : describeRun(run), isInstalled: true } : null;
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    return { summary: error.failure.summary, detail: error.failure.detail, isInstalled: false };
  }
}

/** An exit code of 0 is usable, and so are the results that a slow suite gave before its time ran out. */
function whyUnusable({ command, level, exitCode, tests, incomplete }: TestRun): string | null {
  const hasRun = tests.some(({ status, failure }) => status === 'passed' || failure?.type === 'assertion');
  if (exitCode === null) return hasRun ? null : `\`${command}\` ran out of time, with no test seen to pass.`;
  if (incomplete) return `The results are incomplete. ${incomplete.split('\n', 1)[0]}`;
  if (hasRun || (level === 'suite' && exitCode === 0)) return null;
  return `\`${command}\` exited with ${exitCode}, with no test seen to pass.`;
}

/** The counts, and then one failure of each kind, or else what the command printed. */
export function describeRun({ tests, loadFailures, output }: TestRun): string {
  const total = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const failures = [
    ...loadFailures.map(({ file, message }) => ({ name: `${file ?? 'A file'} does not load`, message })),
    ...tests.flatMap(({ name, failure }) => (failure ? [{ name, message: failure.message }] : [])),
  ];
  const kinds = [...Map.groupBy(failures, ({ message }) => message.slice(0, MAX_FAILURE_CHARS)).values()];
  const shown = kinds
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_FAILURES_SHOWN)
    .flatMap((alike) =>
      alike.slice(0, 1).map(({ name, message }) => `${name}:\n${shorten(message, MAX_FAILURE_CHARS)}`),
    );
  return paragraphs(
    `${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped; ${count(loadFailures.length, 'file')} did not load.`,
    ...(shown.length > 0 ? shown : [output]),
  );
}
