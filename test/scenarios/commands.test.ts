import { shell } from '../support/fixtures/ecosystems.ts';
import { bash, submit } from '../support/model/steps.ts';
import { isRunning } from '../support/shell.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  addNote,
  askBack,
  issueOf,
  pause,
  QUESTION,
  solve,
  startQuickWorld,
  TOTAL,
  waitForComment,
  waitForWebhooks,
} from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

test('each command that has nothing to do says why, and is acknowledged', async () => {
  const { repo, model, app } = await startQuickWorld();
  const issue = repo.openIssue();
  const answers = {
    '/AGENT Help': '| `/agent update` |',
    '/agent stauts': 'Did you mean `/agent status`?',
    '/agent status': 'no task here',
    '/agent stop': 'Nothing is running',
    '/agent approve': 'Nothing here is waiting',
    '/agent publish': 'nothing to publish',
    '/agent ask': 'Put the question after',
    '/agent review': 'works on a pull request',
    '/agent update': 'works on a pull request',
  };

  for (const [command, answer] of Object.entries(answers))
    expect(await answerTo(issue, command, app)).toContain(answer);

  const commands = issue.record.comments.filter(({ body }) => body in answers);
  expect(commands.map(({ reactions }) => reactions.map(({ content }) => content))).toEqual(
    commands.map(() => ['eyes']),
  );
  expect(repo.record.labels.map(({ name }) => name)).toEqual(['agent:fix']);
  expect(model.tasks).toEqual([]);
});

test('a stop that follows at once is not overtaken by its fix, and one that comes late spares a newer fix', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const thinking = pause(app);
  model.on('triage', thinking, askBack);
  const issue = repo.openIssue();

  issue.comment('/agent fix');
  issue.comment('/agent stop');
  await app.settled();
  expect(issue.botText).not.toContain('Nothing is running');

  const [late] = github.hooks.capture(() => issue.comment('/agent stop'));
  late.payload.comment.created_at = '2020-01-01T00:00:00Z';
  issue.comment('/agent fix');
  await thinking.reached();
  await github.hooks.deliver(late);
  await waitForComment(app, issue, 'Nothing is running');
  thinking.release();
  await app.settled();
  expect(issue.botText).toContain(QUESTION);
});

test('a repeat of the running request is dropped, and a question neither waits for it nor replaces it', async () => {
  const { repo, model, app } = await startQuickWorld();
  const thinking = pause(app);
  model.on('triage', thinking, askBack).on('answer', submit({ answer: `It is in ${TOTAL}:1.` }));
  const issue = repo.askForFix();
  await thinking.reached();

  for (const command of ['/agent fix', '/agent retry', '/agent ask Where is total?']) issue.comment(command);
  await waitForComment(app, issue, `It is in ${TOTAL}:1.`);
  thinking.release();
  await app.settled();

  expect(model.stages).toEqual(['triage', 'answer']);
  expect(issue.botText).toContain(QUESTION);
});

test('a plan waits for approval, even after a stop and a retry', async () => {
  const { repo, model, app } = await startQuickWorld();
  solve(model);
  const issue = repo.openIssue();

  expect(await answerTo(issue, '/agent plan', app)).toContain('waits for approval');
  await answerTo(issue, '/agent stop', app);
  expect(await answerTo(issue, '/agent retry', app)).toContain('waits for approval');
  expect(model.stages).not.toContain('code');

  await answerTo(issue, '/agent approve', app);
  expect(await answerTo(issue, '/agent fix', app)).toContain(`#${issue.pull.number} is already open`);
});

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

test('a closed pull request is a "no"; asked again, the work gets a new one, which a stop on the old one spares', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const old = await fixedIssue(github, model, app);
  const [issue, head, thinking] = [issueOf(repo), old.head, pause(app)];
  model.on('triage', thinking, submit({})).on('code', addNote('again'));

  old.close();
  expect(await answerTo(old, '/agent retry Once more.', app)).toContain('is closed');
  issue.comment('/agent fix');
  await thinking.reached();
  old.comment('/agent stop');
  await waitForComment(app, old, 'Nothing is running');
  thinking.release();
  await app.settled();

  expect(repo.botPulls.map(({ branch, record }) => [branch, record.state])).toEqual([
    ['agent/issue-1', 'closed'],
    ['agent/issue-1-2', 'open'],
  ]);
  expect(repo.record.tip(old.branch)).toBe(head);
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
