import { addReviewComment } from '../support/github/reviews.ts';
import { longTest } from '../support/long.ts';
import { submit } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import {
  addNote,
  askBack,
  FIXED_TOTAL,
  inDatabase,
  pause,
  solve,
  startPreparedWorld,
  TOTAL,
  waitForComment,
  waitForWebhooks,
} from '../support/story/quick.ts';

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

test("a mention in a writer's new issue is heard, and what it refers to reaches the coder", async () => {
  const { repo, model, app } = await startPreparedWorld();
  sortMentions(solve(model));
  const stranger = repo.openIssue({ by: OUTSIDER, body: '@redgreen could you fix this?' });
  const issue = repo.openIssue({ body: 'The first number is left out.\n\n@redgreen could you fix this?' });
  await app.settled();
  const { pull } = issue;
  expect([stranger.botText, pull.commits.length]).toEqual(['', 1]);

  model.on('answer', ANSWER).on('code', addNote('one')).on('code', addNote('two'));
  pull.comment('It could have a note.');
  expect(await answerTo(pull, '@redgreen do that', app)).toContain('Pushed');
  expect(model.prompts('code').at(-1)).toContain('It could have a note.');

  // The answer is made from an outsider's text, and may repeat it.
  await answerTo(pull, `@redgreen why does #${stranger.number} happen?`, app);
  expect(await answerTo(pull, '@redgreen then do as you say', app)).toContain('waits for approval');
  expect(model.prompts('code').at(-1)).toMatch(/happen\?.*It adds them up/s);

  const { tasks, followUps } = await inDatabase(app, ({ value }) =>
    value.whole({ repositoryId: String(repo.record.id) }),
  );
  expect({ tasks, followUps }).toEqual({ tasks: 2, followUps: 1 });
});

test('replies that wait together are one answer, and one that comes too late is told so', async () => {
  const token = 'the-admin-token-of-this-story';
  const { repo, model, app } = await startPreparedWorld({ env: { AGENT_ADMIN_TOKEN: token } });
  const control = (action) =>
    fetch(`${app.url}/api/${action}`, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  const thinking = pause(app);
  model.on('triage', askBack).on('triage', thinking, askBack);
  const issue = repo.askForFix();
  await app.settled();

  await control('pause');
  await app.until('work to be on hold', () => app.log.includes('Tasks are on hold'));
  issue.comment('Use 1.');
  issue.comment('And 2.');
  await waitForWebhooks(app, issue);
  await control('resume');
  await thinking.reached();
  expect(guidanceOf(model.prompts('triage').at(-1))).toMatch(/Use 1\.\s+And 2\./);

  issue.comment('Me too.', OUTSIDER);
  issue.comment('And 3.');
  issue.comment('And 4.');
  await waitForComment(app, issue, 'had gone on');
  await waitForWebhooks(app, issue);
  thinking.release();
  await app.settled();
  expect(issue.botText.match(/had gone on/g)).toHaveLength(1);
});

longTest("in a review thread, Redgreen's answer from an outsider's text holds the push", async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  sortMentions(model);
  const pull = await fixedIssue(github, model, app);
  model.on('answer', ANSWER).on('code', addNote('adds numbers'));
  const body = `@redgreen why does #${repo.openIssue({ by: OUTSIDER }).number} happen?`;
  pull.review(MAINTAINER, 'commented', [{ path: TOTAL, line: 1, body }]);
  await app.settled();

  const reply = { body: '@redgreen do that', in_reply_to: pull.record.reviewComments[0].id };
  repo.act(MAINTAINER, addReviewComment, pull.record, reply);
  await app.settled();
  expect([pull.commits.length, pull.botText]).toEqual([1, expect.stringContaining('waits for approval')]);
});

longTest('an issue that is opened with the label and a mention is one task', async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  const issue = repo.openIssue({ body: '@redgreen could you fix this?', labels: ['agent:fix'] });
  await app.settled();
  expect([model.prompts('triage').length, issue.botText]).toEqual([1, expect.stringContaining('has a question')]);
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
