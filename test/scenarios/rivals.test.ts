import { meanwhile, submit } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { askBack, HAND_FIX, QUESTION, solve, startQuickWorld } from '../support/story/quick.ts';

test("a person's open pull request already says Fixes #1: link to it and stop, unless told to go on", async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('triage', askBack);
  const issue = repo.openIssue();
  const competing = repo.openPull({ files: HAND_FIX, body: `Fixes #${issue.number}` });

  issue.label();
  await app.settled();
  expect(issue.botText).toContain(`#${competing.number} is already open`);
  expect(model.tasks).toEqual([]);

  expect(await answerTo(issue, '/agent retry', app)).toContain(QUESTION);
});

test("a person's pull request appears mid-run: nothing is pushed until told to, and no work is repeated", async () => {
  const { repo, model, app } = await startQuickWorld();
  solve(
    model,
    meanwhile(() => repo.openPull({ files: HAND_FIX, body: 'Closes #1' })),
  );

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botText).toContain('#2 is already open');
  expect(repo.botPushes).toEqual([]);

  await answerTo(issue, '/agent retry', app);
  expect([repo.botPulls.length, model.timesAsked('code')]).toEqual([1, 1]);
});

test('at the cap, tasks wait without calling a model, and each free slot wakes one of them', async () => {
  const { github, repo, model, app } = await startQuickWorld({ config: 'max_open_pull_requests: 1\n' });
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

test('the default branch is trunk, and a stale main exists; the repository wants fix(scope): and a sign-off', async () => {
  const { github, repo, model, app } = await startQuickWorld({
    defaultBranch: 'trunk',
    config: 'commit_template: "{type}({scope}): {lower_title}\\n\\nSigned-off-by: {author}"\n',
    files: { '.github/PULL_REQUEST_TEMPLATE.md': '## Summary\r\n\r\n## Checklist\r\n- [ ] I ran it\r\n' },
  });
  repo.push('main', { 'OLD.md': 'Stale.\n' }, 'Go stale');

  const pull = await fixedIssue(github, model, app);

  const { parents, message } = repo.git.commit(pull.head);
  expect([pull.base, parents]).toEqual(['trunk', [repo.record.tip('trunk')]]);
  expect(message).toMatch(/^fix\(total\): count every number\n\nSigned-off-by: redgreen\[bot\] <\d+\+redgreen\[bot\]@/);
  expect(pull.body).toMatch(/^## Summary\n\nFixes #1\n.*\n## Checklist\n- \[ \] I ran it$/s);
  expect(pull.record.assignees.map(({ login }) => login)).toEqual([MAINTAINER]);
});

test('base in agent.yml, or --base, targets a release branch, and one that is missing is named', async () => {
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
