import { LRUCache } from 'lru-cache';
import { hashOf } from '../../languages/trees.ts';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { type CiFacts, NO_FACTS } from './facts.ts';
import { DECLARING_FILES, SUPPORTING_FILES } from './files.ts';

/** For each kind of file. */
const MAX_FILES = 60;
const MAX_FILE_BYTES = 128 * 1024;
const CACHED_TREES = 50;

/** Most commits leave these files alone, and parsing takes far longer than the rest of a plan. The key covers each file that is read. */
const cache = new LRUCache<string, CiFacts>({ max: CACHED_TREES });

/** Reads what a tree's CI and container files say about its tests. It runs nothing, and never throws for their text. */
export async function readCiFacts(files: TreeFiles): Promise<CiFacts> {
  const declaring = matching(files, DECLARING_FILES);
  if (declaring.length === 0) return NO_FACTS;
  const wanted = [...declaring, ...matching(files, SUPPORTING_FILES)];
  const key = hashOf(wanted);
  const cached = cache.get(key);
  if (cached) return cached;

  const texts = new Map<string, string>();
  for await (const { file, bytes } of files.readMany(wanted.filter(({ size }) => size <= MAX_FILE_BYTES))) {
    texts.set(file.path, new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, '\n'));
  }
  // Import on demand: a repository with none of these files needs none of the parsers.
  const facts = (await import('./gather.ts')).gatherFacts(texts);
  const tooLarge = declaring.filter(({ size }) => size > MAX_FILE_BYTES);
  const notes = tooLarge.map(
    ({ path }) =>
      `${path} is over ${MAX_FILE_BYTES / 1024} KiB, so it was not read. Put what the tests need from it in .github/agent.yml.`,
  );
  const result = { ...facts, notes: [...facts.notes, ...notes] };
  cache.set(key, result);
  return result;
}

/** At the limit, the files whose names speak of tests are kept. */
function matching({ entries }: TreeFiles, patterns: readonly RegExp[]): TreeFile[] {
  const isLikely = ({ path }: TreeFile): number => Number(/test|\bci\b/i.test(path));
  return patterns.flatMap((pattern) =>
    entries
      .filter(({ path }) => pattern.test(path))
      .toSorted((a, b) => isLikely(b) - isLikely(a))
      .slice(0, MAX_FILES),
  );
}
