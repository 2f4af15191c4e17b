// What a release stored must open in every later one. A sample is never edited: a new format adds a folder.
import fs from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { account, nextId } from '../support/github/basics.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { FIXED_TOTAL, inDatabase, startQuickWorld, TOTAL } from '../support/story/quick.ts';

const SAMPLES = path.join(import.meta.dirname, '../samples');
/** PostgreSQL opens only the folders of its own major version, so an embedded one of another needs an upgrade path. */
const RELEASED_EMBEDDED_MAJOR = '19';

async function loadEmbedded(folder, dump) {
  fs.rmSync(folder, { recursive: true, force: true });
  const database = await PGlite.create(folder);
  await database.exec(dump);
  await database.close();
  expect(fs.readFileSync(path.join(folder, 'PG_VERSION'), 'utf8').trim()).toBe(RELEASED_EMBEDDED_MAJOR);
}

/** Where the tests have a PostgreSQL, the sample is moved there first. */
async function move(app, url) {
  app.env.DATABASE_URL = url;
  expect(await app.command('move-database')).toMatchObject({ code: 0, stdout: expect.stringContaining('tasks: 2') });
  expect(await app.command('move-database')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already holds'),
  });
}

test.each(fs.globSync('format-*', { cwd: SAMPLES }))('the waiting task of %s goes on', async (name) => {
  const read = (file) => fs.readFileSync(path.join(SAMPLES, name, file), 'utf8');
  const { repositoryId, installationId, lastId, history } = JSON.parse(read('github.json'));
  // GitHub never reuses an id.
  while (nextId() < lastId);
  const { repo, model, app } = await startQuickWorld({ serve: false, empty: true, owner: 'acme' });
  Object.assign(repo.record, { id: repositoryId }).installation.id = installationId;
  repo.git.run(['fast-import', '--quiet'], { input: history });
  repo.record.noticePushes(account(MAINTAINER));
  const issue = repo.openIssue();

  await loadEmbedded(path.join(app.env.AGENT_DATA_DIR, 'database'), read('database.sql'));
  if (app.serverEnv.DATABASE_URL) await move(app, app.serverEnv.DATABASE_URL);
  await app.start();
  expect(await answerTo(issue, '/agent learnings', app)).toContain('Quote every variable.');
  await answerTo(issue, '/agent approve', app);

  expect(String(repo.git.read(issue.pull.branch, TOTAL))).toBe(FIXED_TOTAL);
  expect(model.timesAsked('code')).toBe(0);
  await inDatabase(app, async ({ db, tasks }) => {
    for (const { id } of await db.selectFrom('tasks').select('id').execute()) {
      expect((await tasks.get(id)).state.status).toBe('succeeded');
    }
  });
});
