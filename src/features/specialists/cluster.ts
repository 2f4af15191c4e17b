import { setImmediate } from 'node:timers/promises';
import { Tally } from '../../codemap/tally.ts';
import type { Vector } from '../../store/text-index.ts';
import { rarity, vectorOf } from '../learning/text-index.ts';
import { isMerged, type PastTask } from '../learning/trajectories.ts';
import { matchScorer } from './triggers.ts';
import type { Specialist } from './types.ts';

/** How far back patterns and backtests look. */
export const LATEST_TASKS = 300;
const MIN_TASKS = 5;
const MAX_TASKS = 12;
const HELD_OUT_SHARE = 0.4;
/** The cosine from which two tasks are alike. */
const MIN_LIKENESS = 0.25;

/** The backtest gets the latest tasks, so that a draft cannot give away a fix that came before it. */
export interface TaskCluster {
  readonly examples: readonly PastTask[];
  readonly heldOut: readonly PastTask[];
}

export function isMergedWork(task: PastTask): boolean {
  return !task.isFollowUp && task.status === 'succeeded' && isMerged(task.prOutcome);
}

/**
 * The largest group of merged tasks that are like one of them. What a grown specialist covers is left out, whatever
 * became of it: drafting anew until a trial is lucky would undo the trial's guarantee.
 */
export async function findCluster(
  tasks: readonly PastTask[],
  known: readonly Specialist[],
): Promise<TaskCluster | null> {
  const used = new Set(known.flatMap(({ draftedFrom, heldOut }) => [...draftedFrom, ...heldOut]));
  const isFree = (task: PastTask): boolean => {
    const fit = matchScorer(task);
    return !used.has(task.taskId) && known.every(({ page }) => !page || fit(page) === 0);
  };
  const free = (await weighted(tasks.filter(isMergedWork))).filter(({ task }) => isFree(task));
  const groups = await mapGently(free, (centre) =>
    free.filter(({ vector }) => dot(centre.vector, vector) >= MIN_LIKENESS),
  );
  const [largest = []] = groups.sort((a, b) => b.length - a.length);
  if (largest.length < MIN_TASKS) return null;

  const members = largest
    .map(({ task }) => task)
    .sort((a, b) => a.endedAt.localeCompare(b.endedAt))
    .slice(-MAX_TASKS);
  const held = Math.round(members.length * HELD_OUT_SHARE);
  return { examples: members.slice(0, -held), heldOut: members.slice(-held) };
}

/** Vectors of length 1, in which a term that most tasks have, as from an issue template, counts for little. */
async function weighted(tasks: readonly PastTask[]): Promise<{ task: PastTask; vector: Vector }[]> {
  const plain = await mapGently(tasks, (task) => ({ task, vector: vectorOf(task) }));
  const holders = new Tally<string>();
  for (const { vector } of plain) for (const term of vector.keys()) holders.add(term, 1);
  return plain.map(({ task, vector }) => {
    const terms = [...vector].map(([term, weight]) => [term, weight * rarity(holders.of(term), tasks.length)] as const);
    const length = Math.hypot(...terms.map(([, weight]) => weight));
    return { task, vector: new Map(terms.map(([term, weight]) => [term, weight / length])) };
  });
}

/** The whole takes up to a second, during which webhooks must be answered. */
async function mapGently<T, R>(items: readonly T[], work: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await setImmediate(item).then(work));
  return results;
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}
