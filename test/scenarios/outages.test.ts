import { sql } from 'kysely';
import { throttles } from '../support/github/faults.ts';
import { findings, meanwhile } from '../support/model/steps.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  askBack,
  HAND_FIX,
  inDatabase,
  pause,
  QUESTION,
  shows,
  solve,
  startQuickWorld,
} from '../support/story/quick.ts';

const loseJobs = (app) => inDatabase(app, ({ db }) => sql`delete from pgboss.job`.execute(db));

test('an issue is labelled while the App is down: picked up once, after the restart', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  model.on('triage', askBack);
  await app.stop();
  const issue = repo.askForFix();
  // Pushes it off the first page of GitHub's log.
  for (let i = 0; i < 100; i++) issue.edit({ title: `Title ${i}` });
  await github.hooks.drained();

  await app.start();
  await shows(app, issue, QUESTION);
  await app.settled();

  expect(model.tasks).toHaveLength(1);
  expect(github.hooks.log.filter(({ redelivery, payload }) => redelivery && payload.action === 'labeled')).toHaveLength(
    1,
  );
});

test("the task outlives its token's hour: a fresh token at delivery", async () => {
  const { github, repo, model, app } = await startQuickWorld();
  solve(
    model,
    meanwhile(() => github.server.auth.expire(repo.record.installation)),
  );

  const issue = repo.askForFix();
  await app.settled();

  expect([issue.pull.conclusions, model.timesAsked('code')]).toEqual([ALL_GREEN, 1]);
});

test('the worker dies mid-stage and its job is lost: the task resumes, and its checks conclude', async () => {
  const { repo, model, app } = await startQuickWorld();
  const thinking = pause(app);
  model.on('reviewer', thinking, findings());
  const pull = repo.openPull({ files: HAND_FIX });
  pull.comment('/agent review');
  await thinking.reached();

  await app.kill();
  thinking.release();
  await loseJobs(app);
  await app.start();
  await shows(app, pull, 'Checked');

  expect([pull.conclusions, repo.record.checks.length, model.tasks.length]).toEqual([ALL_GREEN, 3, 1]);
});

test('a task that waits out a rate limit holds no worker, survives the loss of its job, and repeats no model work', async () => {
  const { repo, model, app } = await startQuickWorld();
  solve(model);
  const throttle = repo.suffers(throttles(/^POST .*\/pulls$/, 4));
  const issue = repo.askForFix();
  await app.until('the rate limit', () => throttle.hits > 0);
  await app.settled();

  await inDatabase(app, async ({ db }) => {
    await sql`delete from pgboss.job`.execute(db);
    // Otherwise the report that is still owed would bring the thread back.
    await sql`update tasks set reported_revision = revision`.execute(db);
  });
  await app.start();
  await shows(app, issue, 'Opened #');

  expect([issue.pull.conclusions, model.timesAsked('code'), throttle.hits]).toEqual([ALL_GREEN, 1, 1]);
});

test('50 issues labelled at once; GitHub sends 403 with Retry-After: wait and go on, with no model work repeated', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('triage', askBack);
  const throttle = repo.suffers(throttles(/^POST .*\/comments$/, 3));

  const issues = Array.from({ length: 50 }, () => repo.askForFix());
  await app.until('every question', () => issues.every(({ botText }) => botText.includes(QUESTION)));
  await app.settled();

  expect(throttle.hits).toBeGreaterThan(0);
  expect(throttle.hits).toBeLessThan(10);
  expect(model.timesAsked('triage')).toBe(50);
  expect(issues.map(({ botComments }) => botComments.length)).toEqual(Array(50).fill(2));
});
