// `npm run bench -- map DIR`: how long the code map takes on the newest Django release among the issues in DIR.
import { appendFileSync, cpSync, globSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { Mapper } from '../../src/codemap/mapper.ts';
import { localVariables } from '../../src/config/env-file.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { LocalRepository } from '../../src/hosts/terminal/local-repository.ts';
import { mirrorsFor } from '../../src/workspace/mirror.ts';
import { git, removeDir, tempDir } from '../../test/support/shell.ts';
import { DEFAULT_CACHE, downloadReleases } from './releases.ts';
import { type Row, readRows, releaseName } from './rows.ts';

const BIN = new URL('../../bin/redgreen.js', import.meta.url).pathname;
const COPIES = 10;
const QUERIES = 5;

export async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, options: { cache: { type: 'string' } }, allowPositionals: true });
  if (!positionals[0]) throw new Error('Usage: npm run bench -- map DIR [--cache DIR]');
  const rows = (await readRows(positionals[0], 'python')).filter((row) => row.package === 'Django').slice(-QUERIES);
  const releases = path.join(values.cache ?? DEFAULT_CACHE, 'releases');
  await downloadReleases(rows.slice(-1), releases);
  const release = path.join(releases, releaseName(rows.at(-1) as Row));

  using resources = new DisposableStack();
  const dir = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  const env = { PATH: process.env.PATH, HOME: dir, AGENT_DATA_DIR: path.join(dir, 'data') };
  const [one, ten] = [path.join(dir, 'one'), path.join(dir, 'ten')];
  cpSync(release, one, { recursive: true });
  commit(one);

  const cold = await timeMap(one, env, []);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  const warm = await timeMap(one, env, rows);
  const command = await median(rows, ({ title, body }) =>
    execa(process.execPath, [BIN, 'locate', '--repo', one, '--', `${title}\n${body}`], { env, extendEnv: false }),
  );
  appendFileSync(path.join(one, globSync('*/*/*/*.py', { cwd: one }).sort()[0] ?? ''), '\nCHANGED = True\n');
  commit(one);
  const changed = await timeMap(one, env, []);

  // Each copy's files differ by a line, or they would be one blob and be read once.
  for (let copy = 0; copy < COPIES; copy++) {
    const folder = path.join(ten, `copy${copy}`);
    cpSync(release, folder, { recursive: true });
    for (const file of globSync('**/*.*', { cwd: folder, withFileTypes: true })) {
      if (file.isFile()) appendFileSync(path.join(file.parentPath, file.name), `\n# ${copy}\n`);
    }
  }
  commit(ten);
  const large = await timeMap(ten, env, rows);

  const table = {
    'cold index, seconds': [cold.index, 30],
    'peak memory, MB': [megabytes, 1024],
    'query on a warm index, seconds': [warm.query, 1],
    'the same as a whole `redgreen locate`, seconds': [command, null],
    'index after a one-file commit, against cold': [changed.index / cold.index, 0.1],
    'cold index of ten copies, against one': [large.index / cold.index, 12],
    'query on ten copies, against one': [large.query / warm.query, 12],
  } as const;
  console.log(`${path.basename(release)}, with ${globSync('**/*.py', { cwd: one }).length} Python files`);
  console.table(
    Object.entries(table).map(([measure, [value, limit]]) => ({ measure, value: Number(value.toPrecision(3)), limit })),
  );
  return Object.values(table).every(([value, limit]) => limit === null || value <= limit);
}

/** With threads of its own, so that starting them counts. A query includes listing the tree and checking the cache. */
async function timeMap(
  dir: string,
  env: NodeJS.ProcessEnv,
  rows: readonly Row[],
): Promise<{ index: number; query: number }> {
  await using mapper = new Mapper();
  const map = async (): ReturnType<Mapper['map']> => {
    const repository = await LocalRepository.open(dir);
    const cache = mirrorsFor(readEnvironment(localVariables(env))).of(repository.id).git.dir;
    return mapper.map(await repository.files(), cache, new AbortController().signal);
  };
  const index = await median([null], map);
  return {
    index,
    query: await median(rows, async ({ title, body }) => (await map()).rank({ title, body, limit: 10 })),
  };
}

async function median<T>(inputs: readonly T[], work: (input: T) => Promise<unknown>): Promise<number> {
  const seconds: number[] = [];
  for (const input of inputs) {
    const start = performance.now();
    await work(input);
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds.sort((a, b) => a - b)[seconds.length >> 1] ?? Number.NaN;
}

function commit(dir: string): void {
  git(dir, ['init', '--quiet']);
  git(dir, ['add', '--all', '--force']);
  git(dir, ['-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Change']);
  git(dir, ['repack', '-dq', '--window=0']);
}
