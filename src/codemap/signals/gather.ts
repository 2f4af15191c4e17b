import type { CodeGraph, MappedFile, Passage } from '../graph.ts';
import type { Issue } from '../issue.ts';
import { best, Tally } from '../tally.ts';
import { qualifiedName, type Signal } from '../types.ts';
import { findMentions } from './mentions.ts';
import { fileNames, namedDefinitions, pathWords, projectNames, quotations } from './names.ts';
import { type Measure, matchWords } from './words.ts';

/** How many of the best matching tests the graph is followed from. */
const SEED_TESTS = 5;
/** On one signal, a file of another kind may score at most this many times the best of the wanted kind. */
const MAX_VALUE = 1.5;

/** The signals that the summaries give. Pairs of words need the files' texts. */
export type MapSignal = Exclude<Signal, 'pairs'>;

export interface SignalValues {
  readonly files: Readonly<Record<MapSignal, Tally<MappedFile>>>;
  readonly passages: Readonly<Record<'words' | 'named' | 'quoted' | 'called', Measure>>;
  /** The line that the issue names in a file. */
  readonly lines: ReadonlyMap<MappedFile, number>;
}

const HOPS = 2;

/** Reads every signal: first those of the text, then those that spread from its best matches. */
export function gatherSignals(graph: CodeGraph, issue: Issue, candidates: readonly MappedFile[]): SignalValues {
  const relative = (tally: Tally<MappedFile>): Tally<MappedFile> => relativeTo(candidates, tally);

  const matches = matchWords(graph, issue);
  const mentions = findMentions(graph, issue);
  const [named, quoted] = [namedDefinitions(graph, issue), quotations(graph, issue)];
  const { alike, titled } = matches;
  const words = relative(matches.files);
  const bestMatch = relative(byBestPassage(graph.files, alike));
  const suspected = withLogic(alike);
  const path = relative(pathWords(graph, issue)).scale(Math.sqrt);
  const rarity = (passage: Passage): number => matches.rarity(graph.split(passage.definition?.name ?? '')[0]);
  const likeness = (file: MappedFile): number => words.of(file) + bestMatch.of(file) + path.of(file) / 3;
  const tests = best(
    graph.files.filter(({ kind }) => kind === 'test'),
    likeness,
    SEED_TESTS,
  );
  const called = weighted(followCalls(graph, named), alike);
  const tested = weighted(followCalls(graph, bestPassages(tests, alike)), alike);

  const files = {
    words,
    definition: relative(byBestPassage(graph.files, suspected)),
    breadth: relative(each(graph.files, ({ passages }) => secondLargest(passages.map(alike)))),
    path,
    title: relative(byBestPassage(graph.files, titled)).scale((value) => Math.min(value, 1) ** 2),
    symbol: byFile(weighted(named, rarity), 'add').scale(Math.log1p),
    name: fileNames(graph, issue, matches),
    mention: mentions.paths,
    frame: mentions.frames,
    quotation: byFile(quoted, 'raise'),
    calls: relative(byFile(called, 'add').scale(Math.sqrt)),
    tests: sum(
      relative(byFile(tested, 'add').scale(Math.sqrt)).scale((value) => value / 2),
      followImports(graph, tests),
    ),
    project: projectNames(graph),
    kind: each(candidates, () => 1),
  };
  const measure = (tally: Tally<Passage>): Measure => tally.of.bind(tally);
  const passages = { words: suspected, named: measure(named), quoted: measure(quoted), called: measure(called) };
  return { files, passages, lines: mentions.lines };
}

/** A passage that makes many calls is likelier to hold a bug than one that only declares or describes something. */
function withLogic(measure: Measure): Measure {
  return (passage) => measure(passage) * Math.log(2 + passage.callCount);
}

/** Scales the values so that the best candidate has 1. */
function relativeTo(candidates: readonly MappedFile[], tally: Tally<MappedFile>): Tally<MappedFile> {
  const largest = (files: readonly MappedFile[]): number =>
    files.reduce((max, file) => Math.max(max, tally.of(file)), 0);
  const unit = largest(candidates) || largest(tally.keys());
  return tally.scale((value) => Math.min(value / unit, MAX_VALUE));
}

function byFile(passages: Tally<Passage>, how: 'add' | 'raise'): Tally<MappedFile> {
  const files = new Tally<MappedFile>();
  for (const passage of passages.keys()) files[how](passage.file, passages.of(passage), passages.subjectOf(passage));
  return files;
}

function byBestPassage(files: readonly MappedFile[], measure: Measure): Tally<MappedFile> {
  const tally = new Tally<MappedFile>();
  for (const file of files.filter(({ passages }) => passages.length > 0)) {
    const top = file.passages.reduce((first, second) => (measure(second) > measure(first) ? second : first));
    tally.add(file, measure(top), top.definition && qualifiedName(top.definition));
  }
  return tally;
}

/** One passage may match by chance. A file that is about the subject has a second. */
function secondLargest(scores: readonly number[]): number {
  return Float64Array.from(scores).sort().at(-2) ?? 0;
}

function weighted<Key>(tally: Tally<Key>, weight: (key: Key) => number): Tally<Key> {
  const result = new Tally<Key>();
  for (const key of tally.keys()) result.add(key, tally.of(key) * weight(key), tally.subjectOf(key));
  return result;
}

function sum<Key>(total: Tally<Key>, more: Tally<Key>): Tally<Key> {
  for (const key of more.keys()) total.add(key, more.of(key), more.subjectOf(key));
  return total;
}

function each(files: readonly MappedFile[], measure: (file: MappedFile) => number): Tally<MappedFile> {
  const tally = new Tally<MappedFile>();
  for (const file of files) tally.add(file, measure(file));
  return tally;
}

/** The best passage of each file. The first file counts most. */
function bestPassages(files: readonly MappedFile[], measure: Measure): Tally<Passage> {
  const tally = new Tally<Passage>();
  for (const [rank, { path, passages }] of files.entries()) {
    for (const passage of best(passages, measure, 1)) tally.add(passage, 1 / (1 + rank), path);
  }
  return tally;
}

/** Scores what the passages call, two hops deep. A caller's score is divided among the definitions that it calls. */
function followCalls(graph: CodeGraph, seeds: Tally<Passage>): Tally<Passage> {
  const reached = new Tally<Passage>();
  let frontier = seeds;
  for (let hop = 0; hop < HOPS; hop++) {
    const next = new Tally<Passage>();
    for (const caller of frontier.keys()) {
      const calls = graph.callsOf(caller);
      const origin = frontier.subjectOf(caller) ?? (caller.definition && qualifiedName(caller.definition));
      const share = frontier.of(caller) / Math.sqrt(calls.flat().length);
      for (const targets of calls) for (const target of targets) next.add(target, share / targets.length, origin);
    }
    for (const target of next.keys()) reached.add(target, next.of(target), next.subjectOf(target));
    frontier = next;
  }
  return reached;
}

/** What the files import. The first file counts most, and what many files import counts less. */
function followImports(graph: CodeGraph, files: readonly MappedFile[]): Tally<MappedFile> {
  const reached = new Tally<MappedFile>();
  for (const [rank, file] of files.entries()) {
    const imported = graph.imports.of(file);
    for (const target of imported) {
      reached.add(
        target,
        1 / (1 + rank) / Math.sqrt(imported.length * graph.imports.importersOf(target).length),
        file.path,
      );
    }
  }
  return reached;
}
