import { account } from '../support/github/basics.ts';
import { meanwhile, submit, write } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, BUGGY_TOTAL, FIXED_TOTAL, startQuickWorld, TOTAL, TOTAL_TEST } from '../support/story/quick.ts';

test('/agent update merges the base, with the coder only for a conflict', async () => {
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

test('a person pushes to our branch, then /agent retry; or pushes mid-run: build on top of their commit', async () => {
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
});

test('a branch that is deleted mid-run is not made again', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  const deleteUnheard = () =>
    github.hooks.capture(() => repo.record.setRef(account(MAINTAINER), `refs/heads/${pull.branch}`));
  model.on('code', meanwhile(deleteUnheard), addNote('late'));

  expect(await answerTo(pull, '/agent retry Add a note.', app)).toContain('Cancelled');

  expect([repo.record.tip(pull.branch), repo.botPushes.length]).toEqual([undefined, 1]);
});
