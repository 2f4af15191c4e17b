// Puts each issue to Redgreen and to the baseline, on the same tree.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Mapper } from '../../src/codemap/mapper.ts';
import type { TreeFiles } from '../../src/domain/files.ts';
import type { PastChange, RankedFile } from '../../src/domain/location.ts';
import { Git } from '../../src/workspace/git.ts';
import { History } from '../../src/workspace/history.ts';
import { type Row, releaseName } from './rows.ts';

/** Enough that other weights would hardly bring a file from below them to the top. */
const CANDIDATES = 100;

export interface Trial {
  readonly row: Row;
  readonly baseline: readonly string[];
  readonly ranked: readonly RankedFile[];
  /** Null where there is no clone, or no tag for the release. */
  readonly withHistory: readonly RankedFile[] | null;
}

interface Baseline {
  isSource(file: string, row: Row): boolean;
  makeDoc(file: string, content: string): object;
  rank(docs: object[], query: string): string[];
}

export interface Setting {
  readonly dataDir: string;
  readonly cacheDir: string;
  /** A folder of bare clones, each named `owner+name`. */
  readonly clones: string | undefined;
  readonly mapper: Mapper;
}

export async function runTrials(rows: readonly Row[], setting: Setting): Promise<Trial[]> {
  const baseline: Baseline = await import(pathToFileURL(path.resolve(setting.dataDir, 'bm25.mjs')).href);
  const trials: Trial[] = [];
  for (const [name, sharing] of Map.groupBy(rows, releaseName)) {
    const [dir, [first]] = [path.join(setting.cacheDir, 'releases', name), sharing];
    if (!first || !existsSync(dir)) continue;
    const files = filesIn(dir);
    const cache = path.join(setting.cacheDir, 'maps', name.slice(0, name.lastIndexOf('@')));
    const map = await setting.mapper.map(files, cache, new AbortController().signal);
    const history = setting.clones ? await historyBefore(first, setting.clones) : null;
    // Redgreen's threads rank while this one works out the baseline.
    const rankings = sharing.map(async ({ title, body }) => ({
      ranked: await map.rank({ title, body, limit: CANDIDATES }),
      withHistory: history && (await map.rank({ title, body, limit: CANDIDATES, history })),
    }));
    const docs = files.entries
      .filter((file) => baseline.isSource(file.path, first))
      .map((file) => baseline.makeDoc(file.path, readFileSync(path.join(dir, file.path), 'utf8')));
    for (const [index, ranking] of (await Promise.all(rankings)).entries()) {
      const row = sharing[index] as Row;
      trials.push({ row, baseline: baseline.rank(docs, `${row.title}\n${row.body}`).slice(0, CANDIDATES), ...ranking });
    }
  }
  return trials;
}

function filesIn(dir: string): TreeFiles {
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

/** The release still has the bug, so the history up to its tag cannot hold the fix. */
async function historyBefore({ repo, version }: Row, clones: string): Promise<PastChange[] | null> {
  const dir = path.resolve(clones, repo.replace('/', '+'));
  if (!existsSync(dir)) return null;
  const history = new History(new Git(dir));
  for (const tag of [version, `v${version}`, `${path.basename(repo)}-${version}`]) {
    if (await history.has(`refs/tags/${tag}`)) return history.recent(`refs/tags/${tag}`);
  }
  return null;
}
