import { account } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { meanwhile, say, submit, write } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  addNote,
  BUGGY_TOTAL,
  FIXED_TOTAL,
  solve,
  startPreparedWorld,
  startQuickWorld,
  TOTAL,
  TOTAL_TEST,
} from '../support/story/quick.ts';
import { marker } from '../support/story/text.ts';

longTest(
  'a second review takes over the comments of one that waits, and --base cannot redirect the pull request',
  async () => {
    const { github, model, app } = await startPreparedWorld();
    const pull = await fixedIssue(github, model, app);
    model.on('code', submit({ status: 'blocked', summary: 'Which words?' })).on('code', addNote('adds numbers'));

    for (const body of ['Say what it does.', 'Use plain words.']) {
      pull.review(MAINTAINER, 'changes_requested', [{ path: TOTAL, line: 1, body }]);
      await app.settled();
    }

    expect(model.prompts('code').at(-1)).toMatch(/Say what it does\..*Use plain words\./s);
    expect(pull.botText).toContain('Which words?');
    expect(pull.threads.map(({ replies }) => replies.at(-1))).toEqual(Array(2).fill(expect.stringContaining('Pushed')));
    expect(await answerTo(pull, '/agent fix --base release Backport it.', app)).toContain('targets another branch');
    expect(pull.commits).toHaveLength(2);
  },
);

longTest('publishing a failed follow-up turns the pull request into a draft', async () => {
  const { github, model, app } = await startQuickWorld({ config: 'limits: { attempts: 1 }\n' });
  const pull = await fixedIssue(github, model, app);
  model.on('code', write(TOTAL, 'exit 1\n'), submit({}));

  await answerTo(pull, '/agent retry Make it shorter.', app);
  await answerTo(pull, '/agent publish', app);

  expect([pull.commits.length, pull.isDraft, pull.conclusions.tester]).toEqual([2, true, 'failure']);
});

longTest('a question that could not be answered says to ask again, not to retry', async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('answer', say('No idea.'));

  const notice = await answerTo(repo.openIssue(), '/agent ask Where is the sum?', app);

  expect(notice).toContain('/agent ask <your question>');
  expect(notice).not.toContain('/agent retry');
});

longTest('/agent update merges the base, with the coder only for a conflict', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  expect(await answerTo(pull, '/agent update', app)).toContain('already holds every commit');

  const clean = [pull.head, repo.push('main', { 'NEWS.md': 'News.\n' }, 'Add news')];
  await answerTo(pull, '/agent update', app);
  expect(repo.git.commit(pull.head).parents).toEqual(clean);
  expect(model.timesAsked('code')).toBe(1);

  const reword = (text) => text.replace('acc=0', 'acc=0 # so far');
  model.on('code', write(TOTAL, reword(FIXED_TOTAL)), submit({ title: 'Merge main' }));
  const conflicting = [pull.head, repo.push('main', { [TOTAL]: reword(BUGGY_TOTAL) }, 'Explain acc')];
  await answerTo(pull, '/agent update', app);
  expect(repo.git.commit(pull.head).parents).toEqual(conflicting);
  expect(pull.read(TOTAL)).toBe(reword(FIXED_TOTAL));
  expect([pull.paths, pull.conclusions]).toEqual([[TOTAL, TOTAL_TEST], ALL_GREEN]);
  expect(pull.body).toContain(`red on ${conflicting[1].slice(0, 7)}`);
});

