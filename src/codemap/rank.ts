import type { FileKind } from './file-kinds.ts';
import { markedGenerated } from './generated.ts';
import type { CodeGraph, MappedFile, Passage } from './graph.ts';
import { type IssueText, readIssue } from './issue.ts';
import { gatherSignals, type MapSignal, type SignalValues } from './signals/gather.ts';
import { nameOf } from './signals/names.ts';
import { sharedPairs } from './signals/pairs.ts';
import { type Measure, matchWords } from './signals/words.ts';
import { linesOfPassage, passageAt } from './summary.ts';
import { best, Tally } from './tally.ts';
import { type Place, qualifiedName, type RankedFile, type Reason, type Signal } from './types.ts';

/** In log-odds, as `npm run bench -- locate` fits them on half of its issues. */
export const WEIGHTS: Readonly<Record<Signal, number>> = {
  words: 1.1,
  pairs: 2.4,
  definition: 2.4,
  breadth: 1.1,
  title: 2.3,
  path: 3.1,
  name: 2.1,
  mention: 2.7,
  frame: 5.1,
  quotation: 1.7,
  symbol: 2.2,
  calls: 0.3,
  tests: 1.5,
  project: -2.5,
  kind: 4.5,
};
const SIGNALS = Object.keys(WEIGHTS).filter((signal) => signal !== 'pairs') as MapSignal[];
/** These signals do not depend on the issue, so a file needs another signal to be listed. */
const PRIORS: readonly Signal[] = ['project', 'kind'];

const MAX_PLACES = 5;
const PLACE_WEIGHTS = { words: 1, named: 0.5, quoted: 0.6, called: 0.2, line: 0.8 };
/** The factor for a class or a constant: the lines of a class that are in no method mostly describe it. */
const NON_FUNCTION_FACTOR = 0.6;

export interface Search extends IssueText {
  /** The kind of file that the change is expected in. The default is `source`. */
  readonly kind?: FileKind;
  readonly limit: number;
  /** The texts of the tree's `.gitattributes` files, by path. */
  readonly attributes?: ReadonlyMap<string, string>;
}

/** Added to a test that is named after a located file, or imports it. The best match by words scores 1. */
const SAME_NAME_BONUS = 0.8;
const IMPORT_BONUS = 0.4;

export interface TestSearch extends IssueText {
  readonly limit: number;
  /** The files that the repository's runner would run. */
  readonly among: readonly string[];
  /** The source that is likely to change, likeliest first. */
  readonly near: readonly string[];
}

export type NearTest = Pick<RankedFile, 'path' | 'places'>;

/**
 * The files likeliest to matter to an issue, best first. Empty when nothing in it matches. Generated files are listed
 * only for a tree that has no source.
 */
export function rank(graph: CodeGraph, search: Search): RankedFile[] {
  const isMarked = markedGenerated(search.attributes ?? new Map());
  const written = graph.files.filter(({ path, isGenerated }) => !isGenerated && !isMarked(path));
  const listed = written.some(({ kind }) => kind === 'source') ? written : graph.files;
  const candidates = listed.filter(({ kind }) => kind === (search.kind ?? 'source'));
  const values = gatherSignals(graph, readIssue(search), candidates);
  const matched = SIGNALS.filter((signal) => !PRIORS.includes(signal)).map((signal) => values.files[signal]);
  const odds = new Map(
    listed
      .filter((file) => matched.some((tally) => tally.of(file) > 0))
      .map((file) => [
        file,
        Math.exp(SIGNALS.reduce((sum, each) => sum + WEIGHTS[each] * values.files[each].of(file), 0)),
      ]),
  );
  const total = odds.values().reduce((sum, each) => sum + each, 0);
  return best(odds.keys(), (file) => odds.get(file) ?? 0, search.limit).map((file) => ({
    path: file.path,
    score: (odds.get(file) ?? 0) / total,
    places: placesIn(file, values),
    reasons: reasonsFor(file, values),
  }));
}

