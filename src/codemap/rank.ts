import { setImmediate } from 'node:timers/promises';
import type { TreeFile, TreeFiles } from '../domain/files.ts';
import { isSearchable, kindWeight, readableText } from './file-kinds.ts';
import { findMentions, type Mention } from './mentions.ts';
import { Query, type QueryText, type TermCounts } from './query.ts';
import { snippetOf } from './snippet.ts';

const MAX_TREE_BYTES = 128 * 1024 * 1024;
/** A blocked event loop misses its heartbeats, and its job goes to another worker. */
const BYTES_BETWEEN_YIELDS = 128 * 1024;

// BM25's usual constants: how soon repeats stop counting, and how much a long file is marked down.
const K1 = 1.2;
const B = 0.75;
/** What a term in the path adds, where the most that its repeats in the text can give is K1 + 1. */
const PATH_WEIGHT = 1;
/** What being named adds, as a share of the best score by words. */
const MENTION_WEIGHT = 0.6;

export interface RankedFile {
  readonly path: string;
  /** Comparable only within one ranking. */
  readonly score: number;
  readonly snippet: string;
}

interface Document extends TermCounts {
  readonly file: TreeFile;
}

/** The files likeliest to matter to an issue, best first, by BM25 and by the paths that it names. */
export async function rankFiles(files: TreeFiles, text: QueryText, limit: number): Promise<RankedFile[]> {
  const query = new Query(text);
  const searchable = files.entries.filter(isSearchable);
  const mentions = findMentions(
    query.text,
    searchable.map(({ path }) => path),
  );

  const documents: Document[] = [];
  for await (const { file, content } of readTexts(files, withinBudget(searchable, mentions))) {
    documents.push({ file, ...query.count(content) });
  }
  const weights = termWeights(query, documents);
  const best = scoreAll(documents, query, weights, mentions).slice(0, Math.max(0, limit));

  const ranked: RankedFile[] = [];
  const scores = new Map(best.map(([{ path }, score]) => [path, score]));
  const chosen = best.map(([file]) => file);
  for await (const { file, content } of readTexts(files, chosen)) {
    const snippet = snippetOf(content, query, weights, mentions.get(file.path)?.line ?? null);
    ranked.push({ path: file.path, score: scores.get(file.path) ?? 0, snippet });
  }
  return ranked;
}

/** Of a tree too large to read whole, the named files and then the source. */
function withinBudget(files: readonly TreeFile[], mentions: ReadonlyMap<string, Mention>): TreeFile[] {
  let bytes = 0;
  return files
    .map((file) => ({ file, priority: mentions.has(file.path) ? 2 : kindWeight(file.path) }))
    .sort((a, b) => b.priority - a.priority)
    .map(({ file }) => file)
    .filter(({ size }) => {
      bytes += size;
      return bytes <= MAX_TREE_BYTES;
    });
}

async function* readTexts(
  files: TreeFiles,
  wanted: readonly TreeFile[],
): AsyncGenerator<{ file: TreeFile; content: string }> {
  let sinceYield = 0;
  for await (const { file, bytes } of files.readMany(wanted)) {
    const content = readableText(bytes);
    if (content !== null) yield { file, content };
    sinceYield += bytes.length;
    if (sinceYield < BYTES_BETWEEN_YIELDS) continue;
    sinceYield = 0;
    await setImmediate();
  }
}

/** Each term's weight in the query times its rarity in the tree. */
function termWeights(query: Query, documents: readonly Document[]): Map<string, number> {
  const holders = new Map<string, number>();
  for (const { counts } of documents) for (const term of counts.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (count: number): number => Math.log(1 + (documents.length - count + 0.5) / (count + 0.5));
  return new Map([...query.weights].map(([term, weight]) => [term, weight * rarity(holders.get(term) ?? 0)]));
}

/** Best first, without the files that match nothing. */
function scoreAll(
  documents: readonly Document[],
  query: Query,
  weights: ReadonlyMap<string, number>,
  mentions: ReadonlyMap<string, Mention>,
): [TreeFile, number][] {
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length || 1;
  const byWords = documents.map(({ file, length, counts }) => {
    const damping = K1 * (1 - B + (B * length) / meanLength);
    const inPath = query.count(file.path.replace(/\.\w+$/, '')).counts;
    let score = 0;
    for (const [term, count] of counts) score += ((weights.get(term) ?? 0) * count * (K1 + 1)) / (count + damping);
    for (const term of inPath.keys()) score += (weights.get(term) ?? 0) * PATH_WEIGHT;
    return { file, score };
  });

  const bonus = MENTION_WEIGHT * byWords.reduce((best, { score }) => Math.max(best, score), 1);
  return byWords
    .map(({ file, score }): [TreeFile, number] => {
      const named = bonus * (mentions.get(file.path)?.strength ?? 0);
      return [file, (score + named) * kindWeight(file.path)];
    })
    .filter(([, score]) => score > 0)
    .sort(([a, first], [b, second]) => second - first || (a.path < b.path ? -1 : 1));
}
