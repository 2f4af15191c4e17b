import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { nextId } from '../support/github/basics.ts';
import {
  archive,
  deleteRepository,
  selectRepositories,
  setSuspended,
  transfer,
  uninstall,
} from '../support/github/installations.ts';
import { meanwhile } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  askBack,
  HAND_FIX,
  inDatabase,
  pause,
  QUESTION,
  quickRepo,
  solve,
  startQuickWorld,
  waitForWebhooks,
} from '../support/story/quick.ts';

const isMirrored = (app, { record }) => existsSync(join(app.env.AGENT_DATA_DIR, 'mirrors', `${record.id}.git`));

test('installing on 1,000 repositories clones nothing, calls nothing and notifies nobody', async () => {
  const { github, repo, app } = await startQuickWorld();
  await app.settled();
  const calls = github.requests.length;
  const many = Array.from({ length: 1000 }, (_, i) => ({ id: nextId(), name: `r${i}`, fullName: `acme/r${i}` }));

  for (const change of [{ added: many }, { removed: many }])
    selectRepositories(github.server, repo.record.installation, change);
  await app.settled();

  expect(github.requests).toHaveLength(calls);
  expect(github.hooks.log.slice(-2).map(({ status }) => status)).toEqual([202, 202]);
});

test("the owner's .github repository gives defaults, and a repository may opt out or have invalid settings", async () => {
  const { github, repo, model, app } = await startQuickWorld();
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
  const { repo, model, app } = await startQuickWorld({ config: `${setting}\n` });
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
  const { repo, model, app } = await startQuickWorld();
  solve(
    model,
    meanwhile(() => repo.rename('abacus')),
  );

  const issue = repo.askForFix();
  await app.settled();

  expect([issue.pull.conclusions, issue.botComments.length]).toEqual([ALL_GREEN, 1]);
});

test('a suspension cancels the task, and its checks conclude when it ends', async () => {
  const { github, repo, model, app } = await startQuickWorld();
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
  const { github, repo, model, app } = await startQuickWorld();
  const thinking = pause(app);
  model.on('triage', thinking, askBack);
  const issue = repo.askForFix();
  await thinking.reached();

  happen(github, repo);
  await app.settled();

  repo.record.archived = false;
  expect(await answerTo(issue, '/agent status', app)).toContain(`The repository was ${cause}`);
});

test('removal cancels what runs, then purges all that is stored of those repositories and of no other', async () => {
  const { github, repo: kept, model, app } = await startQuickWorld();
  const [deselected, deleted] = ['a', 'b'].map((name) => github.createRepo(quickRepo({ beside: kept, name })));
  const uninstalled = github.createRepo(quickRepo());
  model.on('triage', askBack);
  for (const repo of [kept, deselected, deleted]) repo.askForFix();
  await app.settled();
  const thinking = pause(app);
  model.on('triage', thinking, askBack);
  uninstalled.askForFix();
  await thinking.reached();

  selectRepositories(github.server, kept.record.installation, { removed: [deselected.record] });
  deleteRepository(deleted.record);
  uninstall(github.server, uninstalled.record.installation);
  await app.until('the mirrors to go', () =>
    [deselected, deleted, uninstalled].every((repo) => !isMirrored(app, repo)),
  );
  await app.settled();

  const { rows } = await inDatabase(app, ({ db }) =>
    sql`select repository_id as id from tasks union select repository_id from requests
      union select repository_id from charges union select repository_id from publications`.execute(db),
  );
  const isStored = ({ record }) => rows.some(({ id }) => id === String(record.id));
  expect(github.repos.filter(isStored).map(({ record }) => record.id)).toEqual([kept.record.id]);
  expect(isMirrored(app, kept)).toBe(true);
});

test("only AGENT_ALLOWED_OWNERS are served, and one installation's backlog does not starve another's", async () => {
  const env = { AGENT_ALLOWED_OWNERS: 'Busy, quiet', AGENT_CONCURRENCY: '1' };
  const { github, repo: busy, model, app } = await startQuickWorld({ env, owner: 'busy' });
  const [quiet, stranger] = ['quiet', 'stranger'].map((owner) => github.createRepo(quickRepo({ owner })));
  const thinking = pause(app);
  model.on('triage', thinking, askBack);

  busy.askForFix();
  await thinking.reached();
  // One by one, since jobs that are queued at the same moment may share a round.
  for (let waiting = 0; waiting < 4; waiting++) await waitForWebhooks(app, busy.askForFix());
  await waitForWebhooks(app, quiet.askForFix({ title: 'The quiet one' }));
  stranger.askForFix().comment('/agent help');
  thinking.release();
  await app.settled();

  expect(model.prompts('triage').map((prompt) => prompt.includes('The quiet one'))).toEqual([
    false,
    false,
    true,
    false,
    false,
    false,
  ]);
  expect(github.requests.filter(({ repo }) => repo === stranger.record)).toEqual([]);
});
