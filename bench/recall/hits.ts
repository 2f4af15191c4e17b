// `npm run bench -- recall DIR`: how often likely files hit, with each Python project's issues taken in order.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Mapper } from '../../src/codemap/mapper.ts';
import { namedPaths } from '../../src/codemap/signals/mentions.ts';
import { saveTrajectory } from '../../src/features/learning/record-task.ts';
import { findRelated, likelyFiles } from '../../src/features/learning/related.ts';
import { foldersOf } from '../../src/features/learning/text-index.ts';
import { openStore } from '../../src/store/open.ts';
import type { Store } from '../../src/store/store.ts';
import { removeDir, tempDir } from '../../test/support/shell.ts';
import { DEFAULT_CACHE, downloadReleases } from '../locate/releases.ts';
import { type Row, readRows, releaseName } from '../locate/rows.ts';
import { filesIn, mapFolder } from '../locate/trials.ts';
import { asFinishedTask } from './past-task.ts';

const TARGET_RATIO = 2;
const TOP = 5;

type Guesses = Record<string, readonly string[]>;

export async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: { cache: { type: 'string' } }, allowPositionals: true });
  if (!positionals[0]) throw new Error('Usage: npm run bench -- recall DIR [--cache DIR]');
  const cacheDir = values.cache ?? DEFAULT_CACHE;
  const numberOf = ({ id }: Row): number => Number(id.split('-').at(-1));
  const rows = (await readRows(positionals[0], 'python')).sort((a, b) => numberOf(a) - numberOf(b));
  await downloadReleases(rows, path.join(cacheDir, 'releases'));

  await using resources = new AsyncDisposableStack();
  const dataDir = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  const { store } = resources.use(await openStore({ dataDir, databaseUrl: null, onError: console.error }));
  const mapper = resources.use(new Mapper());
  const results: { row: Row; guesses: Guesses }[] = [];
  for (const [project, issues] of Map.groupBy(rows, ({ repo }) => repo)) {
    const treeOf = treeReader(cacheDir);
    for (const [index, row] of issues.entries()) {
      const files = treeOf(row);
      if (index > 0 && files) {
        const guesses = await guess(
          row,
          issues.slice(0, index),
          files.entries.map((file) => file.path),
          store,
        );
        const map = await mapper.map(files, mapFolder(cacheDir, row), new AbortController().signal);
        const ranked = await map.rank({ title: row.title, body: row.body, limit: TOP });
        results.push({ row, guesses: { ...guesses, 'the locator': ranked.map((file) => file.path) } });
      }
      await saveTrajectory(store, asFinishedTask(row, project));
    }
  }

  const hits = (name: string, top = TOP): number =>
    results.filter(({ row, guesses }) => guesses[name]?.slice(0, top).some((file) => row.gold_files.includes(file)))
      .length;
  console.log(
    `Hits among ${results.length} issues that have an earlier one and a release (likely files: at least ${TARGET_RATIO} times the baseline's)`,
  );
  const names = Object.keys(results[0]?.guesses ?? {});
  console.table(Object.fromEntries(names.map((name) => [name, { 'top 1': hits(name, 1), 'top 5': hits(name) }])));
  return hits('likely files') >= TARGET_RATIO * hits('baseline');
}

function treeReader(cacheDir: string): (row: Row) => ReturnType<typeof filesIn> | null {
  const known = new Map<string, ReturnType<typeof filesIn> | null>();
  return (row) => {
    const dir = path.join(cacheDir, 'releases', releaseName(row));
    if (!known.has(dir)) known.set(dir, existsSync(dir) ? filesIn(dir) : null);
    return known.get(dir) ?? null;
  };
}

async function guess(row: Row, earlier: readonly Row[], paths: readonly string[], store: Store): Promise<Guesses> {
  const [named, existing] = [namedPaths(paths, row), new Set(paths)];
  const subject = { title: row.title, body: row.body, labels: [], paths: named };
  const related = await findRelated({ store, repositoryId: row.repo, before: null, warn: console.warn }, subject);
  const work = related.map(({ task, relatedness }) => ({ paths: task.paths, relatedness }));
  return {
    baseline: byBaseline(row, named, earlier),
    'likely files': likelyFiles(work, named, existing),
    'from related tasks alone': likelyFiles(work, [], existing),
    'from named paths alone': likelyFiles([], named, existing),
  };
}

/** The files of the three tasks with the most shared folders × 3 + shared keywords. These issues have no labels. */
function byBaseline(row: Row, named: readonly string[], earlier: readonly Row[]): string[] {
  const keywords = ({ title, body }: Row): Set<string> => new Set(`${title} ${body}`.toLowerCase().match(/[a-z]{4,}/g));
  const [words, folders] = [keywords(row), foldersOf(named)];
  const related = earlier
    .map((task) => ({
      task,
      score: 3 * foldersOf(task.gold_files).intersection(folders).size + keywords(task).intersection(words).size,
    }))
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((a, b) => b.score - a.score)
    .slice(0, 3);
  return [...new Set(related.flatMap(({ task }) => task.gold_files))];
}
