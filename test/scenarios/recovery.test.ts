import fs from 'node:fs';
import path from 'node:path';
import { shell } from '../support/fixtures/ecosystems.ts';
import { apiError } from '../support/model/quirks.ts';
import { bash, findings, meanwhile, say } from '../support/model/steps.ts';
import { isRunning, removeDir } from '../support/shell.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN, PROVEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

test('a SIGTERM and a kill each cost one stage, even when the mirror is lost too', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  const seconds = `501.${process.pid}`;
  const killed = Promise.withResolvers();
  model
    .on('reproduce', shell.reproduce)
    .on('code', bash(`sleep ${seconds}`))
    .on('code', shell.fix);
  model.on(
    'reviewer',
    meanwhile(() => app.kill().then(killed.resolve)),
    findings(),
  );
  const issue = repo.askForFix();

  await app.until('the command to start', () => isRunning(seconds));
  expect(await app.stop()).toBe(0);
  expect(isRunning(seconds)).toBe(false);

  await app.start();
  await killed.promise;
  removeDir(path.join(app.env.AGENT_DATA_DIR, 'mirrors'));
  await app.start();
  await app.settled();

  expect(['triage', 'reproduce', 'code'].map(model.timesAsked)).toEqual([1, 1, 2]);
  expect([issue.botComments.length, repo.botPushes.length]).toEqual([1, 1]);
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  expect(issue.pull.body).toContain('(suite-level)');
  expect(await issue.pull.proof()).toEqual(PROVEN);
});

test('each obstacle ends in a comment with its cause and the next step, and the task goes on once it is mended', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell', empty: true });
  const outage = {
    refuse: ({ stage }) => stage === 'reviewer' && apiError(503, null, 'Down.', {}, { 'retry-after-ms': '1' }),
  };
  let makesSense = false;
  const [writeTest, handIn] = shell.reproduce;
  model.on('reproduce', ({ results }) => (makesSense ? (results.length ? handIn : writeTest) : say('Lorem ipsum.')));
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
