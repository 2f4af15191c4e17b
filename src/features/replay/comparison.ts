import type { Progress } from '../../core/task/task.ts';
import { type Journal, type Spent, total } from './journal.ts';
import type { Replayer } from './replayer.ts';
import type { Cap, PastCommit, ReplayEnd, ReplayResult, ReplayRun, Variant, VariantSummary } from './types.ts';

/** So many runs in a row that end in an error are taken for an outage. */
const MAX_ERRORS_IN_A_ROW = 3;

export interface Comparison {
  readonly repositoryId: string;
  readonly commits: readonly PastCommit[];
  readonly contenders: readonly Variant[];
  /** The contender's name that stands for the models as they are configured. Null when each is one named model. */
  readonly configured: string | null;
  /** For all the runs together, with what earlier sittings spent on them. */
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

/** Case by case, so that wherever it stops, the contenders have met nearly the same cases. */
export function runsOf({ commits, contenders }: Comparison, journal: Journal): ReplayRun[] {
  const runs = commits.flatMap((commit) => contenders.map((contender) => ({ commit, ...contender })));
  return runs.map((run) => ({ ...run, result: journal.resultOf(run) }));
}

export interface ComparisonDeps {
  readonly replayer: Pick<Replayer, 'replay'>;
  readonly journal: Journal;
  readonly watcher: ReplayListener;
  readonly signal: AbortSignal;
}

/** Does the runs that the journal has no verdict on. */
export async function runComparison(campaign: Comparison, parts: ComparisonDeps): Promise<ComparisonResult> {
  const { journal, watcher, signal } = parts;
  const runs = runsOf(campaign, journal);
  const ending = (end: ReplayEnd): ComparisonResult => ({ end, runs, spent: journal.spentOn(runs) });
  const statuses: ReplayResult['status'][] = [];
  for (const [index, run] of [...runs.entries()].filter(([, { result }]) => !result)) {
    if (signal.aborted) return ending('interrupted');
    const cap = leftOf(campaign.cap, journal.countedOn(runs));
    if (!cap) return ending('capped');

    watcher.onStart(run, index);
    const result = await play({ ...campaign, cap }, run, parts);
    runs[index] = { ...run, result };
    statuses.push(result.status);
    watcher.onResult(run, result);
    if (result.status === 'capped' || result.status === 'interrupted') return ending(result.status);
    if (isOutage(statuses)) break;
  }
  return ending(statuses.includes('errored') ? 'errored' : 'finished');
}

async function play(campaign: Comparison, run: ReplayRun, parts: ComparisonDeps): Promise<ReplayResult> {
  const { repositoryId, configured, cap } = campaign;
  const { replayer, journal, watcher, signal } = parts;
  const past = run.learnings ? { repositoryId, before: run.commit.before } : null;
  const model = run.model === configured ? null : run.model;
  const result = await replayer.replay(
    run.commit,
    { recallScope: { type: 'replay', past, specialist: null }, model, cap },
    {
      signal,
      onProgress: (progress) => watcher.onProgress(progress),
      onCall: ({ usd, inputTokens, outputTokens }) => journal.charge(run, { usd, tokens: inputTokens + outputTokens }),
    },
  );
  // All else is tried again next time: the operator may have raised the cap, or mended the model or the install.
  if (result.status === 'judged') await journal.conclude(run, result);
  return result;
}

function isOutage(statuses: readonly ReplayResult['status'][]): boolean {
  const latest = statuses.filter((status) => status !== 'invalid').slice(-MAX_ERRORS_IN_A_ROW);
  return latest.length === MAX_ERRORS_IN_A_ROW && latest.every((status) => status === 'errored');
}

/** Null when nothing is left. */
function leftOf(cap: Cap, spent: Spent): Cap | null {
  const usd = cap.usd === null ? null : cap.usd - (spent.usd ?? 0);
  const tokens = cap.tokens === null ? null : cap.tokens - spent.tokens;
  return [usd, tokens].some((left) => left !== null && left <= 0) ? null : { usd, tokens };
}

export function summarizeVariants(contenders: readonly Variant[], runs: readonly ReplayRun[]): VariantSummary[] {
  const invalid = new Set(runs.filter(({ result }) => result?.status === 'invalid').map(({ commit }) => commit.fix));
  return contenders.map(({ model, learnings }) => {
    const own = runs.filter((run) => run.model === model && run.learnings === learnings);
    const judged = own.flatMap(({ result }) => (result?.status === 'judged' ? [result] : []));
    return {
      model,
      learnings,
      cases: judged.length,
      solved: judged.filter(({ solved }) => solved).length,
      falselyProven: judged.filter(({ solved, proven }) => proven && !solved).length,
      unfinished: own.filter(({ result, commit }) => result?.status !== 'judged' && !invalid.has(commit.fix)).length,
      ...total(judged),
      minutes: judged.reduce((sum, { minutes }) => sum + minutes, 0),
    };
  });
}
export type {
  Comparison as Campaign,
  ComparisonDeps as CampaignParts,
  ComparisonResult as CampaignResult,
  ReplayListener as Watcher,
}; // TEMPORARY
export { runComparison as runCampaign, summarizeVariants as standings }; // TEMPORARY
