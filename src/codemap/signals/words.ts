import type { CodeGraph, MappedFile, Passage } from '../graph.ts';
import type { Issue, Term } from '../issue.ts';
import type { FileSummary } from '../summary.ts';
import { Tally } from '../tally.ts';

// BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down.
const K1 = 1.2;
const B = 0.75;

/** A score for each passage. */
export type Measure = (passage: Passage) => number;

export interface WordMatches {
  /** BM25 of the title and the sentences over whole files. */
  readonly files: Tally<MappedFile>;
  /** BM25 of the whole issue over single passages, and of the title alone. */
  readonly alike: Measure;
  readonly titled: Measure;
  /** How few files hold a term of the issue: from 0 for all to 1 for one. */
  rarity(key: number | undefined): number;
}

/** One of the issue's terms, with how many files and passages hold it. */
interface TermCounts {
  readonly term: Term;
  files: number;
  passages: number;
}

/** Where one file holds the issue's terms. */
interface Hits {
  readonly file: MappedFile;
  /** Positions in the summary's terms. */
  readonly positions: readonly number[];
  readonly counts: ReadonlyMap<TermCounts, number>;
}

export function matchWords({ files }: CodeGraph, issue: Issue): WordMatches {
  const counted = new Map([...issue.terms].map(([key, term]) => [key, { term, files: 0, passages: 0 }]));
  // One pass over every summary is, at this size, quicker than loading an inverted index would be.
  const allHits = files.map((file) => hitsIn(file, counted));
  const words = files.reduce((sum, file) => sum + lengthOf(file.summary), 0);
  const passageCount = files.reduce((sum, { summary }) => sum + summary.lengths.filter(Boolean).length, 0);

  const byFile = new Tally<MappedFile>();
  const [issueScores, titleScores] = [new Map<MappedFile, Float64Array>(), new Map<MappedFile, Float64Array>()];
  for (const { file, positions, counts } of allHits) {
    const { terms, lengths } = file.summary;
    const length = (lengthOf(file.summary) * files.length) / words;
    for (const [{ term, files: holders }, count] of counts) {
      byFile.add(
        file,
        term.proseWeight * inverseFrequency(holders, files.length) * saturated(count, length),
        term.word,
      );
    }
    const [fileIssueScores, fileTitleScores] = [new Float64Array(lengths.length), new Float64Array(lengths.length)];
    for (const at of positions) {
      const { term, passages } = counted.get(terms[at] as number) as TermCounts;
      const index = terms[at + 1] as number;
      const relativeLength = ((lengths[index] as number) * passageCount) / words;
      const match = inverseFrequency(passages, passageCount) * saturated(terms[at + 2] as number, relativeLength);
      (fileIssueScores[index] as number) += term.weight * match;
      if (term.isInTitle) (fileTitleScores[index] as number) += match;
    }
    issueScores.set(file, fileIssueScores);
    titleScores.set(file, fileTitleScores);
  }
  return {
    files: byFile,
    alike: ({ file, index }) => issueScores.get(file)?.[index] ?? 0,
    titled: ({ file, index }) => titleScores.get(file)?.[index] ?? 0,
    rarity: (key) =>
      inverseFrequency(counted.get(key ?? 0)?.files || 1, files.length) / inverseFrequency(1, files.length),
  };
}

/** Also counts the file and its passages among each term's holders. */
function hitsIn(file: MappedFile, counted: ReadonlyMap<number, TermCounts>): Hits {
  const { terms } = file.summary;
  const [positions, counts] = [[] as number[], new Map<TermCounts, number>()];
  for (let at = 0; at < terms.length; at += 3) {
    const entry = counted.get(terms[at] as number);
    if (!entry) continue;
    positions.push(at);
    entry.passages += 1;
    counts.set(entry, (counts.get(entry) ?? 0) + (terms[at + 2] as number));
  }
  for (const entry of counts.keys()) entry.files += 1;
  return { file, positions, counts };
}

export function lengthOf({ lengths }: FileSummary): number {
  return lengths.reduce((sum, length) => sum + length, 0);
}

export function inverseFrequency(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

/** BM25's term frequency. `length` is the text's length divided by the mean length. */
export function saturated(count: number, length: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * length));
}
