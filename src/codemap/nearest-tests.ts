import type { Atlas, MappedFile } from './atlas.ts';
import { type IssueText, readIssue } from './issue.ts';
import type { RankedFile } from './location.ts';
import { placesIn } from './rank.ts';
import { nameOf } from './signals/paths.ts';
import { matchWords } from './signals/words.ts';
import { best, Tally } from './tally.ts';

/** Against the best match by words, which is 1. */
const NAMESAKE = 0.8;
const IMPORTER = 0.4;

export interface TestSearch extends IssueText {
  readonly limit: number;
  /** The files that the repository's runner would run. */
  readonly among: readonly string[];
  /** The source that is likely to change, likeliest first. */
  readonly near: readonly string[];
}

export type NearTest = Pick<RankedFile, 'path' | 'places'>;

/** The tests that read most like the issue, are named after the located source, or import it. */
export function nearestTests(atlas: Atlas, search: TestSearch): NearTest[] {
  const among = new Set(search.among);
  const tests = atlas.files.filter(({ path }) => among.has(path));
  const { files, alike } = matchWords(atlas, readIssue(search));
  const likeness = new Tally<MappedFile>();
  for (const measure of [
    (file: MappedFile): number => files.of(file),
    (file: MappedFile): number => file.passages.reduce((max, each) => Math.max(max, alike(each)), 0),
  ]) {
    const largest = tests.reduce((max, file) => Math.max(max, measure(file)), Number.MIN_VALUE);
    for (const file of tests) likeness.add(file, measure(file) / largest / 2);
  }

  for (const [rank, path] of search.near.entries()) {
    const source = atlas.files.find((file) => file.path === path);
    if (!source) continue;
    for (const test of tests) {
      const subject = nameOf(test)
        .replace(/^test|(test|spec)$/g, '')
        .replace(/s$/, '');
      if (subject === nameOf(source)) likeness.add(test, NAMESAKE / (1 + rank));
      if (atlas.importsOf(test).includes(source)) likeness.add(test, IMPORTER / (1 + rank));
    }
  }
  const none = (): number => 0;
  const evidence = { passages: { words: alike, named: none, quoted: none, called: none }, lines: new Map() };
  return best(tests, (file) => likeness.of(file), search.limit).map((file) => ({
    path: file.path,
    places: placesIn(file, evidence),
  }));
}
