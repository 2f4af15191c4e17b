import type { Atlas, MappedFile, Passage } from './atlas.ts';
import { qualifiedName } from './definition.ts';
import { linesOfPassage, passageAt } from './digest.ts';
import { type Evidence, gather } from './evidence.ts';
import type { FileKind } from './file-kinds.ts';
import { type IssueText, readIssue } from './issue.ts';
import type { Place, RankedFile, Reason, Signal } from './location.ts';
import type { Measure } from './signals/words.ts';
import { best } from './tally.ts';

/** In log-odds, as `npm run bench -- locate` fits them on half of its issues. */
export const WEIGHTS: Readonly<Record<Signal, number>> = {
  words: 2,
  definition: 4,
  title: 1.9,
  path: 2.5,
  name: 2.5,
  mention: 3.7,
  frame: 5.2,
  quotation: 2.4,
  symbol: 3,
  calls: 0.2,
  tests: 2.2,
  logic: 1.4,
  kind: 4.4,
};
const SIGNALS = Object.keys(WEIGHTS) as Signal[];
/** These say the same whatever the issue is, so they alone put no file on the list. */
const PRIORS: readonly Signal[] = ['logic', 'kind'];

const PLACES = 5;
const PLACE_WEIGHTS = { words: 1, named: 0.5, quoted: 0.6, called: 0.2, line: 0.8 };
/** What is left to a class or a constant: the lines of a class that are in no method mostly describe it. */
const NOT_A_FUNCTION = 0.6;

export interface Search extends IssueText {
  /** The kind of file that the change is expected in. The default is `source`. */
  readonly kind?: FileKind;
  readonly limit: number;
}

/** The files likeliest to matter to an issue, best first. Empty when nothing in it matches. */
export function rank(atlas: Atlas, search: Search): RankedFile[] {
  const evidence = gather(atlas, readIssue(search), search.kind ?? 'source');
  const matched = SIGNALS.filter((signal) => !PRIORS.includes(signal)).map((signal) => evidence.files[signal]);
  const odds = new Map(
    atlas.files
      .filter((file) => matched.some((tally) => tally.of(file) > 0))
      .map((file) => [
        file,
        Math.exp(SIGNALS.reduce((sum, each) => sum + WEIGHTS[each] * evidence.files[each].of(file), 0)),
      ]),
  );
  const total = odds.values().reduce((sum, each) => sum + each, 0);
  return best(odds.keys(), (file) => odds.get(file) ?? 0, search.limit).map((file) => ({
    path: file.path,
    score: (odds.get(file) ?? 0) / total,
    places: placesIn(file, evidence),
    reasons: reasonsFor(file, evidence),
  }));
}

function reasonsFor(file: MappedFile, { files }: Evidence): Reason[] {
  return SIGNALS.filter((signal) => files[signal].of(file) > 0)
    .map((signal) => {
      const value = files[signal].of(file);
      return { signal, value, points: WEIGHTS[signal] * value, subject: files[signal].subjectOf(file) };
    })
    .sort((a, b) => b.points - a.points);
}

export function placesIn(file: MappedFile, { passages, lines }: Pick<Evidence, 'passages' | 'lines'>): Place[] {
  const line = lines.get(file) ?? null;
  const framed = line === null ? null : file.passages[passageAt(file.digest, line)];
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
      (passage === framed ? PLACE_WEIGHTS.line : 0);
    return passage.definition?.kind === 'function' ? found : found * NOT_A_FUNCTION;
  };
  const chosen = best(file.passages, score, PLACES);
  return chosen.map((passage) => {
    const { from, to } = linesOfPassage(file.digest, passage.index);
    const symbol = passage.definition && qualifiedName(passage.definition);
    const strength = score(passage) / score(chosen[0] ?? passage);
    return { symbol, from, to, focus: passage === framed ? line : null, strength };
  });
}
