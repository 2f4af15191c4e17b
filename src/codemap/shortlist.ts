// Limits the files that a search holds in memory, however large the tree is.
import { type IssueText, readIssue } from './issue.ts';
import { namedPaths } from './signals/mentions.ts';
import { README } from './signals/names.ts';
import { inverseFrequency, lengthOf, saturated } from './signals/words.ts';
import type { FileSummary } from './summary.ts';
import { createSplitter, wordsOf } from './terms.ts';

/** A graph of this many files takes about 150 MB. */
export const MAX_SEARCHED_FILES = 5_000;
/** The rest is left for other files, since a matching test leads to the source that it uses. */
const MAX_WANTED_SHARE = 0.7;

export interface Wish extends IssueText {
  /** Whether a file is of the kind that is searched for. */
  isWanted(path: string): boolean;
}

/** Chooses the files that the text names, and the best of the others by BM25. It keeps no summary that it has read. */
export function shortlist(
  files: Iterable<readonly [path: string, summary: FileSummary]>,
  wish: Wish,
  limit: number = MAX_SEARCHED_FILES,
): Set<string> {
  const [issue, split] = [readIssue(wish), createSplitter()];
  const holders = new Map<number, number>();
  const all = Array.from(files, ([path, summary]) => {
    const counts = new Map<number, number>();
    const count = (key: number, uses: number): void => {
      if (issue.terms.has(key)) counts.set(key, (counts.get(key) ?? 0) + uses);
    };
    const { terms } = summary;
    for (let at = 0; at < terms.length; at += 3) count(terms[at] as number, terms[at + 2] as number);
    for (const word of wordsOf(path)) for (const key of split(word)) count(key, 1);
    for (const key of counts.keys()) holders.set(key, (holders.get(key) ?? 0) + 1);
    return { path, counts, length: lengthOf(summary), score: 0 };
  });

  const meanLength = all.reduce((sum, { length }) => sum + length, 1) / all.length;
  for (const file of all) {
    for (const [key, uses] of file.counts) {
      const weight = (issue.terms.get(key)?.weight ?? 0) * inverseFrequency(holders.get(key) ?? 0, all.length);
      file.score += weight * saturated(uses, file.length / meanLength);
    }
  }
  const paths = all.sort((a, b) => b.score - a.score).map(({ path }) => path);
  const inOrder = new Set([
    ...paths.filter((path) => README.test(path)),
    ...namedPaths(paths, issue),
    ...paths.filter(wish.isWanted).slice(0, limit * MAX_WANTED_SHARE),
    ...paths,
  ]);
  return new Set(inOrder.values().take(limit));
}
