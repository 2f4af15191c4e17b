// `npm run bench -- scale DIR`: a small fix in a large repository, and in a tenth of its files. The model is scripted, and
// the fix brings its own test command, so all that grows with the repository is Redgreen's work.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sizeOfTree } from '../src/sandbox/host-files.ts';
import { shell } from '../test/support/fixtures/ecosystems.ts';
import { account } from '../test/support/github/basics.ts';
import { findings, read } from '../test/support/model/steps.ts';
import { git } from '../test/support/shell.ts';
import { MAINTAINER } from '../test/support/story/people.ts';
import type { Repo } from '../test/support/story/repo.ts';
import type { Story } from '../test/support/story/story.ts';
import { Cluster } from './postgres.ts';
import { pullsOpened, QUICK_BUG, scriptFix } from './production/tasks.ts';
import { withStory } from './with-story.ts';

const FACTOR = 10;
/** A step may grow as fast as the number of files, with some room for noise. */
const MAX_GROWTH = 12;
const MEASURE_DISK_EVERY_MS = 5000;
const MAX_TASK_SECONDS = 3600;
const TICKS_PER_SECOND = 100;
const CONFIG = 'setup: "true"\ntest: sh check.sh\n';

type Figures = Record<string, number>;

export async function run([dir]: string[]): Promise<boolean> {
  if (dir === undefined) {
    console.error('Name a clone of a large repository: npm run bench -- scale DIR');
    return false;
  }
  await using cluster = await Cluster.create();
  const measureWith = (oneIn: number): Promise<Figures> =>
    withStory({ databaseServer: cluster.url }, (story) => measure(story, path.resolve(dir), oneIn));
  const [all, tenth] = [await measureWith(1), await measureWith(FACTOR)];
  const rounded = (value: number): number => Number(value.toFixed(1));
  const rows = Object.entries(all).map(([name, value]) => {
    const small = tenth[name] ?? Number.NaN;
    return [name, { 'a tenth': rounded(small), all: rounded(value), growth: rounded(value / small) }] as const;
  });
  console.table(Object.fromEntries(rows));
  // A stage that takes under a second is mostly noise.
  return rows.every(([, row]) => row.all < 1 || row.growth <= MAX_GROWTH);
}

/** The first task fetches, installs and indexes. The second finds all that in the caches. */
async function measure(story: Story, dir: string, oneIn: number): Promise<Figures> {
  const { app, github, model } = story;
  const repo = github.createRepo({ repo: 'shell', empty: true });
  const figures: Figures = { files: fill(repo, dir, oneIn) };
  scriptFix(model, QUICK_BUG);
  for (const gate of ['reviewer', 'security']) model.on(gate, read(shell.source), findings());

  const dataDir = app.env.AGENT_DATA_DIR;
  const done = new AbortController();
  const peakDisk = largestSize(dataDir, done.signal);
  try {
    for (const task of ['first', 'second']) {
      const times = await timeTask(story, repo);
      console.error(`The ${task} task on ${figures.files} files: ${JSON.stringify(times)}`);
      for (const [name, seconds] of Object.entries(times)) figures[`${task}: ${name}`] = seconds;
    }
  } finally {
    done.abort();
  }
  const peakKilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${app.pid}/status`, 'utf8'))?.[1];
  return {
    ...figures,
    "the server's peak memory, MB": Number(peakKilobytes) / 1024,
    'peak disk, MB': (await peakDisk) / 2 ** 20,
    'disk afterwards, MB': (await sizeOfTree(dataDir)) / 2 ** 20,
  };
}

/** Commits a share of the clone's files, and then the bug. Its history is left out, so that only the files grow. */
function fill(repo: Repo, dir: string, oneIn: number): number {
  const objects = git(dir, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  writeFileSync(path.join(repo.git.dir, 'objects/info/alternates'), objects);
  const entries = repo.git
    .entries(git(dir, ['rev-parse', 'HEAD']), true)
    .filter(({ type }: { type: string }) => type === 'blob');
  // The root's files always stay, since they decide the toolchain and the checks.
  const kept = entries.filter((entry: { path: string }, i: number) => i % oneIn === 0 || !entry.path.includes('/'));
  const commit = { parents: [], message: 'Begin', author: { name: MAINTAINER } };
  const start = repo.git.writeCommit({ ...commit, tree: repo.git.writeTree(undefined, kept) });
  const files = { ...shell.files, '.github/agent.yml': CONFIG };
  repo.record.setRef(
    account(MAINTAINER),
    'refs/heads/main',
    repo.git.commitFiles(start, files, 'Add a bug', MAINTAINER),
  );
  return kept.length;
}

async function timeTask(story: Story, repo: Repo): Promise<Figures> {
  const { app } = story;
  const issue = repo.openIssue();
  await app.settled();
  app.log = '';
  const [startedAt, cpuBefore] = [performance.now(), cpuSeconds(app.pid)];
  issue.label();
  // Watch the log, since asking the server for its health would add to its CPU time.
  await app.until('a pull request', () => app.log.includes('"stage":"deliver"'), { seconds: MAX_TASK_SECONDS });
  await pullsOpened(story, [issue]);
  const stages = app.log
    .split('\n')
    .filter((line) => line.includes('A stage ended'))
    .map((line) => JSON.parse(line));
  return {
    ...Object.fromEntries(stages.map(({ stage, seconds }) => [`${stage}, s`, seconds])),
    'the whole task, s': (performance.now() - startedAt) / 1000,
    'CPU time, s': cpuSeconds(app.pid) - cpuBefore,
  };
}

/** The time of a process and of its descendants, whether they have ended or not. */
function cpuSeconds(pid: number | undefined): number {
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  return ticks.reduce((sum, each) => sum + Number(each), 0) / TICKS_PER_SECOND;
}

async function largestSize(folder: string, signal: AbortSignal): Promise<number> {
  let largest = 0;
  do largest = Math.max(largest, await sizeOfTree(folder));
  while (await sleep(MEASURE_DISK_EVERY_MS, true, { signal }).catch(() => false));
  return largest;
}
