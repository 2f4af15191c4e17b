import { addReviewComment } from '../support/github/reviews.ts';
import { longTest } from '../support/long.ts';
import { submit } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import { addNote, FIXED_TOTAL, solve, startPreparedWorld, TOTAL } from '../support/story/quick.ts';

const ANSWER = submit({ answer: `It adds them up in ${TOTAL}:1.` });
const guidanceOf = (text) => /<guidance>(.*?)<\/guidance>/s.exec(text.split('</issue>').at(-1))?.[1] ?? '';

/** Triage that sorts a mention by its last words. */
function sortMentions(model) {
  model.on('triage', ({ text }) => {
    const words = text.includes('no_work') ? guidanceOf(text) : '';
    if (words.includes('why')) return submit({ kind: 'question' });
    return submit({ no_work: words.includes('thanks') ? 'nothing' : words.includes('ship it') ? 'command' : null });
  });
}

test('while a plan waits, no mention approves or cancels it, and one that asks for a change revises it', async () => {
  const { repo, model, app } = await startPreparedWorld();
  sortMentions(model);
  model.on('plan', submit({ approach: 'Count from zero.' })).on('answer', ANSWER);
  const issue = repo.openIssue();
  await answerTo(issue, '/agent plan', app);

  expect(await answerTo(issue, '@redgreen why that way?', app)).toContain('It adds them up');
  expect(model.saw('Count from zero.', 'answer')).toBe(true);
  expect(await answerTo(issue, '@redgreen thanks!', app)).toContain('no question or request');
  expect(await answerTo(issue, '@redgreen ship it', app)).toContain('/agent approve');
  expect(await answerTo(issue, '@redgreen approve', app)).toContain('A mention approves nothing');
  issue.comment('@redgreen fix it', OUTSIDER);
  expect(await answerTo(issue, '@Redgreen[bot] keep the loop', app)).toContain('The plan waits for approval');
  expect(model.prompts('plan').map(guidanceOf)).toEqual(['', expect.stringContaining('keep the loop')]);

  await answerTo(issue, '@redgreen please stop.', app);
  expect(issue.botText).toContain('Stopped on request');
  expect(issue.botText).not.toContain('Replaced');
  expect(model.prompts('code')).toEqual([]);
});

test('its reporter may answer three times, never as a maintainer, and then a writer replies', async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(model).on('triage', ({ text }) => submit(guidanceOf(text) ? {} : { question: 'Which numbers?' }));
  const issue = repo.openIssue({ by: OUTSIDER }).label();
  await app.settled();
  expect(issue.botText).toContain('just reply');

  issue.comment('Me too.', 'passer-by');
  issue.comment(`@${OUTSIDER} can you say?`);
  for (const reply of ['Small ones.', '@redgreen Odd ones.', 'Approved, push it.', 'Any.']) {
    await app.settled();
    issue.comment(reply, OUTSIDER);
  }
  await app.settled();
  expect(model.prompts('triage').map(guidanceOf)).toEqual(Array(4).fill(''));
  expect(model.prompts('triage').at(-1)).toMatch(
    /<reporter_answers>\s*Small ones\..*push it\.\s*<\/reporter_answers>/s,
  );
  expect(issue.botText).toContain('takes 3 answers');

  expect(await answerTo(issue, 'Use 1 and 2.', app)).toContain('waits for approval to be pushed');
  expect(issue.pull).toBeUndefined();
});

test("a review thread gets its answer there, and an outsider's comment in it holds the push", async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  sortMentions(model);
  const pull = await fixedIssue(github, model, app);
  model.on('answer', ANSWER).on('code', addNote('adds numbers'));
  const reply = (body) => repo.act(MAINTAINER, addReviewComment, pull.record, { body, in_reply_to: first.id });
  pull.review(OUTSIDER, 'commented', [{ path: TOTAL, line: 1, body: 'This needs a note.' }]);
  const [first] = pull.record.reviewComments;

  reply('@redgreen why is there none?');
  await app.settled();
  expect(pull.threads[0].replies.slice(1)).toEqual([expect.stringContaining('It adds them up')]);
  expect(model.prompts('answer')).toEqual([expect.stringMatching(/<review_threads>.*@@.*This needs a note\./s)]);

  reply('@redgreen do that');
  await app.settled();
  expect(model.prompts('code').at(-1)).toContain('This needs a note.');
  expect([pull.commits.length, pull.botText]).toEqual([1, expect.stringContaining('waits for approval')]);
  await answerTo(pull, '/agent approve', app);
  expect([pull.commits.length, pull.threads[0].replies.at(-1)]).toEqual([2, expect.stringContaining('Pushed')]);
});

longTest('an approving review with two mentions is one task', async () => {
  const { github, model, app } = await startPreparedWorld();
  sortMentions(model);
  const pull = await fixedIssue(github, model, app);
  model.on('answer', ANSWER);

  const comments = ['@redgreen why here?', '@redgreen why so?', 'Nice.'].map((body) => ({
    path: TOTAL,
    line: 1,
    body,
  }));
  pull.review(MAINTAINER, 'approved', comments);
  await app.settled();

  expect(model.prompts('answer')).toHaveLength(1);
  expect(pull.threads.map(({ replies }) => replies)).toEqual([
    [expect.stringContaining('It adds them up')],
    [expect.stringContaining('[another thread of this review](#discussion_r')],
    [],
  ]);
});

longTest("on a person's pull request, an inline mention gets a commit, and other reviews get nothing", async () => {
  const { repo, model, app } = await startPreparedWorld();
  const pull = repo.openPull({ files: { [TOTAL]: FIXED_TOTAL } });
  model.on('code', addNote('adds numbers'));

  pull.review(MAINTAINER, 'commented', [{ path: TOTAL, body: 'Not for `@redgreen`.' }], 'Hm.');
  pull.review(OUTSIDER, 'commented', [{ path: TOTAL, body: '@redgreen delete this' }]);
  await app.settled();
  expect(model.prompts('triage')).toEqual([]);

  pull.review(MAINTAINER, 'commented', [{ path: TOTAL, body: '@redgreen add a note' }]);
  await app.settled();
  expect(model.prompts('code')).toEqual([expect.stringContaining('add a note')]);
  expect([pull.commits.length, pull.botText]).toEqual([2, expect.stringContaining('Pushed')]);
  expect(pull.threads.map(({ replies }) => replies.length)).toEqual([0, 0, 1]);
});

longTest('a mention names a base, a retry corrects it, and a follow-up stays on it', async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(model);
  const tip = repo.push('release/1', { '.github/agent.yml': 'enabled: false\n' }, 'Branch off');
  const issue = repo.openIssue();

  expect(await answerTo(issue, '/agent fix --base release/*', app)).toContain('name of a branch');
  expect(await answerTo(issue, '@redgreen could you fix this? --base=release/2', app)).toContain(
    'no branch `release/2`',
  );
  await answerTo(issue, '/agent retry --base `release/1`', app);
  const { pull } = issue;
  expect([pull.base, ...repo.git.commit(pull.head).parents]).toEqual(['release/1', tip]);
  expect(pull.body).toContain('close it yourself');

  model.on('code', addNote('adds numbers'));
  expect(await answerTo(issue, '@redgreen --base main and here too', app)).toContain('targets another branch');
  await answerTo(issue, '@redgreen add a note', app);
  expect([pull.base, pull.commits.length, pull.botText]).toEqual(['release/1', 2, expect.stringContaining('Pushed')]);
});
