import fs from 'node:fs';
import path from 'node:path';
import { sql } from 'kysely';
import { shell } from '../support/fixtures/ecosystems.ts';
import { throttles } from '../support/github/faults.ts';
import { apiError } from '../support/model/quirks.ts';
import { findings, meanwhile, say } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  askBack,
  HAND_FIX,
  inDatabase,
  pause,
  QUESTION,
  solve,
  startPreparedWorld,
  startQuickWorld,
  waitForComment,
} from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

const loseJobs = (app) => inDatabase(app, ({ db }) => sql`delete from pgboss.job`.execute(db));

test('each obstacle ends in a comment with its cause and the next step, and the task goes on once it is fixed', async () => {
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
});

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

test('50 issues labelled at once; GitHub sends 403 with Retry-After: wait and go on, with no model work repeated', async () => {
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
});
