import { kindOf } from '../../codemap/file-kinds.ts';
import type { PastChange } from '../../codemap/location.ts';
import { best, Tally } from '../../codemap/tally.ts';
import type { Warn } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import { foldersOf, isLabel, labelsOf, rarity, type Subject, vectorOf } from './text-index.ts';
import { isMerged, type PastTask } from './trajectories.ts';

const QUERY_TERMS = 48;
const CANDIDATES = 20;
/** Below this, what two tasks share is what any two would. */
export const MIN_RELATEDNESS = 0.02;
/** A task is shown only if it is at least this related, against the best. */
const SHOWN_FROM = 0.5;
const UNMERGED_FACTOR = 0.8;

/** One repository's learnings, as they are now or were before a moment. */
export interface PastScope {
  readonly repositoryId: string;
  readonly before: Date | null;
}

export interface Related {
  readonly task: PastTask;
  /** From 0 to 1. */
  readonly relatedness: number;
}

/** The finished tasks that are most like a subject, best first. */
export async function findRelated(store: Store, past: PastScope, subject: Subject, warn: Warn): Promise<Related[]> {
  const { repositoryId, before } = past;
  const vector = vectorOf(subject);
  const { tasks, byTerm } = await store.textIndex.counts(repositoryId, [...vector.keys()]);
  // Squared, since the stored vectors cannot know how rare their terms will be.
  const weightOf = (term: string): number => (vector.get(term) ?? 0) * rarity(byTerm.get(term) ?? 0, tasks) ** 2;
  const query = new Map(best(byTerm.keys(), weightOf, QUERY_TERMS).map((term) => [term, weightOf(term)]));
  // Half of all issues are labelled `bug`: a label orders related tasks, and makes none related.
  const labels = [...query.keys()].filter(isLabel);
  const scores = await store.textIndex.search(repositoryId, query, before, CANDIDATES, labels);
  const found = await store.trajectories.at(repositoryId, [...scores.keys()], warn);
  const related = [...scores].flatMap(([position, score]) => {
    const task = asKnown(found.get(position), before);
    if (!task || score < MIN_RELATEDNESS) return [];
    return { task, relatedness: isMerged(task.prOutcome) ? score : score * UNMERGED_FACTOR };
  });
  return related.sort((a, b) => b.relatedness - a.relatedness);
}

/** Null for a task that had not ended by then, and for an outsider's words that no writer has merged. */
function asKnown(task: PastTask | undefined, before: Date | null): PastTask | null {
  const hadHappened = (at: string): boolean => before === null || new Date(at) < before;
  if (!task || !hadHappened(task.endedAt)) return null;
  const fate = task.prOutcome && hadHappened(task.prOutcome.at) ? task.prOutcome : null;
  return task.fromOutsider && !isMerged(fate) ? null : { ...task, prOutcome: fate };
}

/** The closely related ones: by shared labels, then shared folders, then text. */
export function closest(related: readonly Related[], subject: Subject): PastTask[] {
  const [labels, folders] = [labelsOf(subject.labels), foldersOf(subject.paths)];
  const sharedLabels = (task: PastTask): number => labelsOf(task.labels).intersection(labels).size;
  const sharedFolders = (task: PastTask): number => foldersOf(task.paths).intersection(folders).size;
  return related
    .filter(({ relatedness }) => relatedness >= (related[0]?.relatedness ?? 0) * SHOWN_FROM)
    .map(({ task }) => task)
    .sort((a, b) => sharedLabels(b) - sharedLabels(a) || sharedFolders(b) - sharedFolders(a));
}

const MAX_COMMITS = 10;
/** A commit that changes more is a sweep, and says nothing about any one file. */
const MAX_CHANGED_FILES = 15;

export interface RelatedCommit {
  readonly commit: PastChange;
  readonly relatedness: number;
}

/** The commits that are most like a subject, best first. They are read from git, so a first task has them too. */
export function findRelatedCommits(history: readonly PastChange[], subject: Subject): RelatedCommit[] {
  const commits = history
    .filter(({ paths }) => paths.length > 0 && paths.length <= MAX_CHANGED_FILES)
    .map((commit) => ({
      commit,
      vector: vectorOf({ title: commit.subject, body: '', labels: [], paths: commit.paths }),
    }));
  const query = [...vectorOf({ ...subject, labels: [] })].map(([term, weight]) => {
    const holders = commits.filter(({ vector }) => vector.has(term)).length;
    return { term, weight: weight * rarity(holders, commits.length) ** 2 };
  });
  const scored = commits.map(({ commit, vector }) => ({
    commit,
    relatedness: query.reduce((sum, { term, weight }) => sum + weight * (vector.get(term) ?? 0), 0),
  }));
  return best(scored, ({ relatedness }) => (relatedness >= MIN_RELATEDNESS ? relatedness : 0), MAX_COMMITS);
}

const LIKELY_FILES = 5;
/** What a path counts for when the issue names it, where the most related work's files count 1. */
const NAMED_WEIGHT = 1.2;
/** Nearly every change brings a test or a changelog entry. */
const NOT_SOURCE_FACTOR = 0.3;

export interface Work {
  readonly paths: readonly string[];
  readonly relatedness: number;
}

/** `named` is surest first. Only files that exist today are given. */
export function likelyFiles(
  related: readonly Work[],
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
  return best(
    tally.keys().filter((path) => existing.has(path)),
    weightOf,
    LIKELY_FILES,
  );
}
