// One whole journey, with something going wrong after each write to GitHub in turn.

import { refusal } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, solve, startPreparedWorld, startQuickWorld, TOTAL } from '../support/story/quick.ts';

const TIMEOUT_MS = 480_000;
const MAX_WRITES = 25;

/** Equal for the repeats of one write. Edits of a running task's status count as one, since their number varies. */
function nameOf({ method, path, body }) {
  // Asking for a missed webhook and editing a check that was found again are left out: only a crash causes those.
  const isIgnored = path.startsWith('/api/v3/app/') || path.endsWith('git-upload-pack');
  const isCheckUpdate = method === 'PATCH' && path.includes('/check-runs/');
  if (method === 'GET' || isIgnored || isCheckUpdate || body?.query?.startsWith('query')) return null;
  const marker = /^<!-- redgreen:.*? -->/.exec(body?.body)?.[0];
  const isRunning = method === 'PATCH' && body.body?.includes('is working on this');
  return [method, path, marker, body?.external_id, body?.query, isRunning].filter(Boolean).join(' ');
}

/** Calls `onWrite` once after each write has taken effect, and answers that write with a 502. */
function afterEachWrite({ github, repo }, onWrite) {
  const hit = new Set();
  github.server.afterwards.push(async (request) => {
    const name = nameOf(request);
    const write = name?.endsWith('git-receive-pack') ? `push ${repo.botPushes.length}` : name;
    if (!write || hit.has(write)) return undefined;
    hit.add(write);
    await onWrite();
    return refusal(502, 'Server Error');
  });
  return hit;
}

async function journey({ repo, model }, until) {
  solve(model);
  const issue = repo.askForFix();
  await until(() => issue.botText.includes('Opened #'));

  const { pull } = issue;
  pull.review(MAINTAINER, 'changes_requested', [{ path: TOTAL, line: 1, body: 'Say what it does.' }]);
  const replies = [{ comment: pull.record.reviewComments[0].id, done: true, text: 'Said.' }];
  model.on('code', addNote('adds numbers', { replies }));
  await until(() => pull.botText.includes('Pushed '));
}

function expectOneOfEverything({ repo, model }, hit) {
  const [pull, ...others] = repo.botPulls;
  expect(others).toEqual([]);
  expect(repo.botPushes.map(({ ref, after }) => [ref, after])).toEqual(
    pull.commits.map((sha) => ['refs/heads/agent/issue-1', sha]),
  );
  expect(pull.commits).toHaveLength(2);
  expect(repo.record.checks.map(({ sha, name, conclusion }) => [sha, name, conclusion]).sort()).toEqual(
    pull.commits.flatMap((sha) => Object.keys(ALL_GREEN).map((gate) => [sha, `agent/${gate}`, 'success'])).sort(),
  );
  expect(repo.botComments.map(({ issue }) => issue.number)).toEqual([1, pull.number]);
  expect(pull.threads).toMatchObject([{ isResolved: true, replies: [expect.stringContaining('Said.')] }]);
  expect([pull.record.assignees.length, model.tasks.length]).toEqual([1, 2]);
  expect(hit.size).toBeGreaterThanOrEqual(17);
}

test('every write takes effect and then loses its answer', async () => {
  const world = await startPreparedWorld({ alone: true });
  const hit = afterEachWrite(world, () => {});

  await journey(world, async (isDone) => {
    await world.app.until('the task to end', isDone);
    await world.app.settled();
  });

  expectOneOfEverything(world, hit);
  expect(world.model.timesAsked('code')).toBe(2);
});

longTest(
  'the process dies after every write, and is started again',
  async () => {
    const world = await startQuickWorld({ embedded: true });
    const { app } = world;
    let [starting, dying] = [Promise.resolve(), null];
    const hit = afterEachWrite(world, () => {
      dying ??= starting.then(() => app.kill());
      return dying;
    });

    const isIdle = () =>
      fetch(`${app.url}/healthz`).then(
        async (answer) => (await answer.json()).pending === 0 && !dying,
        () => false,
      );

    await journey(world, async (isDone) => {
      while ((await app.until('a write', () => (dying ? 'struck' : isDone() && isIdle()))) === 'struck') {
        await dying;
        expect(hit.size).toBeLessThanOrEqual(MAX_WRITES);
        [starting, dying] = [app.start(), null];
        await starting;
      }
      await app.settled();
    });

    expectOneOfEverything(world, hit);
  },
  TIMEOUT_MS,
);
