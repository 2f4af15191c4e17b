import { shell } from '../support/fixtures/ecosystems.ts';
import { bash, submit } from '../support/model/steps.ts';
import { isRunning } from '../support/shell.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, issueOf, pause, startQuickWorld, TOTAL, waitForWebhooks } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

test('closing the issue spares the requests on its pull request, and closing that drops them', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  const issue = issueOf(repo);
  const [first, second] = [pause(app), pause(app)];
  model.on('code', first, addNote('one')).on('code', second, addNote('two'));

  pull.comment('/agent retry Add note one.');
  await first.reached();
  pull.comment('/agent retry Add note two.');
  await waitForWebhooks(app, pull);
  issue.comment('/agent retry Add note three.');
  issue.close();
  await waitForWebhooks(app, issue);
  first.release();
  await second.reached();
  expect(pull.read(TOTAL)).toContain('# one');

  issue.edit({ state: 'open' });
  pull.close();
  await app.settled();
  expect([model.tasks.length, repo.botPushes.length, repo.botPulls.length]).toEqual([3, 2, 1]);
});

test('one task waits for an answer, a better plan and two approvals, across a restart', async () => {
  const config = 'test: sh check.sh\nplan_approval: true\npush_approval: always';
  const { repo, model, app } = await startWorld({ repo: 'shell', config });
  model.on('triage', submit({ question: 'Which numbers?' })).on('triage', submit({}));
  model.on('plan', submit({ approach: 'Rewrite it all.' })).on('plan', submit({ approach: 'Drop the shift.' }));
  model.on('reproduce', shell.reproduce).on('code', shell.fix);

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botComments.at(-1)).toContain('Which numbers?');

  expect(await answerTo(issue, '/agent retry One, two and three.', app)).toContain('Rewrite it all.');
  expect(await answerTo(issue, '/agent retry Do less.', app)).toContain('Drop the shift.');
  expect(model.timesAsked('reproduce')).toBe(0);

  expect(await answerTo(issue, '/agent approve', app)).toMatch(/waits for approval to be pushed.*- {2}shift/s);
  expect(model.prompts('code')[0]).toMatch(/One, two and three.*Do less.*Drop the shift/s);
  expect(repo.botPushes).toEqual([]);

  const asked = model.requests.length;
  await app.stop();
  await app.start();
  await answerTo(issue, '/agent approve', app);

  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  expect([model.tasks.length, model.requests.length]).toEqual([1, asked]);
});

test('/agent plan holds the work, and /agent stop ends a running command', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  const seconds = `500.${process.pid}`;
  model.on('reproduce', bash(`sleep ${seconds}`));
  const issue = repo.openIssue();

  expect(await answerTo(issue, '/agent plan', app)).toMatch(/Make the smallest change.*Route.*Limits/s);
  issue.comment('/agent approve');
  await app.until('the command to start', () => isRunning(seconds));
  await answerTo(issue, '/agent stop', app);

  expect(isRunning(seconds)).toBe(false);
  expect(issue.botText).toContain('Stopped on request.');
  expect(model.stages).toEqual(['triage', 'plan', 'reproduce']);
});
