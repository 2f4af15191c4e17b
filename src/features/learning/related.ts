import { best } from '../../codemap/tally.ts';
import type { Warn } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import { isMerged, type PastTask } from './trajectory-types.ts';
import { foldersOf, isLabel, labelsOf, rarity, type Subject, vectorOf } from './vectors.ts';

const QUERY_TERMS = 48;
const CANDIDATES = 20;
/** Below this, what two tasks share is what any two would. */
export const MIN_RELATEDNESS = 0.02;
/** A task is shown only if it is at least this related, against the best. */
const SHOWN_FROM = 0.5;
const UNMERGED_FACTOR = 0.8;

/** One repository's learnings, as they are now or were before a moment. */
export interface Past {
  readonly repositoryId: string;
  readonly before: Date | null;
}

export interface Related {
  readonly task: PastTask;
  /** From 0 to 1. */
  readonly relatedness: number;
}

/** The finished tasks that are most like a subject, best first. */
export async function findRelated(store: Store, past: Past, subject: Subject, warn: Warn): Promise<Related[]> {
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
    return { task, relatedness: isMerged(task.fate) ? score : score * UNMERGED_FACTOR };
  });
  return related.sort((a, b) => b.relatedness - a.relatedness);
}

/** Null for a task that had not ended by then, and for an outsider's words that no writer has merged. */
function asKnown(task: PastTask | undefined, before: Date | null): PastTask | null {
  const hadHappened = (at: string): boolean => before === null || new Date(at) < before;
  if (!task || !hadHappened(task.endedAt)) return null;
  const fate = task.fate && hadHappened(task.fate.at) ? task.fate : null;
  return task.fromOutsider && !isMerged(fate) ? null : { ...task, fate };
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
