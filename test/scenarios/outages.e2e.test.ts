import fs from 'node:fs';
import path from 'node:path';
import { sql } from 'kysely';
import { shell } from '../support/fixtures/ecosystems.ts';
import { Counted, refusal } from '../support/github/basics.ts';
import { throttles } from '../support/github/faults.ts';
import { toReply } from '../support/github/paging.ts';
import { longTest } from '../support/long.ts';
import { apiError } from '../support/model/quirks.ts';
import { findings, meanwhile, say } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  addNote,
  askBack,
  FIXED_TOTAL,
  HAND_FIX,
  inDatabase,
  pause,
  QUESTION,
  solve,
  startPreparedWorld,
  startQuickWorld,
  TOTAL,
  waitForComment,
} from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

const loseJobs = (app) => inDatabase(app, ({ db }) => sql`delete from pgboss.job`.execute(db));

longTest(
  'each obstacle ends in a comment with its cause and the next step, and the task goes on once it is fixed',
  async () => {
    const { repo, model, app } = await startWorld({ repo: 'shell', empty: true });
    const outage = {
      refuse: ({ stage }) => stage === 'reviewer' && apiError(503, null, 'Down.', {}, { 'retry-after-ms': '1' }),
    };
    let makesSense = false;
    const [writeTest, submitTest] = shell.reproduce;
    model.on('reproduce', ({ results }) =>
      makesSense ? (results.length ? submitTest : writeTest) : say('Lorem ipsum.'),
    );
    const issue = repo.askForFix();
    const retry = () => answerTo(issue, '/agent retry', app);

    await app.settled();
    expect(issue.botComments.at(-1)).toMatch(/The repository is empty.*\/agent retry/s);

    const failingInstall = 'test: sh check.sh\nsetup: echo No space left; exit 1';
    repo.push('main', { ...shell.files, '.github/agent.yml': failingInstall }, 'Begin');
    expect(await retry()).toMatch(/do not install.*No space left.*set `setup`.*\/agent retry/s);

    repo.push('main', shell.files, 'Install nothing');
    expect(await retry()).toMatch(/reproduce stage could not finish.*no valid tool call.*\/agent retry/s);

    makesSense = true;
    model.on('code', shell.fix).quirk(outage);
    expect(await retry()).toMatch(/reviewer stage could not finish.*503.*\/agent retry/s);

    outage.refuse = () => false;
    const hook = path.join(repo.git.dir, 'hooks', 'pre-receive');
    fs.mkdirSync(path.dirname(hook), { recursive: true });
    fs.writeFileSync(hook, '#!/bin/sh\necho Closed for the holidays; exit 1\n', { mode: 0o755 });
    expect(await retry()).toMatch(/Closed for the holidays.*\/agent retry/s);

    expect(model.tasks).toHaveLength(1);
    expect(['code', 'tester', 'security'].map(model.timesAsked)).toEqual([1, 1, 1]);
    expect([repo.botPushes, repo.botPulls, repo.record.checks]).toEqual([[], [], []]);
  },
);

test('a task whose install is refused a host names it, with the remedy, and asks no coder', async () => {
  const config = 'setup: git ls-remote https://packages.invalid/tools.git\n';
  const { repo, model, app } = await startQuickWorld({ config });

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toMatch(/refused access to packages\.invalid/);
  expect(issue.botText).toContain('AGENT_EGRESS_ALLOW');
  expect(model.stages).not.toContain('code');
  expect(repo.botPushes).toEqual([]);
});

