import { shell } from '../support/fixtures/ecosystems.ts';
import { addReviewComment } from '../support/github/reviews.ts';
import { longTest } from '../support/long.ts';
import { edit, submit, write } from '../support/model/steps.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  addNote,
  FIXED_TOTAL,
  pause,
  startPreparedWorld,
  startQuickWorld,
  TOTAL,
  TOTAL_TEST,
  TOTAL_TEST_TEXT,
  waitForWebhooks,
} from '../support/story/quick.ts';
import { marker } from '../support/story/text.ts';

const suggest = (...lines) => `Like so:\r\n\`\`\`suggestion\r\n${lines.join('\r\n')}\r\n\`\`\``;
const threadIds = (pull) => pull.record.reviewComments.filter(({ replyTo }) => !replyTo).map(({ id }) => id);

longTest('a review with a body and 12 inline comments, delivered shuffled: one task holding all 13', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  const first = pull.head;
  pull.edit({ body: `A person's preface.\n\n${pull.body}` });
  const [overall, ...remarks] = Array.from({ length: 13 }, () => marker('remark'));
  const comments = remarks.map((body, i) => ({ path: TOTAL, line: 1 + (i % 5), body }));
  const [review, ...inline] = github.hooks.capture(() =>
    pull.review(MAINTAINER, 'changes_requested', comments, overall),
  );
  const replies = threadIds(pull)
    .slice(1)
    .map((comment, i) => ({ comment, done: i > 0, text: i > 0 ? 'Noted.' : 'It is needed.' }));
  model.on('code', addNote('reviewed', { replies }));

  for (const message of [...inline.slice(7).reverse(), review, ...inline.slice(0, 7)])
    await github.hooks.deliver(message);
  await app.settled();

  expect(model.timesAsked('code')).toBe(2);
  for (const text of [overall, ...remarks]) expect(model.prompts('code')[1]).toContain(text);
  expect(repo.git.commit(pull.head).parents).toEqual([first]);
  expect(pull.threads.map(({ isResolved, replies }) => [isResolved, ...replies])).toEqual([
    [false, expect.stringContaining('please check it')],
    [false, expect.stringContaining('Not changed. It is needed.')],
    ...Array(10).fill([true, expect.stringContaining(`Done in ${pull.head.slice(0, 7)}. Noted.`)]),
  ]);
  expect(pull.body).toMatch(new RegExp(`^A person's preface.*Note reviewed.*green on ${pull.head.slice(0, 7)}`, 's'));
  expect(pull.body).not.toContain(first.slice(0, 7));
  expect(pull.conclusions).toEqual(ALL_GREEN);
});

test('suggestions are applied exactly, and a review that comes mid-task runs next', async () => {
  const { github, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  const thinking = pause(app);
  model.on('code', thinking, submit({ title: 'Take the suggestions' }));
  model.on('code', edit(TOTAL, 'echo "$acc"', 'echo "$((acc))"'), submit({ title: 'Make it a number' }));

  pull.review(MAINTAINER, 'commented', [
    { path: TOTAL, startLine: 1, line: 2, body: suggest('# Größe:  two spaces', 'total() {', '\tacc=0') },
    { path: TOTAL, line: 5, body: suggest('} # total') },
  ]);
  await thinking.reached();
  pull.review(MAINTAINER, 'changes_requested', [], 'Make it a number.');
  await waitForWebhooks(app, pull);
  thinking.release();
  await app.settled();

  const suggested = FIXED_TOTAL.replace('total() {\n  acc=0', '# Größe:  two spaces\ntotal() {\n\tacc=0').replace(
    /}\n$/,
    '} # total\n',
  );
  expect(pull.commits.slice(1).map((sha) => String(pull.repo.git.read(sha, TOTAL)))).toEqual([
    suggested,
    suggested.replace('"$acc"', '"$((acc))"'),
  ]);
});

test("an approval, a bare reply and an outsider's review start nothing; a refusal is given in the thread", async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  const remark = [{ path: TOTAL, line: 2, body: 'Why not Python?' }];

  pull.review(OUTSIDER, 'changes_requested', remark, 'Rewrite it.');
  pull.review(MAINTAINER, 'approved', remark, 'Fine.');
  pull.review(MAINTAINER, 'commented', [], 'I will look tomorrow.');
  repo.act(MAINTAINER, addReviewComment, pull.record, { in_reply_to: threadIds(pull)[0], body: 'Good question.' });
  await app.settled();
  expect(model.tasks).toHaveLength(1);

  model.on('code', submit({ status: 'blocked', summary: 'The project has no Python.' }));
  pull.review(MAINTAINER, 'commented', remark);
  await app.settled();
  expect(pull.threads.at(-1)).toMatchObject({ isResolved: false, replies: [expect.stringContaining('has no Python')] });
  expect(pull.botText).toContain('The project has no Python.');
  expect(pull.commits).toHaveLength(1);
});

longTest('a draft that becomes proven is marked ready', async () => {
  const { repo, model, app } = await startQuickWorld();
  model
    .on('code', shell.fix)
    .on('code', write(TOTAL_TEST, TOTAL_TEST_TEXT), submit({ title: 'Add a test', files: [TOTAL_TEST] }));
  const issue = repo.askForFix();
  await app.settled();
  const { pull } = issue;
  expect([pull.isDraft, pull.title, pull.conclusions.tester]).toEqual([
    true,
    '[unproven] Count every number',
    'action_required',
  ]);

  pull.review(MAINTAINER, 'changes_requested', [], 'Test it with 1, 2 and 3.');
  await app.settled();

  expect([pull.isDraft, pull.title, pull.conclusions]).toEqual([false, 'Count every number', ALL_GREEN]);
  expect(pull.body).toContain('Reproduced and passing');
  expect(pull.body).not.toContain('Unproven');
});
