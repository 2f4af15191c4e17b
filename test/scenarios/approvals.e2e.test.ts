import { shell } from '../support/fixtures/ecosystems.ts';
import { account } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { submit, write } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER, OTHER_BOT, OUTSIDER } from '../support/story/people.ts';
import {
  addNote,
  askBack,
  BUGGY_TOTAL,
  inDatabase,
  QUESTION,
  solve,
  startQuickWorld,
  TOTAL,
} from '../support/story/quick.ts';

const WAITS = 'waits for approval to be pushed';

test('a writer accepts an unproven change on its pull request, for that tree alone', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('code', shell.fix);
  const issue = repo.askForFix();
  await app.settled();
  const { pull } = issue;
  pull.comment('/agent approve', OUTSIDER);
  expect(await answerTo(issue, '/agent approve', app)).toContain(`To accept #${pull.number} without proof`);
  expect([pull.conclusions.tester, pull.checkText('tester')]).toEqual([
    'action_required',
    expect.stringContaining('/agent approve'),
  ]);

  for (const command of ['/agent approve', '/agent review']) {
    await answerTo(pull, command, app);
    expect(pull.conclusions.tester).toBe('neutral');
    expect(pull.checkText('tester')).toContain(`accepted by ${MAINTAINER}`);
    expect(pull.body).not.toContain('Not passed');
  }

  pull.push({ 'NOTES.md': 'By hand.\n' }, 'Add notes');
  await app.settled();
  expect(pull.conclusions.tester).toBe('action_required');
});

test("an outsider's comment that comes with a retry holds the push, and each later commit of the model's", async () => {
  const { repo, model, app } = await startQuickWorld();
  solve(model).on('triage', askBack).on('triage', submit({})).on('code', addNote('adds numbers'));
  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botText).toContain(QUESTION);
  issue.comment('I added 1 and 2.', OUTSIDER);

  expect(await answerTo(issue, '/agent retry', app)).toMatch(
    /without write access.*Reproduced and passing.*- {2,}shift/s,
  );
  expect(repo.botPushes).toEqual([]);
  await answerTo(issue, '/agent approve', app);

  expect(await answerTo(issue.pull, '/agent retry Add a note.', app)).toContain(WAITS);
  expect(issue.pull.commits).toHaveLength(1);
  await answerTo(issue.pull, '/agent approve', app);
  expect(issue.pull.commits).toHaveLength(2);
});

test("an outsider's issue that a search finds holds the push; a long diff says where the rest is", async () => {
  const { repo, model, app } = await startQuickWorld({ config: 'stages: { research: true }\n' });
  repo.openIssue({ by: OUTSIDER, title: 'Penguins' });
  const long = write(TOTAL, BUGGY_TOTAL + `# ${'word '.repeat(20)}\n`.repeat(450));
  solve(model, long).on('research', { tool: 'search_issues', args: { query: 'Penguins' } }, submit({}));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toMatch(new RegExp(`${WAITS}.*too long.*task's page`, 's'));
  expect(repo.botPushes).toEqual([]);
});

test('who wrote and who edited the text that the model is shown', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('triage', askBack);
  const editComment = (by) => (issue) =>
    Object.assign(issue.comment('More.'), {
      createdAt: '2020-01-01T00:00:00Z',
      updatedAt: '2020-01-02T00:00:00Z',
      editors: [account(by)],
    });
  const cases = [
    [false, (issue) => issue.edit({ title: 'New', body: 'New.' })],
    [false, editComment(MAINTAINER)],
    [false, (issue) => [issue.comment('Not shown.', OTHER_BOT), issue.comment('/agent fix', OUTSIDER)]],
    [true, (issue) => [issue.edit({ body: 'Theirs.' }, OTHER_BOT), issue.edit({ body: 'Theirs, and mine.' })]],
    [true, (issue) => issue.edit({ title: 'New' }, OUTSIDER)],
    [true, editComment(OTHER_BOT)],
  ];
  const issues = cases.map(([, act]) => {
    const issue = repo.openIssue();
    act(issue);
    return issue.label();
  });
  await app.settled();

  for (const issue of issues) expect(issue.botText).toContain(QUESTION);
  const tasks = await inDatabase(app, (store) => store.tasks.open({ repositoryId: String(repo.record.id) }));
  const found = issues.map(({ number }) => tasks.find(({ origin }) => origin.number === number).state.hasOutsiderText);
  expect(found).toEqual(cases.map(([expected]) => expected));
});

longTest(
  'a retry takes up a new base and `plan_approval: false`, but a plan that was asked for still waits',
  async () => {
    const { repo, model, app } = await startQuickWorld({ config: 'plan_approval: true\n' });
    solve(model);
    const [labelled, planned] = [repo.askForFix(), repo.openIssue()];
    await answerTo(planned, '/agent plan', app);
    expect(labelled.botText).toContain('The plan waits for approval');
    repo.record.setRef(account(MAINTAINER), 'refs/heads/release', repo.record.tip('main'));
    repo.push('main', { '.github/agent.yml': `${shell.files['.github/agent.yml']}base: release\n` }, 'Change settings');

    labelled.comment('/agent retry');

    expect(await answerTo(planned, '/agent retry', app)).toContain('The plan waits for approval');
    expect([labelled.pull?.base, planned.pull]).toEqual(['release', undefined]);
  },
);
