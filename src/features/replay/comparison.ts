import type { Progress } from '../../core/task/task.ts';
import { type Journal, type Spent, total } from './journal.ts';
import type { Replayer } from './replayer.ts';
import type { Cap, PastCommit, ReplayEnd, ReplayResult, ReplayRun, Variant, VariantSummary } from './types.ts';

/** This many errored runs in a row count as an outage. */
export const MAX_ERRORS_IN_A_ROW = 3;

/** One `redgreen replay`: every commit is replayed with every variant. */
export interface Comparison {
  readonly repositoryId: string;
  readonly commits: readonly PastCommit[];
  readonly variants: readonly Variant[];
  /** The variant model name that means "the models as configured". Null if every variant names one model. */
  readonly configured: string | null;
  /** The cap for all the runs together, including what earlier invocations spent on them. */
  readonly cap: Cap;
}

export interface ReplayListener {
  /** `done` counts the runs before this one. */
  onStart(run: ReplayRun, done: number): void;
  onProgress(progress: Progress): void;
  onResult(run: ReplayRun, result: ReplayResult): void;
}

export interface ComparisonResult {
  readonly end: ReplayEnd;
  readonly runs: readonly ReplayRun[];
  readonly spent: Spent;
}

/** Orders the runs by case, so that all variants have run nearly the same cases whenever the comparison stops. */
export function runsOf({ commits, variants }: Comparison, journal: Journal): ReplayRun[] {
  const runs = commits.flatMap((commit) => variants.map((variant) => ({ commit, ...variant })));
  return runs.map((run) => ({ ...run, result: journal.resultOf(run) }));
}

export interface ComparisonDeps {
  readonly replayer: Pick<Replayer, 'replay'>;
  readonly journal: Journal;
  readonly listener: ReplayListener;
  readonly signal: AbortSignal;
}

/** Performs the runs that have no verdict in the journal yet. */
export async function runComparison(comparison: Comparison, deps: ComparisonDeps): Promise<ComparisonResult> {
  const { journal, listener, signal } = deps;
  const runs = runsOf(comparison, journal);
  const resultWith = (end: ReplayEnd): ComparisonResult => ({ end, runs, spent: journal.spentOn(runs) });
  const statuses: ReplayResult['status'][] = [];
  for (const [index, run] of [...runs.entries()].filter(([, { result }]) => !result)) {
    if (signal.aborted) return resultWith('interrupted');
    const cap = remainingCap(comparison.cap, journal.countedOn(runs));
    if (!cap) return resultWith('capped');

    listener.onStart(run, index);
    const result = await runOne({ ...comparison, cap }, run, deps);
    runs[index] = { ...run, result };
    statuses.push(result.status);
    listener.onResult(run, result);
    if (result.status === 'capped' || result.status === 'interrupted') return resultWith(result.status);
    if (isOutage(statuses)) break;
  }
  return resultWith(statuses.includes('errored') ? 'errored' : 'finished');
}

async function runOne(comparison: Comparison, run: ReplayRun, deps: ComparisonDeps): Promise<ReplayResult> {
  const { repositoryId, configured, cap } = comparison;
  const { replayer, journal, listener, signal } = deps;
  const past = run.learnings ? { repositoryId, before: run.commit.before } : null;
  const model = run.model === configured ? null : run.model;
  const result = await replayer.replay(
    run.commit,
    { recallScope: { type: 'replay', past, specialist: null }, model, cap },
    {
      signal,
      onProgress: (progress) => listener.onProgress(progress),
      onCall: ({ usd, inputTokens, outputTokens }) => journal.charge(run, { usd, tokens: inputTokens + outputTokens }),
    },
  );
  // Store only judged runs. Others are retried, since the operator may raise the cap, or fix the model or the install.
  if (result.status === 'judged') await journal.conclude(run, result);
  return result;
}

function isOutage(statuses: readonly ReplayResult['status'][]): boolean {
  const latest = statuses.filter((status) => status !== 'invalid').slice(-MAX_ERRORS_IN_A_ROW);
  return latest.length === MAX_ERRORS_IN_A_ROW && latest.every((status) => status === 'errored');
}

/** Returns null when nothing is left. */
export function remainingCap(cap: Cap, spent: Spent): Cap | null {
  const usd = cap.usd === null ? null : cap.usd - (spent.usd ?? 0);
  const tokens = cap.tokens === null ? null : cap.tokens - spent.tokens;
  return [usd, tokens].some((left) => left !== null && left <= 0) ? null : { usd, tokens };
}

export function summarizeVariants(variants: readonly Variant[], runs: readonly ReplayRun[]): VariantSummary[] {
  const invalid = new Set(runs.filter(({ result }) => result?.status === 'invalid').map(({ commit }) => commit.fix));
  return variants.map(({ model, learnings }) => {
    const ownRuns = runs.filter((run) => run.model === model && run.learnings === learnings);
    const judged = ownRuns.flatMap(({ result }) => (result?.status === 'judged' ? [result] : []));
    return {
      model,
      learnings,
      cases: judged.length,
      solved: judged.filter(({ solved }) => solved).length,
      falselyProven: judged.filter(({ solved, proven }) => proven && !solved).length,
      unfinished: ownRuns.filter(({ result, commit }) => result?.status !== 'judged' && !invalid.has(commit.fix))
        .length,
      ...total(judged),
      minutes: judged.reduce((sum, { minutes }) => sum + minutes, 0),
    };
  });
}
