import { toReply } from '../support/github/paging.ts';
import { submit } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import {
  addNote,
  askBack,
  issueOf,
  pause,
  QUESTION,
  solve,
  startPreparedWorld,
  TOTAL,
  waitForComment,
} from '../support/story/quick.ts';

test('each command that has nothing to do says why, and is acknowledged', async () => {
  const { repo, model, app } = await startPreparedWorld();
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
  const { github, repo, model, app } = await startPreparedWorld();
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

test('a stop that overtakes a deferred fix, or one that is still on its way, holds for it and for no later one', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  const issue = repo.openIssue();
  const [late] = github.hooks.capture(() => issue.comment('/agent fix Sent first.'));
  late.payload.comment.created_at = '2020-01-01T00:00:00Z';
  issue.comment('It also fails for one number.');
  const seen = [];
  // The list of comments is behind until the stop has been answered.
  repo.injectFault(({ route }) => {
    if (!/^GET .*\/issues\/\d+\/comments$/.test(route)) return undefined;
    seen.push(issue.botText.includes('Nothing is running'));
    return !seen.at(-1) && toReply([], 'GET', new URL(repo.record.api));
  });

  issue.comment('/agent fix');
  issue.comment('/agent stop');
  await app.until('the fix to be handled again', () => seen.includes(true));
  await github.hooks.deliver(late);
  await app.settled();
  expect([seen[0], model.tasks]).toEqual([false, []]);

  expect(await answerTo(issue, '/agent fix', app)).toContain(QUESTION);
});

test('a repeat of the running request is dropped, and a question neither waits for it nor replaces it', async () => {
  const { repo, model, app } = await startPreparedWorld();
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
  const { repo, model, app } = await startPreparedWorld();
  solve(model);
  const issue = repo.openIssue();

  expect(await answerTo(issue, '/agent plan', app)).toContain('waits for approval');
  await answerTo(issue, '/agent stop', app);
  expect(await answerTo(issue, '/agent retry', app)).toContain('waits for approval');
  expect(model.stages).not.toContain('code');

  await answerTo(issue, '/agent approve', app);
  expect(await answerTo(issue, '/agent fix', app)).toContain(`#${issue.pull.number} is already open`);
});

test('a closed pull request is a "no"; asked again, the work gets a new one, which a stop on the old one spares', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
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
