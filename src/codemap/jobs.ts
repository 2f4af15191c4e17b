// These functions run on worker threads. Jobs share no state except the cache.

import { isCode, kindOf, readableText } from './file-kinds.ts';
import { CodeGraph } from './graph.ts';
import { ImportGraph, type ImportingFile, moduleOf } from './imports.ts';
import type { IssueText } from './issue.ts';
import {
  nearestTests as findNearestTests,
  type NearTest,
  rank as rankFiles,
  rerank as rerankFiles,
  type Search,
  type TestSearch,
} from './rank.ts';
import { MAX_SEARCHED_FILES, shortlist, type Wish } from './shortlist.ts';
import { type FileSummary, SummaryCache, summarize } from './summary.ts';
import { createSplitter, keyOf, wordsOf } from './terms.ts';
import type { Definition, RankedFile } from './types.ts';

const READ_BATCH_FILES = 1000;

export interface CachedFile {
  readonly path: string;
  /** Files with the same key have the same summary. */
  readonly key: string;
}

export interface Tree {
  readonly cacheDir: string;
  readonly entries: readonly CachedFile[];
}

/** A file that has a name somewhere in it. */
export interface FileWithName {
  readonly path: string;
  readonly definitions: readonly Definition[];
}

export function missing({ cacheDir, entries }: Tree): string[] {
  return SummaryCache.use(cacheDir, (cache) => cache.missing(entries.map(({ key }) => key)));
}

export async function summarizeFiles(job: {
  readonly cacheDir: string;
  readonly files: readonly (CachedFile & { readonly bytes: Uint8Array })[];
  readonly asText: boolean;
}): Promise<void> {
  // The parser is loaded only here, since a query on a cached map does not need it.
  const { outlineOf } = await import('./outline.ts');
  const [summaries, split] = [new Map<string, FileSummary | null>(), createSplitter()];
  for (const { path, key, bytes } of job.files) {
    const text = readableText(bytes);
    summaries.set(key, text === null ? null : summarize(text, job.asText ? null : await outlineOf(path, text), split));
  }
  SummaryCache.use(job.cacheDir, (cache) => cache.write(summaries));
}

export function rank(job: Tree & Search): RankedFile[] {
  const isWanted = (path: string): boolean => kindOf(path) === (job.kind ?? 'source');
  return rankFiles(graphFor(job, { ...job, isWanted }), job);
}

export function rerank(
  job: IssueText & { readonly ranked: readonly RankedFile[]; readonly texts: readonly string[] },
): RankedFile[] {
  return rerankFiles(job.ranked, job.texts, job);
}

export function nearestTests(job: Tree & TestSearch): NearTest[] {
  const among = new Set(job.among);
  // Naming the likely source keeps it in the graph, and favours the tests that use its name.
  const body = [...job.near, job.body].join('\n');
  return findNearestTests(graphFor(job, { title: job.title, body, isWanted: (path) => among.has(path) }), job);
}

/** The files that import one of these, directly or through others. The nearest come first. */
export function importers(job: Tree & { readonly paths: readonly string[] }): string[] {
  const files = Array.from(summariesOf(job), ([path, { imports, isGenerated }]): ImportingFile => {
    return { path, kind: isGenerated ? 'built' : kindOf(path), module: moduleOf(path), summary: { imports } };
  });
  const [graph, paths] = [new ImportGraph(files), new Set(job.paths)];
  const reached = new Set(files.filter(({ path }) => paths.has(path)));
  // A set's iterator also visits what is added on the way, so this is a breadth-first search.
  for (const file of reached) for (const importer of graph.importersOf(file)) reached.add(importer);
  return Array.from(reached, ({ path }) => path).filter((path) => !paths.has(path));
}

/** Code files only. Those that define the name come first, and source before the rest. */
export function filesWithName(job: Tree & { readonly name: string }): FileWithName[] {
  const keys = wordsOf(job.name).map(keyOf);
  const order = ({ path, definitions }: FileWithName): number =>
    (definitions.some(({ name }) => name === job.name) ? 0 : 2) + (kindOf(path) === 'source' ? 0 : 1);
  return summariesOf(job)
    .filter(([path, { words }]) => isCode(path) && keys.every((key) => words.includes(key)))
    .map(([path, { definitions }]) => ({ path, definitions }))
    .toArray()
    .sort((a, b) => order(a) - order(b));
}

export async function references(job: {
  readonly name: string;
  readonly files: readonly { readonly path: string; readonly text: string }[];
}): Promise<number[][]> {
  const { linesNaming } = await import('./syntax.ts');
  const found: number[][] = [];
  for (const { path, text } of job.files) found.push(await linesNaming(job.name, path, text));
  return found;
}

/** The graph of the whole tree or, if that is too large, of the files that suit the search best. */
function graphFor(tree: Tree, wish: Wish): CodeGraph {
  const chosen = tree.entries.length > MAX_SEARCHED_FILES ? shortlist(summariesOf(tree), wish) : null;
  const entries = tree.entries.filter(({ path }) => chosen?.has(path) ?? true);
  return new CodeGraph([...summariesOf({ ...tree, entries })]);
}

/** Reads a batch at a time, so that a caller who keeps little of each summary needs little memory. */
function* summariesOf({ cacheDir, entries }: Tree): Generator<[path: string, summary: FileSummary]> {
  for (let start = 0; start < entries.length; start += READ_BATCH_FILES) {
    const batch = entries.slice(start, start + READ_BATCH_FILES);
    const summaries = SummaryCache.use(cacheDir, (cache) => cache.read(batch.map(({ key }) => key)));
    for (const { path, key } of batch) {
      const found = summaries.get(key);
      if (found === undefined) throw new Error('The code map was removed while it was in use.');
      if (found) yield [path, found];
    }
  }
}
