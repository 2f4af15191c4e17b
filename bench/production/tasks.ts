import { setTimeout as sleep } from 'node:timers/promises';
import { calculator, FIXED_SUM, NEW_TEST, NEW_TEST_TEXT, SUM } from '../../test/support/fixtures/calculator.ts';
import { shell } from '../../test/support/fixtures/ecosystems.ts';
import type { Script } from '../../test/support/model/script.ts';
import { submit, write } from '../../test/support/model/steps.ts';
import type { Story } from '../../test/support/story/story.ts';
import type { Issue } from '../../test/support/story/thread.ts';

const LOOK_EVERY_MS = 10;
const TIMEOUT_MS = 10 * 60_000;

type File = readonly [path: string, content: string];

/** A repository with a bug, and what the model writes to fix it. */
export interface Bug {
  /** Options for `createRepo`. */
  readonly repo: object;
  readonly test: File;
  readonly fix: File;
  readonly commentMark: string;
}

/** A package that `node --test` tests. */
export const NODE_BUG: Bug = { repo: {}, test: [NEW_TEST, NEW_TEST_TEXT], fix: [SUM, FIXED_SUM], commentMark: '//' };

/** Its tests take almost no time. The JavaScript beside them gives the code map something to parse. */
export const QUICK_BUG: Bug = {
  repo: {
    repo: 'shell',
    files: { [SUM]: calculator.files[SUM] },
    config: `${shell.files['.github/agent.yml']}max_open_pull_requests: 100\n`,
  },
  test: [shell.testFile, shell.reproduce[0].args.content],
  fix: [shell.source, shell.files[shell.source].replace('  shift\n', '')],
  commentMark: '#',
};

/** Each task writes files of its own, so that none finds its trees or test results in a cache. */
export function scriptFix(model: Script, { test, fix, commentMark }: Bug): void {
  const writing =
    ([path, content]: File) =>
    ({ task }: { task: string }): unknown =>
      write(path, `${content}${commentMark} ${task}\n`);
  model.on('reproduce', writing(test), submit({ files: [test[0]] })).on('code', writing(fix), submit({}));
}

export function slowDown(model: Script, milliseconds: number): void {
  const answer = model.answer.bind(model);
  model.answer = async (request) => answer(await sleep(milliseconds, request));
}

/** Resolves as soon as each issue has its pull request. A draft is a task that did not go the whole way. */
export async function pullsOpened({ app, world }: Story, issues: readonly Issue[]): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (const issue of issues) {
    while (!issue.pull) {
      const isUp = [app, ...world.workers].every(({ isRunning }) => isRunning);
      if (!isUp || Date.now() > deadline) throw new Error(`Issue ${issue.number} got no pull request.`);
      await sleep(LOOK_EVERY_MS);
    }
    if (issue.pull.isDraft) throw new Error(`The pull request for issue ${issue.number} is a draft.`);
  }
}
