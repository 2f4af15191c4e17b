import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { deserialize, serialize } from 'node:v8';
import { looksCompiled, saysItIsGenerated } from './file-kinds.ts';
import type { Outline } from './outline.ts';
import { keyOf, phrasesOf, wordsOf } from './terms.ts';
import type { Definition } from './types.ts';

/** Raise this whenever the content of a summary changes, to invalidate every cache. */
const SUMMARY_VERSION = 2;

const WINDOW_LINES = 50;
const QUOTED = /"[^"\n]{0,400}"|'[^'\n]{0,400}'|`[^`\n]{0,400}`/g;

/**
 * What the code map stores about one file. The file is cut into passages: first each definition, without those inside
 * it, then what is left of each window of lines. A passage's number is its position in that order.
 */
export interface FileSummary {
  readonly definitions: readonly Definition[];
  readonly imports: readonly string[];
  readonly isGenerated: boolean;
  readonly lineCount: number;
  /** In words, for each passage. */
  readonly lengths: Uint32Array;
  /** Triples of a term's key, a passage, and how often the term is in it. */
  readonly terms: Int32Array;
  /** Pairs of a key and a passage: for the phrases in its strings, and for the names that it calls. */
  readonly phrases: Int32Array;
  readonly calls: Int32Array;
  /** The key of every word, exactly as written. */
  readonly words: Int32Array;
}

type Split = (word: string) => readonly number[];

const BUSY_TIMEOUT_MS = 60_000;
/** SQLite's codes for a damaged file, and for one that is no database. */
const CORRUPTION_CODES = new Set([11, 26]);

export function summarize(text: string, outline: Outline | null, split: Split): FileSummary {
  const lines = text.replace(/\n$/, '').split('\n');
  const { definitions = [], imports = [], calls = [] } = outline ?? {};
  const passageOfRow = Uint32Array.from(lines, (_, row) => definitions.length + Math.floor(row / WINDOW_LINES));
  for (const [passage, { from, to }] of definitions.entries()) passageOfRow.fill(passage, from - 1, to);

  const byPassage = Map.groupBy(lines, (_, row) => passageOfRow[row]);
  const count = definitions.length + Math.ceil(lines.length / WINDOW_LINES);
  const texts = Array.from({ length: count }, (_, passage) => byPassage.get(passage)?.join('\n') ?? '');
  const words = texts.map(wordsOf);
  const called = Map.groupBy(calls, ({ line }) => passageOfRow[line - 1] ?? 0);
  return {
    definitions,
    imports,
    isGenerated: saysItIsGenerated(text) || (outline !== null && looksCompiled(text)),
    lineCount: lines.length,
    lengths: Uint32Array.from(words, ({ length }) => length),
    terms: countTerms(words, split),
    phrases: toPairs(texts.map((each, passage) => [passage, quotedPhrases(each)])),
    calls: toPairs([...called].map(([passage, made]) => [passage, made.map(({ name }) => name)])),
    words: Int32Array.from(new Set(words.flat()), keyOf),
  };
}

function countTerms(passages: readonly (readonly string[])[], split: Split): Int32Array {
  const triples: number[] = [];
  for (const [passage, words] of passages.entries()) {
    const counts = new Map<number, number>();
    for (const word of words) for (const term of split(word)) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const [term, count] of counts) triples.push(term, passage, count);
  }
  return new Int32Array(triples);
}

/** Returns the phrases of the string literals that look like sentences. */
function quotedPhrases(text: string): string[] {
  return (text.match(QUOTED) ?? []).filter((quoted) => /[^!-~]/.test(quoted)).flatMap(phrasesOf);
}

function toPairs(groups: readonly [passage: number, texts: string[]][]): Int32Array {
  return new Int32Array(
    groups.flatMap(([passage, texts]) => [...new Set(texts)].flatMap((text) => [keyOf(text), passage])),
  );
}

/** The lines of a passage. Those of a window may hold definitions too. */
export function linesOfPassage({ definitions, lineCount }: FileSummary, passage: number): { from: number; to: number } {
  const before = (passage - definitions.length) * WINDOW_LINES;
  return definitions[passage] ?? { from: before + 1, to: Math.min(before + WINDOW_LINES, lineCount) };
}

export function passageAt({ definitions }: FileSummary, line: number): number {
  const innermost = definitions.findLastIndex(({ from, to }) => from <= line && line <= to);
  return innermost >= 0 ? innermost : definitions.length + Math.floor((line - 1) / WINDOW_LINES);
}

/** Reads `phrases` or `calls`. */
export function* pairsOf(pairs: Int32Array): Generator<[key: number, passage: number]> {
  for (let at = 0; at < pairs.length; at += 2) yield [pairs[at] as number, pairs[at + 1] as number];
}

/** Caches one repository's file summaries, for any number of threads and processes. Null marks an unreadable file. */
export class SummaryCache implements Disposable {
  readonly #db: DatabaseSync;

  private constructor(file: string) {
    this.#db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  }

  /** A damaged cache is thrown away, and the work is done on an empty one. */
  static use<T>(dir: string, work: (cache: SummaryCache) => T): T {
    const file = join(dir, `codemap-${SUMMARY_VERSION}.sqlite`);
    const attempt = (): T => {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      using cache = new SummaryCache(file);
      cache.#db.exec(
        'pragma page_size = 16384; pragma mmap_size = 1073741824; pragma synchronous = off; create table if not exists digests (key text primary key, digest blob)',
      );
      return work(cache);
    };
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof Error && 'errcode' in error && CORRUPTION_CODES.has(Number(error.errcode)))) throw error;
      for (const suffix of ['', '-journal']) rmSync(file + suffix, { force: true });
      return attempt();
    }
  }

  missing(keys: readonly string[]): string[] {
    const query = 'select value from json_each(?) where value not in (select key from digests)';
    const rows = this.#db.prepare(query).all(JSON.stringify(keys));
    return rows.map(({ value }) => String(value));
  }

  read(keys: readonly string[]): Map<string, FileSummary | null> {
    const query = 'select key, digest as summary from digests where key in (select value from json_each(?))';
    const rows = this.#db.prepare(query).iterate(JSON.stringify(keys));
    return new Map(
      rows.map(({ key, summary }) => [String(key), deserialize(summary as Uint8Array) as FileSummary | null]),
    );
  }

  write(summaries: ReadonlyMap<string, FileSummary | null>): void {
    const rows = [...summaries].map(([key, summary]) => [key, serialize(summary)] as const);
    const insert = this.#db.prepare('insert or ignore into digests values (?, ?)');
    this.#db.exec('begin immediate');
    for (const row of rows) insert.run(...row);
    this.#db.exec('commit');
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }
}
