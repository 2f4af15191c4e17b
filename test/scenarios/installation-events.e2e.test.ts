import { account, nextId } from '../support/github/basics.ts';
import { archive, setSuspended, transfer } from '../support/github/installations.ts';
import { meanwhile } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { askBack, HAND_FIX, pause, QUESTION, quickRepo, solve, startPreparedWorld } from '../support/story/quick.ts';

test('settings are read through links, and a link that leaves the repository is refused', async () => {
  const { repo, app } = await startPreparedWorld({ files: { 'config/agent.yml': 'linked_typo: 1\n' } });
  const { git, record } = repo;
  const pushLinks = (links) => {
    const entries = Object.entries(links).map(([path, to]) => ({ path, mode: '120000', sha: to && git.writeBlob(to) }));
    const parent = record.tip('main');
    const commit = {
      tree: git.writeTree(parent, entries),
      parents: [parent],
      message: 'Link',
      author: { name: MAINTAINER },
    };
    record.setRef(account(MAINTAINER), 'refs/heads/main', git.writeCommit(commit));
  };
  const issue = repo.openIssue();

  pushLinks({ '.github/agent.yml': '../../agent.yml' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('.github/agent.yml');
  pushLinks({ '.github/agent.yml': '../shared/agent.yml', shared: 'config' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('linked_typo');
  pushLinks({ '.github/agent.yml': null, '.github': 'shared' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('linked_typo');
});

test("the owner's .github repository gives defaults, and a repository may opt out or have invalid settings", async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  github.createRepo({ beside: repo, name: '.github', config: 'label: robot\n' });
  const [off, faulty] = ['enabled: false\n', 'prof: required\n'].map((config, i) =>
    github.createRepo(quickRepo({ beside: repo, name: `other-${i}`, config })),
  );

  const issues = [repo.askForFix(), ...[repo, off, faulty].map((each) => each.openIssue().label('Robot'))];
  await app.settled();

  expect(issues.map(({ botText }) => botText)).toEqual([
    '',
    expect.stringContaining(QUESTION),
    '',
    expect.stringContaining('line 2, `prof`'),
  ]);
  expect(model.tasks).toHaveLength(1);
});

test.each(['min_role: maintain', 'allowed_users: ["@Lead"]'])('%s narrows who may start tasks', async (setting) => {
  const { repo, model, app } = await startPreparedWorld({ config: `${setting}\n` });
  model.on('triage', askBack);
  repo.record.people.set('lead', 'maintain');

  const issue = repo.askForFix();
  expect(await answerTo(issue, '/agent fix', app)).toContain('does not let you');
  expect(model.tasks).toEqual([]);

  issue.comment('/agent fix', 'lead');
  await app.settled();
  expect(issue.botText).toContain(QUESTION);
});

test('a rename mid-run changes nothing', async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(
    model,
    meanwhile(() => repo.rename('abacus')),
  );

  const issue = repo.askForFix();
  await app.settled();

  expect([issue.pull.conclusions, issue.botComments.length]).toEqual([ALL_GREEN, 1]);
});

test('a suspension cancels the task, and its checks conclude when it ends', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const thinking = pause(app);
  model.on('reviewer', thinking, askBack);
  const pull = repo.openPull({ files: HAND_FIX });
  pull.comment('/agent review');
  await thinking.reached();

  for (const isSuspended of [true, false]) {
    setSuspended(github.server, repo.record.installation, isSuspended);
    await app.settled();
  }

  expect(pull.botComments).toEqual([expect.stringContaining('The App was suspended')]);
  expect(pull.conclusions.reviewer).toBe('cancelled');
});

test.each([
  ['transferred', (github, { record }) => transfer(record, github.server.install(`heir-${nextId()}`))],
  ['archived', (_, { record }) => archive(record)],
])('a repository that is %s has its task cancelled, with the cause recorded', async (cause, happen) => {
  const { github, repo, model, app } = await startPreparedWorld();
  const thinking = pause(app);
  model.on('triage', thinking, askBack);
  const issue = repo.askForFix();
  await thinking.reached();

  happen(github, repo);
  await app.settled();

  repo.record.archived = false;
  expect(await answerTo(issue, '/agent status', app)).toContain(`The repository was ${cause}`);
});