longTest(
  'a person pushes to our branch, then /agent retry; or pushes mid-run: build on top of their commit',
  async () => {
    const { github, repo, model, app } = await startQuickWorld();
    const pull = await fixedIssue(github, model, app);
    const before = pull.push({ 'NOTES.md': 'By hand.\n' }, 'Add notes');
    await app.settled();
    expect([pull.head, pull.conclusions]).toEqual([before, ALL_GREEN]);

    model.on(
      'code',
      meanwhile(() => pull.push({ 'MORE.md': 'By hand.\n' }, 'Add more')),
      addNote('ours'),
    );
    await answerTo(pull, '/agent retry Add a note.', app);

    const subjects = pull.commits.map((sha) => repo.git.commit(sha).message.split('\n')[0]);
    expect(subjects).toEqual(['Count every number', 'Add notes', 'Add more', 'Note ours']);
    expect(repo.botPushes.filter(({ forced }) => forced)).toEqual([]);
    expect(pull.conclusions).toEqual(ALL_GREEN);
    expect(repo.record.checks.filter(({ status }) => status !== 'completed')).toEqual([]);
  },
);

longTest('a branch that is deleted mid-run is not made again', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  const deleteUnheard = () =>
    github.hooks.capture(() => repo.record.setRef(account(MAINTAINER), `refs/heads/${pull.branch}`));
  model.on('code', meanwhile(deleteUnheard), addNote('late'));

  expect(await answerTo(pull, '/agent retry Add a note.', app)).toContain('Cancelled');

  expect([repo.record.tip(pull.branch), repo.botPushes.length]).toEqual([undefined, 1]);
});

longTest('CI fails the same way after each push: two tries from its log, then hand over', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  model.on('code', addNote('one')).on('code', addNote('two'));
  const rule = marker('rule');
  const log = `##[group]Run lint\n${'😀😀😀😀😀\n'.repeat(15_000)}${rule} is broken\n##[error]Exit code 1.\nCleaning up`;

  for (let failures = 0; failures < 4; failures++) {
    repo.finishCi({ sha: pull.head, conclusion: 'failure', name: 'lint', log });
    await app.settled();
  }

  expect(pull.commits).toHaveLength(3);
  expect(model.prompts('code').slice(1)).toEqual(Array(2).fill(expect.stringContaining(`${rule} is broken`)));
  expect(model.saw('Cleaning up')).toBe(false);
  expect(pull.botComments.filter((text) => text.includes('still fails after 2 repairs, in `lint`'))).toHaveLength(1);
  expect(pull.conclusions).toEqual(ALL_GREEN);
});

test('CI that fails before the pull request and its checks exist starts one repair', async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(model).on('code', addNote('repaired'));
  repo.injectFault(({ route }) => {
    if (!/^POST .*\/pulls$/.test(route)) return;
    for (const name of ['lint', 'build'])
      repo.finishCi({ sha: repo.record.tip('agent/issue-1'), conclusion: 'failure', name });
  });

  const issue = repo.askForFix();
  await app.until('the repair', () => issue.pull?.commits.length === 2);
  await app.settled();

  expect([model.tasks.length, issue.pull.conclusions]).toEqual([2, ALL_GREEN]);
});

test('a check failed earlier and has since passed; another is red on base too: neither starts a repair', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  const ours = pull.head;
  const fail = (sha, name) => repo.finishCi({ sha, name, conclusion: 'failure' });

  fail(ours, 'flaky');
  repo.finishCi({ sha: ours, name: 'flaky', conclusion: 'success' });
  for (const sha of [repo.record.tip('main'), ours]) fail(sha, 'audit');
  await app.settled();
  expect(model.tasks).toHaveLength(1);

  // Nor does a failure replace a task that waits for a person.
  model.on('code', submit({ status: 'blocked' }));
  expect(await answerTo(pull, '/agent retry Use Python.', app)).toContain('The coder cannot continue');
  fail(ours, 'lint');
  await app.settled();
  expect(model.tasks).toHaveLength(2);

  // Nor one on a commit that is no longer the head, or that is a person's.
  const theirs = pull.push({ 'NOTES.md': 'By hand.\n' }, 'Add notes');
  await app.settled();
  for (const sha of [ours, theirs]) fail(sha, 'build');
  await app.settled();
  expect(model.timesAsked('code')).toBe(2);
});
