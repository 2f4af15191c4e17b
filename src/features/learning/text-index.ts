// An inverted index of each repository's past tasks, and the term vectors that it stores.

import { posix } from 'node:path';
import { sql } from 'kysely';
import { type IssueText, readIssue } from '../../codemap/issue.ts';
import { best } from '../../codemap/tally.ts';
import { termsOf, wordsOf } from '../../codemap/terms.ts';
import type { Database } from '../../store/tables.ts';
import type { PastScope, RepositoryScope } from './context.ts';

const MAX_TERMS = 150;
const MAX_PATHS = 30;
const MAX_TERM_LENGTH = 200;
const LABEL_WEIGHT = 2;
const FOLDER_WEIGHT = 3;
const PATH_WORD_WEIGHT = 2;
/** A search reads only the latest tasks that have each term, which bounds its cost. */
const POSTINGS_PER_TERM = 200;
/** Every task is counted under this term, so its count is the number of tasks. */
const EVERY_TASK = '';

/** Maps each term to its weight. */
export type Vector = ReadonlyMap<string, number>;

/** The parts of a task that are compared to find similar tasks. */
export interface Subject extends IssueText {
  readonly labels: readonly string[];
  /** The paths that a task changed, or that an issue names. */
  readonly paths: readonly string[];
}

/**
 * Returns a unit vector of the subject's terms, labels and folders. Identifiers are split into words, short terms such
 * as `sql` count, and Chinese and Japanese text is split into pairs of characters.
 */
export function vectorOf({ title, body, labels, paths }: Subject): Vector {
  const { terms } = readIssue({ title: withoutAccents(title), body: withoutAccents(body) });
  const weights = new Map(
    best(terms.values(), ({ weight }) => weight, MAX_TERMS).map(({ text, weight }) => [text, weight]),
  );
  const add = (term: string, weight: number): void => {
    const safe = term.slice(0, MAX_TERM_LENGTH).toWellFormed().replaceAll('\0', '');
    weights.set(safe, (weights.get(safe) ?? 0) + weight);
  };
  const indexed = paths.slice(0, MAX_PATHS);
  const pathWords = indexed.flatMap((path) => wordsOf(withoutAccents(path).replace(/\.\w+$/, '')));
  for (const term of new Set(pathWords.flatMap(termsOf))) add(term, PATH_WORD_WEIGHT);
  for (const folder of foldersOf(indexed)) add(`folder:${folder}`, FOLDER_WEIGHT);
  for (const label of labelsOf(labels)) add(`label:${label}`, LABEL_WEIGHT);
  const length = Math.hypot(...weights.values());
  return new Map([...weights].map(([term, weight]) => [term, weight / length]));
}

export function foldersOf(paths: readonly string[]): Set<string> {
  return new Set(paths.map((path) => posix.dirname(path)).filter((folder) => folder !== '.'));
}

export function labelsOf(labels: readonly string[]): Set<string> {
  return new Set(labels.map((label) => label.trim().toLowerCase()));
}

/** "Résumé" and "resume" are one word. In other scripts, marks distinguish letters, so they are kept. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}{1,4}/gu, '')
    .normalize('NFC');
}

/** Inverse document frequency, scaled so that a term in no document scores 1. */
export function rarity(documentsWithTerm: number, documents: number): number {
  return Math.log(1 + (documents + 1) / (documentsWithTerm + 1)) / Math.log(2 + documents);
}

/** Call this in the transaction that inserts the trajectory. */
export async function addToIndex(db: Database, repositoryId: string, position: number, vector: Vector): Promise<void> {
  const terms = [...vector.keys()];
  await sql`insert into postings select ${repositoryId}, term, ${position}, weight
    from unnest(${terms}::text[], ${[...vector.values()]}::real[]) as given(term, weight)`.execute(db);
  // Rows are locked in sorted order, so that two workers cannot deadlock.
  await sql`insert into term_counts select ${repositoryId}, term, 1
    from unnest(${[EVERY_TASK, ...terms]}::text[]) as term order by term
    on conflict (repository_id, term) do update set count = term_counts.count + 1`.execute(db);
}

/** Counts the indexed tasks, and those that have each term. A term that no task has is left out. */
export async function countTerms(
  { store, repositoryId }: RepositoryScope,
  terms: readonly string[],
): Promise<{ tasks: number; byTerm: Map<string, number> }> {
  const { rows } = await sql<{ term: string; count: number }>`select term, count from term_counts
    where repository_id = ${repositoryId} and term = any(${[EVERY_TASK, ...terms]}::text[])`.execute(store.db);
  const byTerm = new Map(rows.map(({ term, count }) => [term, count]));
  const tasks = byTerm.get(EVERY_TASK) ?? 0;
  byTerm.delete(EVERY_TASK);
  return { tasks, byTerm };
}

/** Maps trajectory positions to their dot product with the query, best first. The newer task wins a tie. */
export async function searchIndex(past: PastScope, query: Vector, limit: number): Promise<Map<number, number>> {
  const { store, repositoryId, before } = past;
  const cutOff = before
    ? sql`and position <= (select max(position) from trajectories
        where repository_id = ${repositoryId} and ended_at < ${before.toISOString()})`
    : sql``;
  // Half of all issues are labelled `bug`, so a shared label raises a task's score but is not a match by itself.
  const { rows } = await sql<{ position: number; score: number }>`
    select found.position, sum(found.weight * given.weight)::float8 as score
    from unnest(${[...query.keys()]}::text[], ${[...query.values()]}::real[]) as given(term, weight)
    cross join lateral (
      select position, weight from postings where repository_id = ${repositoryId} and term = given.term ${cutOff}
      order by position desc limit ${sql.lit(POSTINGS_PER_TERM)}
    ) as found
    group by found.position having bool_or(not starts_with(given.term, 'label:'))
    order by score desc, found.position desc limit ${limit}`.execute(store.db);
  return new Map(rows.map(({ position, score }) => [position, score]));
}
