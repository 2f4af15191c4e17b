// What a worker thread does. Each job stands alone, and keeps nothing but what it writes to the cache.

import { Atlas } from './atlas.ts';
import { type Digest, DigestCache, digestOf } from './digest.ts';
import { isCode, kindOf, readableText } from './file-kinds.ts';
import {
  nearestTests as findNearestTests,
  type NearTest,
  rank as rankFiles,
  type Search,
  type TestSearch,
} from './rank.ts';
import { createSplitter, keyOf, wordsOf } from './terms.ts';
import type { Definition, RankedFile } from './types.ts';

export interface Entry {
  readonly path: string;
  /** Equal for files that have the same digest. */
  readonly key: string;
}

export interface Tree {
  readonly cacheDir: string;
  readonly entries: readonly Entry[];
}

/** A file that has a name somewhere in it. */
export interface Holder {
  readonly path: string;
  readonly definitions: readonly Definition[];
}

export function missing({ cacheDir, entries }: Tree): string[] {
  return DigestCache.use(cacheDir, (cache) => cache.missing(entries.map(({ key }) => key)));
}

export async function digest(job: {
  readonly cacheDir: string;
  readonly files: readonly (Entry & { readonly bytes: Uint8Array })[];
  readonly asText: boolean;
}): Promise<void> {
  // Only here, since a query on a warm map has no use for the parser.
  const { outlineOf } = await import('./outline.ts');
  const [digests, split] = [new Map<string, Digest | null>(), createSplitter()];
  for (const { path, key, bytes } of job.files) {
    const text = readableText(bytes);
    digests.set(key, text === null ? null : digestOf(text, job.asText ? null : await outlineOf(path, text), split));
  }
  DigestCache.use(job.cacheDir, (cache) => cache.write(digests));
}

export function rank(job: Tree & Search): RankedFile[] {
  return rankFiles(new Atlas(digestsOf(job)), job);
}

export function nearestTests(job: Tree & TestSearch): NearTest[] {
  return findNearestTests(new Atlas(digestsOf(job)), job);
}

/** Code files only. Those that define the name come first, and source before the rest. */
export function holders(job: Tree & { readonly name: string }): Holder[] {
  const keys = wordsOf(job.name).map(keyOf);
  const order = ({ path, definitions }: Holder): number =>
    (definitions.some(({ name }) => name === job.name) ? 0 : 2) + (kindOf(path) === 'source' ? 0 : 1);
  return digestsOf(job)
    .filter(([path, { words }]) => isCode(path) && keys.every((key) => words.includes(key)))
    .map(([path, { definitions }]) => ({ path, definitions }))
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

function digestsOf({ cacheDir, entries }: Tree): [path: string, digest: Digest][] {
  const digests = DigestCache.use(cacheDir, (cache) => cache.read(entries.map(({ key }) => key)));
  return entries.flatMap(({ path, key }): [string, Digest][] => {
    const found = digests.get(key);
    if (found === undefined) throw new Error('The code map was removed while it was in use.');
    return found ? [[path, found]] : [];
  });
}
