import { count, paragraphs, shortSha } from '../../../lib/format.ts';
import { duration } from '../../../messages/cost.ts';
import type { Spent } from '../journal.ts';
import { describeSpent, ENDINGS, table } from '../messages.ts';
import type { ReplayEnd } from '../types.ts';
import type { Instance } from './instances.ts';
import type { Prediction } from './predictions.ts';
import type { Score } from './score.ts';

/** Where an instance stands. `due` means that it has no prediction yet. */
export interface Standing extends Pick<Instance, 'instance_id' | 'repo' | 'base_commit'>, Pick<Prediction, 'proof'> {
  readonly status: Prediction['status'] | 'due';
}

function outcomeOf({ status, proof }: Pick<Standing, 'status' | 'proof'>): string {
  return status === 'finished' ? (proof ?? 'no patch') : status;
}

export function describePrediction(prediction: Prediction): string {
  const { instance_id, spend, reason } = prediction;
  return `${instance_id}: ${outcomeOf(prediction)} (${duration(spend.minutes)}, ${describeSpent(spend)}). ${reason ?? ''}`;
}

export function runPreview(standings: readonly Standing[]): string {
  const rows = standings.map((each) => [each.instance_id, each.repo, shortSha(each.base_commit), outcomeOf(each)]);
  const done = standings.filter(({ status }) => status === 'finished').length;
  return paragraphs(
    table(rows),
    `${count(rows.length - done, 'task')} to do, ${done} done before. No model was asked.`,
  );
}

export function runSummary(standings: readonly Standing[], file: string, spent: Spent, end: ReplayEnd): string {
  const tally = [...Map.groupBy(standings, outcomeOf)].map(([outcome, { length }]) => `${length} ${outcome}`);
  return paragraphs(
    `${count(standings.length, 'task')}: ${tally.join(', ')}. Total spent: ${describeSpent(spent)}.`,
    ENDINGS[end] ?? `Score ${file} with SWE-bench's harness. Then give its report to --report, in place of --tasks.`,
  );
}

export function describeScore({ table: rows, harness_errors, not_counted, spend }: Score): string {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const cells = rows.map(({ proof, resolved, unresolved, interval }) => [
    proof,
    String(resolved),
    String(unresolved),
    ...(interval ? [percent(resolved / (resolved + unresolved)), interval.map(percent).join(' to ')] : []),
  ]);
  return paragraphs(
    table([['Proof', 'Resolved', 'Unresolved', 'Share', '95% interval'], ...cells]),
    harness_errors > 0 && `Counted as unresolved: ${count(harness_errors, 'task')} that the harness could not test.`,
    not_counted > 0 && `Not counted: ${count(not_counted, 'task')} that did not finish, or that the report lacks.`,
    `Total spent: ${describeSpent(spend)}.`,
  );
}
