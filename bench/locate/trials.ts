// Puts each issue to Redgreen and to the baseline, on the same tree.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Mapper } from '../../src/codemap/mapper.ts';
import type { RankedFile } from '../../src/codemap/types.ts';
import type { TreeFiles } from '../../src/lib/files.ts';
import { type Row, releaseName } from './rows.ts';

/** Enough that other weights would hardly bring a file from below them to the top. */
const CANDIDATES = 100;

export interface Trial {
  readonly row: Row;
  readonly baseline: readonly string[];
  readonly ranked: readonly RankedFile[];
}

interface Baseline {
  isSource(file: string, row: Row): boolean;
  makeDoc(file: string, content: string): object;
  rank(docs: object[], query: string): string[];
}

export interface Setting {
  readonly dataDir: string;
  readonly cacheDir: string;
  readonly mapper: Mapper;
}

export async function runTrials(rows: readonly Row[], setting: Setting): Promise<Trial[]> {
  const baseline: Baseline = await import(pathToFileURL(path.resolve(setting.dataDir, 'bm25.mjs')).href);
  const trials: Trial[] = [];
  for (const [name, sharing] of Map.groupBy(rows, releaseName)) {
    const [dir, [first]] = [path.join(setting.cacheDir, 'releases', name), sharing];
    if (!first || !existsSync(dir)) continue;
    const files = filesIn(dir);
    const map = await setting.mapper.map(files, mapFolder(setting.cacheDir, first), new AbortController().signal);
    // Redgreen's threads rank while this one works out the baseline.
    const rankings = sharing.map(({ title, body }) => map.rank({ title, body, limit: CANDIDATES }));
    const docs = files.entries
      .filter((file) => baseline.isSource(file.path, first))
      .map((file) => baseline.makeDoc(file.path, readFileSync(path.join(dir, file.path), 'utf8')));
    for (const [index, ranked] of (await Promise.all(rankings)).entries()) {
      const row = sharing[index] as Row;
      trials.push({ row, baseline: baseline.rank(docs, `${row.title}\n${row.body}`).slice(0, CANDIDATES), ranked });
    }
  }
  return trials;
}

/** A package's releases share one cache, as a repository's commits do. */
export function mapFolder(cacheDir: string, row: Row): string {
  return path.join(cacheDir, 'maps', releaseName(row).replace(/@[^@]*$/, ''));
}

export function filesIn(dir: string): TreeFiles {
  const read = (file: string): Buffer => readFileSync(path.join(dir, file));
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(dir, path.join(entry.parentPath, entry.name)))
    .sort()
    .map((file) => {
      const bytes = read(file);
      return { path: file, blob: createHash('sha1').update(bytes).digest('hex'), size: bytes.length };
    });
  return {
    entries,
    read: async (file) => read(file),
    async *readMany(files) {
      for (const file of files) yield { file, bytes: read(file.path) };
    },
  };
}
