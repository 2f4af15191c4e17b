import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { nextId } from '../support/github/basics.ts';
import { deleteRepository, selectRepositories, uninstall } from '../support/github/installations.ts';
import { longTest } from '../support/long.ts';
import {
  askBack,
  inDatabase,
  pause,
  QUESTION,
  quickRepo,
  startPreparedWorld,
  waitForWebhooks,
} from '../support/story/quick.ts';

const isMirrored = (app, { record }) => existsSync(join(app.env.AGENT_DATA_DIR, 'mirrors', `${record.id}.git`));

longTest('installing on 1,000 repositories clones nothing, calls nothing and notifies nobody', async () => {
  const { github, repo, app } = await startPreparedWorld();
  await app.settled();
  const calls = github.requests.length;
  const many = Array.from({ length: 1000 }, (_, i) => ({ id: nextId(), name: `r${i}`, fullName: `acme/r${i}` }));

  for (const change of [{ added: many }, { removed: many }])
    selectRepositories(github.server, repo.record.installation, change);
  await app.settled();

  expect(github.requests).toHaveLength(calls);
  expect(github.hooks.log.slice(-2).map(({ status }) => status)).toEqual([202, 202]);
});

test('removal cancels what runs, then purges all that is stored of those repositories and of no other', async () => {
  const { github, repo: kept, model, app } = await startPreparedWorld();
  const [deselected, deleted] = ['a', 'b'].map((name) => github.createRepo(quickRepo({ beside: kept, name })));
  const uninstalled = github.createRepo(quickRepo());
  model.on('triage', askBack);
  const issues = [kept, deselected, deleted].map((repo) => repo.askForFix());
  await app.settled();
  for (const issue of issues) expect(issue.botText).toContain(QUESTION);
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
  const { github, repo: busy, model, app } = await startPreparedWorld({ env, owner: 'busy' });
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
  const questions = [busy, quiet].map((repo) => repo.botComments.filter(({ body }) => body.includes(QUESTION)).length);
  expect(questions).toEqual([5, 1]);
  expect(github.requests.filter(({ repo }) => repo === stranger.record)).toEqual([]);
});
