import { account } from '../support/github/basics.ts';
import { deleteIssue } from '../support/github/issues.ts';
import { submit } from '../support/model/steps.ts';
import { MAINTAINER, OTHER_BOT, OUTSIDER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { askBack, pause, QUESTION, solve, startPreparedWorld } from '../support/story/quick.ts';
import { marker } from '../support/story/text.ts';

test('the same delivery five times, to two workers, with opened and labeled: one of everything', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  solve(model);

  const messages = github.hooks.capture(() => repo.openIssue({ labels: ['agent:fix'] }));
  await Promise.all(messages.flatMap((message) => Array.from({ length: 5 }, () => github.hooks.deliver(message))));
  await app.settled();

  expect([messages.length, model.tasks.length, repo.botPulls.length, repo.botComments.length]).toEqual([2, 1, 1, 1]);
  expect(repo.botPulls[0].conclusions).toEqual(ALL_GREEN);
});

test('our own comment has /agent retry on a line; someone quotes it, or fences it: nothing starts', async () => {
  const { repo, model, app } = await startPreparedWorld();
  const issue = repo.openIssue();

  issue.comment('/agent retry', 'redgreen[bot]');
  issue.comment('> /agent retry\n\nShould we?');
  issue.comment('Try this:\n```\n/agent retry\n```');
  await app.settled();

  expect([model.tasks, issue.botComments]).toEqual([[], ['/agent retry']]);
});

test('a sender of type Bot without [bot] in its name; the permission lookup gives 404: not authorised', async () => {
  const { repo, model, app } = await startPreparedWorld();
  repo.record.people.set(account('Copilot', 'Bot').login, 'write');

  for (const by of ['Copilot', OTHER_BOT, 'ghost', OUTSIDER])
    repo.openIssue().label('agent:fix', by).comment('/agent fix', by);
  await app.settled();

  expect([model.tasks, repo.botComments]).toEqual([[], []]);
  expect(app.log).not.toContain('failed');
});

test('title "broken", body null: one specific question, and the answer resumes the same task', async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack).on('triage', submit({ question: 'And in which shell?' }));

  const issue = repo.askForFix({ title: 'broken', body: null });
  await app.settled();
  expect(issue.botComments.filter((text) => text.includes(QUESTION))).toHaveLength(1);
  expect(model.stages).toEqual(['triage']);

  issue.comment('/agent retry 1, 2 and 3');
  await app.settled();
  expect(model.prompts('triage')[1]).toContain('1, 2 and 3');
  expect(issue.botComments.at(-1)).toContain('And in which shell?');
  expect(model.tasks).toHaveLength(1);
});

test('the label freezes the text, with every page of comments, those of a deleted account among them', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  const [hidden, edited, last] = ['hidden', 'edited', 'last'].map(marker);
  const issue = repo.openIssue({ body: `It is wrong. <!-- ${hidden} -->` });

  const messages = github.hooks.capture(() => {
    for (let i = 0; i < 100; i++) issue.comment('Same here.', OUTSIDER);
    issue.comment(last, OUTSIDER).user = null;
    issue.label().edit({ body: edited }, OUTSIDER);
  });
  await github.hooks.deliver(messages.find(({ payload }) => payload.action === 'labeled'));
  await app.settled();

  expect([hidden, edited, `ghost wrote:\n${last}`].map((text) => model.saw(text))).toEqual([false, false, true]);
  expect(issue.botText).toContain(QUESTION);
});

test.each([
  ['deleted issue', 'deleted or transferred', (repo, issue) => repo.act(MAINTAINER, deleteIssue, issue.record)],
  ['closed issue', 'since this was closed', (_, issue) => issue.close()],
  ['removed label', 'since the label was removed', (_, issue) => issue.removeLabels()],
])('a %s cancels the running task, with the cause recorded', async (_, cause, happen) => {
  const { repo, model, app } = await startPreparedWorld();
  const thinking = pause(app);
  model.on('triage', thinking, askBack);
  const issue = repo.askForFix();
  await thinking.reached();

  happen(repo, issue);
  await app.settled();

  expect(issue.botComments).toEqual([expect.stringContaining(cause)]);
  expect(repo.botPushes).toEqual([]);
});

test('a locked conversation ends the task before any model spend, with the cause', async () => {
  const { repo, model, app } = await startPreparedWorld();
  const issue = repo.openIssue();
  issue.record.locked = true;

  issue.label();
  await app.settled();

  expect([model.tasks, issue.botComments]).toEqual([[], [expect.stringContaining('conversation is locked')]]);
});

test('an issue that is deleted before the webhook for its label arrives starts nothing, and is not tried for ever', async () => {
  const { repo, model, app } = await startPreparedWorld();

  repo.askForFix().record.deleted = true;
  await app.settled();

  expect([model.tasks, repo.botComments]).toEqual([[], []]);
});

test('a missing permission is named before any model spend, and the task goes on once it is granted', async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  const { installation } = repo.record;
  const granted = installation.permissions;
  installation.permissions = { ...granted, contents: 'read' };

  const issue = repo.askForFix();
  await app.settled();
  expect(model.tasks).toEqual([]);
  expect(issue.botText).toContain('lacks write permission on `contents`');

  installation.permissions = granted;
  issue.comment('/agent retry');
  await app.settled();
  expect(issue.botText).toContain(QUESTION);
});
