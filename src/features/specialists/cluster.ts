import { setImmediate } from 'node:timers/promises';
import { Tally } from '../../codemap/tally.ts';
import { rarity, type Vector, vectorOf } from '../learning/text-index.ts';
import { isMerged, type PastTask } from '../learning/trajectories.ts';
import { matchScorer } from './triggers.ts';
import type { Specialist } from './types.ts';

/** Clusters and backtests consider this many of the repository's latest tasks. */
export const LATEST_TASKS = 300;
/** A specialist is drafted once this many merged tasks are similar in text, labels and paths. */
const MIN_TASKS = 5;
const MAX_TASKS = 12;
/** The backtest gets the cluster's latest tasks, so that the draft cannot contain their fixes. */
const HELD_OUT_SHARE = 0.4;
/** Two tasks are similar from this cosine similarity on. */
const MIN_SIMILARITY = 0.25;

export interface TaskCluster {
  readonly examples: readonly PastTask[];
  readonly heldOut: readonly PastTask[];
}

export function isMergedWork(task: PastTask): boolean {
  return !task.isFollowUp && task.status === 'succeeded' && isMerged(task.prOutcome);
}

/**
 * Finds the largest group of merged tasks that are similar to one of them. Tasks that a grown specialist covers are
 * left out, whatever its status: redrafting until a trial gets lucky would break the bound on false promotions.
 */
export async function findCluster(
  tasks: readonly PastTask[],
  known: readonly Specialist[],
): Promise<TaskCluster | null> {
  const used = new Set(known.flatMap(({ draftedFrom, heldOut }) => [...draftedFrom, ...heldOut]));
  const isUncovered = (task: PastTask): boolean => {
    const score = matchScorer(task);
    return !used.has(task.taskId) && known.every(({ page }) => !page || score(page) === 0);
  };
  const uncovered = (await weightedVectors(tasks.filter(isMergedWork))).filter(({ task }) => isUncovered(task));
  const groups = await mapYielding(uncovered, (centre) =>
    uncovered.filter(({ vector }) => dot(centre.vector, vector) >= MIN_SIMILARITY),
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

/** Returns unit TF-IDF vectors, so that a term which most tasks have, as from an issue template, counts for little. */
async function weightedVectors(tasks: readonly PastTask[]): Promise<{ task: PastTask; vector: Vector }[]> {
  const plain = await mapYielding(tasks, (task) => ({ task, vector: vectorOf(task) }));
  const frequencies = new Tally<string>();
  for (const { vector } of plain) for (const term of vector.keys()) frequencies.add(term, 1);
  return plain.map(({ task, vector }) => {
    const terms = [...vector].map(
      ([term, weight]) => [term, weight * rarity(frequencies.of(term), tasks.length)] as const,
    );
    const length = Math.hypot(...terms.map(([, weight]) => weight));
    return { task, vector: new Map(terms.map(([term, weight]) => [term, weight / length])) };
  });
}

/** Yields to the event loop between items. Clustering takes up to a second, and webhooks must be answered meanwhile. */
async function mapYielding<T, R>(items: readonly T[], work: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await setImmediate(item).then(work));
  return results;
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}
