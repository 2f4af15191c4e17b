import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nodeTests } from '../../test/support/fixtures/calculator.ts';
import { bareEnv, removeDir, run, signedBy, tempDir } from '../../test/support/shell.ts';
import type { Repo } from '../../test/support/story/repo.ts';
import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import { type Figure, inRounds, type Setting } from './measure.ts';
import { NODE_BUG, pullsOpened, scriptFix } from './tasks.ts';

const MAX_RATIO = 1.15;
const SCRIPT = fileURLToPath(new URL('./by-hand.sh', import.meta.url));
/** With the starts of Node, the suite takes about 5 s. */
const SLOW_TEST = nodeTests('', { 'takes its time': 'return new Promise((resolve) => setTimeout(resolve, 4700))' });

export async function pullRequest({ databaseServer, isQuick }: Setting): Promise<Figure[]> {
  using resources = new DisposableStack();
  const log = join(resources.adopt(tempDir('redgreen-bench-'), removeDir), 'processes');
  const env = { NODE_OPTIONS: `--import ${new URL('./log-processes.ts', import.meta.url)}`, PROCESS_LOG: log };
  return await withStory({ databaseServer, env }, async (story) => {
    const repo = story.github.createRepo({ files: { 'test/slow.test.js': SLOW_TEST } });
    scriptFix(story.model, NODE_BUG);
    await byRedgreen(story, repo);
    writeFileSync(log, '');
    const rounds = isQuick ? 1 : 3;
    const { product, baseline } = await inRounds(rounds, {
      product: () => byRedgreen(story, repo),
      baseline: () => byHand(story, repo),
    });
    console.error(`  ${describeProcesses(readFileSync(log, 'utf8').trim().split('\n'), rounds)}`);
    return [
      {
        name: 'Label to pull request',
        unit: ' s',
        value: product,
        baseline: { name: 'A shell script', value: baseline },
        target: `${MAX_RATIO} times at most`,
        isMet: product <= baseline * MAX_RATIO,
      },
    ];
  });
}

/** Each `bwrap` is one start of a sandbox. What runs inside it is not counted. */
function describeProcesses(programs: readonly string[], tasks: number): string {
  const perTask = ({ length }: readonly string[]): number => Math.round(length / tasks);
  const counts = Array.from(Map.groupBy(programs, String), ([name, starts]) => `${perTask(starts)} ${name}`);
  return `a task starts ${perTask(programs)} processes: ${counts.join(', ')}`;
}

async function byRedgreen(story: Story, repo: Repo): Promise<number> {
  const issue = repo.openIssue();
  await story.app.settled();
  const seconds = await secondsFor(() => pullsOpened(story, [issue.label()]));
  await story.app.settled();
  return seconds;
}

async function byHand({ world, app }: Story, { record, git }: Repo): Promise<number> {
  const { test, fix } = NODE_BUG;
  const cwd = tempDir('by-hand-', world.dir);
  const token = world.github.auth.mint(record.installation, {}).text;
  const env = {
    ...bareEnv(cwd),
    ...signedBy('maintainer'),
    MIRROR: `${cwd}/mirror.git`,
    REMOTE: `${world.github.url}/${record.fullName}.git`,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'http.extraHeader',
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
    ...{ TEST: test[0], TEST_TEXT: `${test[1]}// ${randomUUID()}\n`, FIX: fix[0], FIX_TEXT: fix[1] },
  };
  const must = async (...argv: string[]): Promise<void> => {
    const { code, stdout, stderr } = await run(argv, { cwd, env });
    if (code !== 0) throw new Error(`${argv.join(' ')} failed:\n${stdout}${stderr}`);
  };
  await must('git', 'clone', '--bare', git.dir, env.MIRROR);
  const seconds = await secondsFor(() => must('sh', SCRIPT));
  await app.settled();
  return seconds;
}

async function secondsFor(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