// See support/github/lag.ts for the switches.
describe('while GitHub lags', () => {
  let lag = {};
  afterEach(() => Object.assign(lag, { tokens: 0, refs: 0, reads: 0 }));

  async function startLagging(switches) {
    const world = await startPreparedWorld();
    lag = Object.assign(world.github.server.lag, switches);
    return world;
  }

  const isGreen = (pull) => pull?.checks.filter(({ conclusion }) => conclusion === 'success').length === 3;

  test('a label becomes one pull request while tokens, refs and reads all lag', async () => {
    const { repo, model, app } = await startLagging({ tokens: 300, refs: 300, reads: 600 });
    solve(model);

    const issue = repo.askForFix();
    await app.until('the pull request', () => issue.botText.includes('Opened #'));
    await app.settled();

    expect([repo.botPulls.length, issue.botCommentCount, issue.pull.conclusions]).toEqual([1, 1, ALL_GREEN]);
    expect(issue.pull.record.assignees).toHaveLength(1);
  });

  longTest('a push, a review and a CI run are acted on although GitHub does not show them yet', async () => {
    const { github, repo, model, app } = await startLagging({});
    const pull = await fixedIssue(github, model, app);
    const pullRef = `refs/pull/${pull.number}/head`;

    // The API shows the old head once, and the pull ref never moves.
    const old = pull.head;
    const stale = ({ route }, proceed) => {
      if (stale.isDone || route !== `GET /repos/${repo.record.fullName}/pulls/${pull.number}`) return undefined;
      stale.isDone = true;
      const reply = proceed();
      reply.body.head.sha = old;
      return reply;
    };
    repo.injectFault(stale);
    pull.push({ [TOTAL]: `${FIXED_TOTAL}# by hand\n` }, 'Say more');
    repo.git.run(['update-ref', pullRef, old]);
    await app.until('checks on the new head', () => isGreen(pull));

    lag.reads = 600;
    model.on('code', addNote('reviewed')).on('code', addNote('repaired'));
    pull.review(MAINTAINER, 'commented', [{ path: TOTAL, line: 1, body: 'Say what it does.' }]);
    await app.until('the revision', () => pull.commits.length === 3 && isGreen(pull));
    await app.settled();

    const noRuns = toReply(new Counted('workflow_runs', []), 'GET', new URL(repo.record.api));
    repo.injectFault(({ route }) => route.endsWith('/runs') && noRuns);
    repo.finishCi({ sha: pull.head, conclusion: 'failure' });
    await app.until('the repair', () => pull.commits.length === 4 && isGreen(pull));
    await app.settled();

    expect(pull.botComments).toEqual(Array(2).fill(expect.stringContaining('Pushed ')));
  });

  test('a refusal to read agent.yml is not taken for having none', async () => {
    const { github, model, app } = await startLagging({});
    const repo = github.createRepo({ repo: 'shell', name: 'renamed-label', config: 'label: please\n' });
    let refusals = 0;
    repo.injectFault(({ route }) => route.endsWith('/contents/.github') && refusals++ < 2 && refusal(404, 'Not Found'));

    const issue = repo.askForFix();
    await app.settled();

    expect([refusals > 2, issue.botCommentCount, model.tasks]).toEqual([true, 0, []]);
  });
});

test('an issue is labelled while the App is down: picked up once, after the restart', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  await app.stop();
  const issue = repo.askForFix();
  // Pushes it off the first page of GitHub's log.
  for (let i = 0; i < 100; i++) issue.edit({ title: `Title ${i}` });
  await github.hooks.drained();

  await app.start();
  await waitForComment(app, issue, QUESTION);
  await app.settled();

  expect(model.tasks).toHaveLength(1);
  expect(github.hooks.log.filter(({ redelivery, payload }) => redelivery && payload.action === 'labeled')).toHaveLength(
    1,
  );
});

test("the task outlives its token's hour: a fresh token at delivery", async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  solve(
    model,
    meanwhile(() => github.server.auth.expire(repo.record.installation)),
  );

  const issue = repo.askForFix();
  await app.settled();

  expect([issue.pull.conclusions, model.timesAsked('code')]).toEqual([ALL_GREEN, 1]);
});

test('the worker dies mid-stage and its job is lost: the task resumes, and its checks conclude', async () => {
  const { repo, model, app } = await startPreparedWorld();
  const thinking = pause(app);
  model.on('reviewer', thinking, findings());
  const pull = repo.openPull({ files: HAND_FIX });
  pull.comment('/agent review');
  await thinking.reached();

  await app.kill();
  thinking.release();
  await loseJobs(app);
  await app.start();
  await waitForComment(app, pull, 'Checked');

  expect([pull.conclusions, repo.record.checks.length, model.tasks.length]).toEqual([ALL_GREEN, 3, 1]);
});

test('a task that waits out a rate limit holds no worker, survives the loss of its job, and repeats no model work', async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(model);
  const throttle = repo.injectFault(throttles(/^POST .*\/pulls$/, 4));
  const issue = repo.askForFix();
  await app.until('the rate limit', () => throttle.hits > 0);
  await app.settled();

  await inDatabase(app, async ({ db }) => {
    await sql`delete from pgboss.job`.execute(db);
    // Otherwise the report that is still owed would bring the thread back.
    await sql`update tasks set reported_revision = revision`.execute(db);
  });
  await app.start();
  await waitForComment(app, issue, 'Opened #');

  expect([issue.pull.conclusions, model.timesAsked('code'), throttle.hits]).toEqual([ALL_GREEN, 1, 1]);
});

longTest(
  '50 issues labelled at once; GitHub sends 403 with Retry-After: wait and go on, with no model work repeated',
  async () => {
    const { repo, model, app } = await startPreparedWorld();
    model.on('triage', askBack);
    const throttle = repo.injectFault(throttles(/^POST .*\/comments$/, 3));

    const issues = Array.from({ length: 50 }, () => repo.askForFix());
    await app.until('every question', () => issues.every(({ botText }) => botText.includes(QUESTION)));
    await app.settled();

    expect(throttle.hits).toBeGreaterThan(0);
    expect(throttle.hits).toBeLessThan(10);
    expect(model.timesAsked('triage')).toBe(50);
    expect(issues.map(({ botComments }) => botComments.length)).toEqual(Array(50).fill(2));
  },
);
