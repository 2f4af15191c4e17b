// Finds the past tasks and commits that resemble a new task, and the files that it is likely to change.

import { kindOf } from '../../codemap/file-kinds.ts';
import { best, Tally } from '../../codemap/tally.ts';
import type { PastChange } from '../../codemap/types.ts';
import type { PastScope } from './context.ts';
import { countTerms, foldersOf, labelsOf, rarity, type Subject, searchIndex, vectorOf } from './text-index.ts';
import { isMerged, type PastTask, tasksByPosition } from './trajectories.ts';

const QUERY_TERMS = 48;
const MAX_TASKS = 20;
const MAX_COMMITS = 10;
/** Unrelated tasks reach this score by chance. */
const MIN_RELATEDNESS = 0.02;
/** A task is shown only if it scores at least this share of the best score. */
const MIN_SHARE_OF_BEST = 0.5;
const UNMERGED_FACTOR = 0.8;
/** A commit that changes more files is a bulk edit, which says nothing about any one file. */
const MAX_CHANGED_FILES = 15;
const LIKELY_FILES = 5;
/** The weight of a path that the issue names. The files of the most related work have a weight of 1. */
const NAMED_WEIGHT = 1.2;
/** Tests and changelogs count for less, since nearly every change touches them. */
const NOT_SOURCE_FACTOR = 0.3;

/** `relatedness` ranges from 0 to 1. */
type Scored<T> = T & { readonly relatedness: number };
type RelatedTask = Scored<{ readonly task: PastTask }>;

/** Returns the ended tasks that are most similar to the subject, best first. */
export async function findRelated(past: PastScope, subject: Subject): Promise<RelatedTask[]> {
  const vector = vectorOf(subject);
  const { tasks, byTerm } = await countTerms(past, [...vector.keys()]);
  // Rarity is squared because the stored vectors cannot include it: it changes as tasks are added.
  const weightOf = (term: string): number => (vector.get(term) ?? 0) * rarity(byTerm.get(term) ?? 0, tasks) ** 2;
  const query = new Map(best(byTerm.keys(), weightOf, QUERY_TERMS).map((term) => [term, weightOf(term)]));
  const scores = await searchIndex(past, query, MAX_TASKS);
  const found = await tasksByPosition(past, [...scores.keys()]);
  const related = [...scores].flatMap(([position, score]) => {
    const task = visibleAt(past.before, found.get(position));
    if (!task || score < MIN_RELATEDNESS) return [];
    return { task, relatedness: isMerged(task.prOutcome) ? score : score * UNMERGED_FACTOR };
  });
  return related.sort((a, b) => b.relatedness - a.relatedness);
}

/** Hides what happened after `before`. A task on an outsider's issue is untrusted until a maintainer merges it. */
function visibleAt(before: Date | null, task: PastTask | undefined): PastTask | null {
  const hadHappened = (at: string): boolean => before === null || new Date(at) < before;
  if (!task || !hadHappened(task.endedAt)) return null;
  const prOutcome = task.prOutcome && hadHappened(task.prOutcome.at) ? task.prOutcome : null;
  return task.fromOutsider && !isMerged(prOutcome) ? null : { ...task, prOutcome };
}

/** Returns the closely related tasks, ordered by shared labels, then shared folders, then text. */
export function closest(related: readonly RelatedTask[], subject: Subject): PastTask[] {
  const [labels, folders] = [labelsOf(subject.labels), foldersOf(subject.paths)];
  const sharedLabels = (task: PastTask): number => labelsOf(task.labels).intersection(labels).size;
  const sharedFolders = (task: PastTask): number => foldersOf(task.paths).intersection(folders).size;
  return related
    .filter(({ relatedness }) => relatedness >= (related[0]?.relatedness ?? 0) * MIN_SHARE_OF_BEST)
    .map(({ task }) => task)
    .sort((a, b) => sharedLabels(b) - sharedLabels(a) || sharedFolders(b) - sharedFolders(a));
}

/** Returns the most similar commits, best first. They come from git, so even a repository's first task has some. */
export function findRelatedCommits(history: readonly PastChange[], subject: Subject): Scored<PastChange>[] {
  const commits = history
    .filter(({ paths }) => paths.length > 0 && paths.length <= MAX_CHANGED_FILES)
    .map((commit) => ({ commit, vector: vectorOf({ ...commit, title: commit.subject, body: '', labels: [] }) }));
  const query = [...vectorOf({ ...subject, labels: [] })].map(([term, weight]) => {
    const withTerm = commits.filter(({ vector }) => vector.has(term)).length;
    return { term, weight: weight * rarity(withTerm, commits.length) ** 2 };
  });
  const scored = commits.map(({ commit, vector }) => ({
    ...commit,
    relatedness: query.reduce((sum, { term, weight }) => sum + weight * (vector.get(term) ?? 0), 0),
  }));
  return best(scored, ({ relatedness }) => (relatedness >= MIN_RELATEDNESS ? relatedness : 0), MAX_COMMITS);
}

/** `named` holds the paths that the issue names, most certain first. Only files that still exist are returned. */
export function likelyFiles(
  related: readonly Scored<{ readonly paths: readonly string[] }>[],
  named: readonly string[],
  existing: ReadonlySet<string>,
): string[] {
  const top = Math.max(...related.map(({ relatedness }) => relatedness));
  const tally = new Tally<string>();
  for (const { paths, relatedness } of related) {
    const sources = Math.max(paths.filter((path) => kindOf(path) === 'source').length, 1);
    for (const path of paths) tally.add(path, (relatedness / top) ** 2 / Math.sqrt(sources));
  }
  for (const [rank, path] of named.entries()) tally.add(path, NAMED_WEIGHT / Math.sqrt(1 + rank));
  const weightOf = (path: string): number => tally.of(path) * (kindOf(path) === 'source' ? 1 : NOT_SOURCE_FACTOR);
  const candidates = tally.keys().filter((path) => existing.has(path));
  return best(candidates, weightOf, LIKELY_FILES);
}
