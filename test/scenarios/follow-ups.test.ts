import { say, submit, write } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { addNote, startQuickWorld, TOTAL } from '../support/story/quick.ts';

test('a second review takes over the comments of one that waits, and --base cannot redirect the pull request', async () => {
  const { github, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  model.on('code', submit({ status: 'blocked', summary: 'Which words?' })).on('code', addNote('adds numbers'));

  for (const body of ['Say what it does.', 'Use plain words.']) {
    pull.review(MAINTAINER, 'changes_requested', [{ path: TOTAL, line: 1, body }]);
    await app.settled();
  }

  expect(model.prompts('code').at(-1)).toMatch(/Say what it does\..*Use plain words\./s);
  expect(pull.threads.map(({ replies }) => replies.at(-1))).toEqual(Array(2).fill(expect.stringContaining('Pushed')));
  expect(await answerTo(pull, '/agent fix --base release Backport it.', app)).toContain('targets another branch');
  expect(pull.commits).toHaveLength(2);
});

test('publishing a failed follow-up turns the pull request into a draft', async () => {
  const { github, model, app } = await startQuickWorld({ config: 'limits: { attempts: 1 }\n' });
  const pull = await fixedIssue(github, model, app);
  model.on('code', write(TOTAL, 'exit 1\n'), submit({}));

  await answerTo(pull, '/agent retry Make it shorter.', app);
  await answerTo(pull, '/agent publish', app);

  expect([pull.commits.length, pull.isDraft, pull.conclusions.tester]).toEqual([2, true, 'failure']);
});

test('a question that could not be answered says to ask again, not to retry', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('answer', say('No idea.'));

  const notice = await answerTo(repo.openIssue(), '/agent ask Where is the sum?', app);

  expect(notice).toContain('/agent ask <your question>');
  expect(notice).not.toContain('/agent retry');
});
