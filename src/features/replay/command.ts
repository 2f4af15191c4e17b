// What `redgreen replay` does once its options are checked.

import type { Settings } from '../../core/task/settings.ts';
import type { Brief } from '../../core/task/task.ts';
import type { LocalRepository } from '../../hosts/terminal/local-repository.ts';
import { ProgressBar, toPlainText } from '../../hosts/terminal/screen.ts';
import { redact } from '../../lib/redact.ts';
import { UsageError } from '../../lib/usage-error.ts';
import type { LearningDeps } from '../learning/context.ts';
import { casesOf, findFixes } from './commits.ts';
import {
  type Comparison,
  type ComparisonResult,
  type ReplayListener,
  runComparison,
  runsOf,
  summarizeVariants,
} from './comparison.ts';
import { Journal } from './journal.ts';
import {
  describeCommit,
  describeResult,
  describeRun,
  replayPreview,
  replaySummary,
  runningStages,
} from './messages.ts';
import { Replayer } from './replayer.ts';
import type { Cap, PastCommit, ReplayEnd } from './types.ts';

export const EXIT_CODES: Record<ReplayEnd, number> = { finished: 0, errored: 1, capped: 3, interrupted: 130 };

export type IssueText = Pick<Brief, 'title' | 'body'>;

export interface ReplayChoices {
  /** `dry-run` only lists the cases. `check` also runs their hidden tests. */
  readonly mode: 'run' | 'dry-run' | 'check';
  readonly count: number;
  /** Empty for the models as they are configured. */
  readonly models: readonly string[];
  readonly learnings: readonly boolean[];
  readonly cap: Cap;
  readonly isFresh: boolean;
  readonly isJson: boolean;
}

interface ReplayRequest extends ReplayChoices {
  readonly repository: LocalRepository;
  readonly settings: Settings;
  /** Empty for the latest `count` fixes. */
  readonly commits: readonly string[];
  readonly configuredModel: string;
  readonly journalFile: string;
  readIssues(commits: readonly string[]): Promise<Map<string, IssueText>>;
}

/** Runs the pipeline on a local repository's past fixes, and prints a comparison. Returns the exit code. */
export async function replayFixes(request: ReplayRequest, deps: LearningDeps, signal: AbortSignal): Promise<number> {
  const { repository, models, learnings, cap, mode, isFresh, isJson } = request;
  using _mirror = deps.mirrors.hold(repository.id);
  const configured = models.length > 0 ? null : request.configuredModel;
  const names = configured === null ? models : [configured];
  const variants = names.flatMap((model) => learnings.map((isOn) => ({ model, learnings: isOn })));
  const commits = await findCases(request, deps, signal);
  const comparison: Comparison = { repositoryId: repository.id, commits, variants, configured, cap };
  const journal = await Journal.open(request.journalFile, console.warn);
  await using replayer = new Replayer(deps, { repositoryId: repository.id, mirror: deps.mirrors.of(repository.id) });
  const runs = runsOf(comparison, journal).map((run) => (isFresh ? { ...run, result: null } : run));

  if (mode !== 'run') {
    const problems = await checkCases(mode === 'check' ? commits : [], replayer, signal);
    console.log(isJson ? JSON.stringify(previewToJson(commits, problems)) : replayPreview(commits, runs, problems));
    return EXIT_CODES[signal.aborted ? 'interrupted' : 'finished'];
  }
  if (isFresh) for (const run of runs) await journal.reset(run);
  const bar = new ProgressBar(process.stderr, runs.length);
  const listener = listenerFor(bar);
  const result = await runComparison(comparison, { replayer, journal, listener, signal }).finally(() => bar.clear());
  console.log(formatResult(comparison, result, isJson));
  return EXIT_CODES[result.end];
}

async function findCases(request: ReplayRequest, deps: LearningDeps, signal: AbortSignal): Promise<PastCommit[]> {
  const { repository, commits: named, count, settings } = request;
  const mirror = deps.mirrors.of(repository.id);
  signal.throwIfAborted();
  if (!(await repository.copyTo(mirror))) throw new UsageError("The repository's HEAD moved. Run the command again.");
  for (const commit of named) {
    signal.throwIfAborted();
    if (!(await mirror.history.has(commit))) await mirror.fetchCommit({ url: repository.gitDir }, commit);
  }
  const commits = named.length > 0 ? named : await findFixes(mirror, repository.head, settings, count, signal);
  if (commits.length === 0) {
    throw new UsageError('No recent commit changes source and tests together. Name commits, or deepen the clone.');
  }
  const [issues, tasks] = [await request.readIssues(commits), await deps.store.tasks.inThread(repository.id)];
  const cases = await casesOf(mirror, commits, { settings, issues, tasks }, signal);
  return cases.map((each) => ({ ...each, subject: redact(each.subject, deps.secrets) }));
}

/** Maps each commit that was checked to the reason why it is not a valid case, or to null if it is one. */
async function checkCases(
  commits: readonly PastCommit[],
  replayer: Replayer,
  signal: AbortSignal,
): Promise<Map<string, string | null>> {
  const bar = new ProgressBar(process.stderr, commits.length);
  const problems = new Map<string, string | null>();
  try {
    for (const [done, commit] of commits.entries()) {
      bar.begin(done, describeCommit(commit));
      const problem = await replayer.check(commit, signal);
      problems.set(commit.fix, problem && toPlainText(problem));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    bar.clear();
  }
  return problems;
}

function listenerFor(bar: ProgressBar): ReplayListener {
  return {
    onStart: (run, done) => bar.begin(done, describeRun(run)),
    onProgress: (progress) => bar.note(runningStages(progress)),
    onResult: (run, result) => bar.print(`${describeRun(run)}: ${toPlainText(describeResult(result))}`),
  };
}

function commitToJson({ fix, base, subject, text }: PastCommit): Record<string, unknown> {
  return { commit: fix, base, subject, text };
}

function formatResult({ variants }: Comparison, { end, runs, spent }: ComparisonResult, isJson: boolean): string {
  const table = summarizeVariants(variants, runs);
  if (!isJson) return replaySummary(table, spent, end);
  return JSON.stringify({
    status: end,
    table: table.map(({ falselyProven, ...row }) => ({ ...row, proven_but_failing: falselyProven })),
    runs: runs.map(({ commit, model, learnings, result }) => ({
      ...commitToJson(commit),
      model,
      learnings,
      ...(result ? { ...result, reason: result.reason && toPlainText(result.reason) } : { status: 'due' }),
    })),
    spend: spent,
  });
}

function previewToJson(commits: readonly PastCommit[], problems: ReadonlyMap<string, string | null>): object {
  const cases = commits.map((commit) => ({
    ...commitToJson(commit),
    valid: problems.has(commit.fix) ? problems.get(commit.fix) === null : null,
    reason: problems.get(commit.fix) ?? null,
  }));
  return { cases };
}