/** Adds the evidence in the texts of the first few files, which are given in the same order, and sorts the files again. */
export function rerank(ranked: readonly RankedFile[], texts: readonly string[], text: IssueText): RankedFile[] {
  const values = sharedPairs(readIssue(text), texts);
  let total = 1;
  const raised = ranked.map((file, index) => {
    const value = values[index] ?? 0;
    if (value === 0) return file;
    const reason: Reason = { signal: 'pairs', value, points: WEIGHTS.pairs * value, subject: null };
    const score = file.score * Math.exp(reason.points);
    total += score - file.score;
    return { ...file, score, reasons: [...file.reasons, reason].sort((a, b) => b.points - a.points) };
  });
  return raised.map((file) => ({ ...file, score: file.score / total })).sort((a, b) => b.score - a.score);
}

function reasonsFor(file: MappedFile, { files }: SignalValues): Reason[] {
  return SIGNALS.filter((signal) => files[signal].of(file) > 0)
    .map((signal) => {
      const value = files[signal].of(file);
      return { signal, value, points: WEIGHTS[signal] * value, subject: files[signal].subjectOf(file) };
    })
    .sort((a, b) => b.points - a.points);
}

function placesIn(file: MappedFile, { passages, lines }: Pick<SignalValues, 'passages' | 'lines'>): Place[] {
  const line = lines.get(file) ?? null;
  const framePassage = line === null ? null : file.passages[passageAt(file.summary, line)];
  const withinFile = (measure: Measure): Measure => {
    const largest = file.passages.reduce((max, passage) => Math.max(max, measure(passage)), Number.MIN_VALUE);
    return (passage) => measure(passage) / largest;
  };
  const [words, called] = [withinFile(passages.words), withinFile(passages.called)];
  const score = (passage: Passage): number => {
    const found =
      PLACE_WEIGHTS.words * words(passage) +
      PLACE_WEIGHTS.named * Math.min(passages.named(passage), 1) +
      PLACE_WEIGHTS.quoted * passages.quoted(passage) +
      PLACE_WEIGHTS.called * called(passage) +
      (passage === framePassage ? PLACE_WEIGHTS.line : 0);
    return passage.definition?.kind === 'function' ? found : found * NON_FUNCTION_FACTOR;
  };
  const chosen = best(file.passages, score, MAX_PLACES);
  return chosen.map((passage) => {
    const { from, to } = linesOfPassage(file.summary, passage.index);
    const symbol = passage.definition && qualifiedName(passage.definition);
    const strength = score(passage) / score(chosen[0] ?? passage);
    return { symbol, from, to, focus: passage === framePassage ? line : null, strength };
  });
}

/** The tests that read most like the issue, are named after the located source, or import it. */
export function nearestTests(graph: CodeGraph, search: TestSearch): NearTest[] {
  const among = new Set(search.among);
  const tests = graph.files.filter(({ path }) => among.has(path));
  const { files, alike } = matchWords(graph, readIssue(search));
  const likeness = new Tally<MappedFile>();
  for (const measure of [
    (file: MappedFile): number => files.of(file),
    (file: MappedFile): number => file.passages.reduce((max, each) => Math.max(max, alike(each)), 0),
  ]) {
    const largest = tests.reduce((max, file) => Math.max(max, measure(file)), Number.MIN_VALUE);
    for (const file of tests) likeness.add(file, measure(file) / largest / 2);
  }

  for (const [rank, path] of search.near.entries()) {
    const source = graph.files.find((file) => file.path === path);
    if (!source) continue;
    for (const test of tests) {
      const subject = nameOf(test)
        .replace(/^test|(test|spec)$/g, '')
        .replace(/s$/, '');
      if (subject === nameOf(source)) likeness.add(test, SAME_NAME_BONUS / (1 + rank));
      if (graph.imports.of(test).includes(source)) likeness.add(test, IMPORT_BONUS / (1 + rank));
    }
  }
  const none = (): number => 0;
  const values = { passages: { words: alike, named: none, quoted: none, called: none }, lines: new Map() };
  return best(tests, (file) => likeness.of(file), search.limit).map((file) => ({
    path: file.path,
    places: placesIn(file, values),
  }));
}
