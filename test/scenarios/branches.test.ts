import { account, Reply } from '../support/github/basics.ts';
import { meanwhile } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, solve, startQuickWorld } from '../support/story/quick.ts';

/** As on GitHub, the default branch and the bases of pull requests follow, and the former name is redirected. */
function renameBranch(repo, from, to) {
  const { record } = repo;
  record.git.run(['branch', '-m', from, to]);
  record.refs = record.git.refs();
  if (record.defaultBranch === from) record.defaultBranch = to;
  for (const { base } of record.pulls) if (base.ref === from) base.ref = to;
  const location = `${record.api}/branches/${to}`;
  const moved = new Reply(301, { message: 'Moved Permanently', url: location }, { location });
  repo.injectFault(({ route }) => route.endsWith(`/branches/${from}`) && !route.includes('/rules/') && moved);
}

test('a branch is called agent, and the default branch is renamed during a task and its follow-up', async () => {
  const { repo, model, app } = await startQuickWorld({ defaultBranch: 'master' });
  repo.push('agent', { 'notes.txt': 'An experiment.\n' }, 'Try something');
  solve(
    model,
    meanwhile(() => renameBranch(repo, 'master', 'main')),
  );
  model.on(
    'code',
    meanwhile(() => renameBranch(repo, 'main', 'trunk')),
    addNote('one'),
  );

  const issue = repo.askForFix();
  await app.settled();
  expect(repo.record.pulls.map(({ head, base }) => [head.ref, base.ref])).toEqual([['agent-issue-1', 'main']]);

  await answerTo(issue.pull, '/agent fix Add a note.', app);
  expect(issue.pull.commits).toHaveLength(2);
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});

test('a named base is deleted and restored, and then renamed while the task waits', async () => {
  const { repo, model, app } = await startQuickWorld({ config: 'base: next\n' });
  const tip = repo.push('next', { 'NEWS.md': 'News.\n' }, 'Add news');
  const setNext = (sha) => repo.record.setRef(account(MAINTAINER), 'refs/heads/next', sha);
  solve(
    model,
    meanwhile(() => setNext(null)),
  );

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botText).toContain('There is no branch `next` to build on.');
  expect(repo.botPushes).toEqual([]);

  setNext(tip);
  renameBranch(repo, 'next', 'develop');
  await answerTo(issue, '/agent retry', app);
  expect(repo.record.pulls.map(({ base }) => base.ref)).toEqual(['develop']);
  expect(model.timesAsked('code')).toBe(1);
});
