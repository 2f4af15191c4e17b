import { account, Reply } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { meanwhile, submit } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, askBack, QUESTION, solve, startPreparedWorld, startQuickWorld } from '../support/story/quick.ts';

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

test('at the cap, tasks wait without calling a model, and each free slot wakes one of them', async () => {
  const { github, repo, model, app } = await startPreparedWorld({ config: 'max_open_pull_requests: 1\n' });
  const pull = await fixedIssue(github, model, app);
  const waiting = [];
  for (let i = 0; i < 3; i++) {
    waiting.push(repo.askForFix());
    await app.settled();
  }
  expect(waiting.map(({ botText }) => botText)).toEqual(Array(3).fill(expect.stringContaining('already has 1 open')));
  expect(model.tasks).toHaveLength(1);

  // The first to be woken asks a question, and so leaves its slot to the second.
  model.on('triage', askBack).on('triage', submit({}));
  pull.close();
  await app.settled();

  expect(waiting[0].botText).toContain(QUESTION);
  expect(waiting.map((issue) => Boolean(issue.pull))).toEqual([false, true, false]);
  expect([waiting[2].botComments.length, model.tasks.length]).toEqual([2, 3]);
});

longTest('base in agent.yml, or --base, targets a release branch, and one that is missing is named', async () => {
  const { repo, model, app } = await startQuickWorld({ config: 'base: release/9\n' });
  solve(model);
  const tips = ['release/1', 'release/2'].map((branch) => repo.push(branch, { VERSION: branch }, 'Branch off'));
  const [flagged, labelled] = [repo.openIssue(), repo.askForFix()];

  await answerTo(flagged, '/agent fix --base release/1 Keep it small.', app);
  expect(model.saw('Keep it small.', 'code')).toBe(true);
  expect(labelled.botText).toContain('no branch `release/9`');
  repo.push('main', { '.github/agent.yml': 'test: sh check.sh\nbase: release/2\n' }, 'Fix the base');
  await answerTo(labelled, '/agent retry', app);

  expect([flagged, labelled].map(({ pull }) => [pull.base, ...repo.git.commit(pull.head).parents])).toEqual([
    ['release/1', tips[0]],
    ['release/2', tips[1]],
  ]);
});

test('a branch is called agent, and the default branch is renamed during a task and its follow-up', async () => {
  const { repo, model, app } = await startPreparedWorld({ defaultBranch: 'master' });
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
  const { repo, model, app } = await startPreparedWorld({ config: 'base: next\n' });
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
