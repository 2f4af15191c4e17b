import path from 'node:path';
import { shell } from '../support/fixtures/ecosystems.ts';
import { bash, findings, meanwhile } from '../support/model/steps.ts';
import { isRunning, removeDir } from '../support/shell.ts';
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
