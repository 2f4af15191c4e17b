// `TEST_DATABASE_URL=… node test/samples/make.ts format-N` stores what this release writes, for all later ones to open.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { shell } from '../support/fixtures/ecosystems.ts';
import { nextId } from '../support/github/basics.ts';
import { answerTo } from '../support/story/journeys.ts';
import { Story } from '../support/story/story.ts';
import { World } from '../support/story/world.ts';

const folder = path.join(import.meta.dirname, process.argv[2]);
const world = await World.create({ databaseServer: process.env.TEST_DATABASE_URL });
try {
  const { github, model, app } = new Story(world);
  await app.start();
  const config = `${shell.files['.github/agent.yml']}push_approval: always\n`;
  const repo = github.createRepo({ repo: 'shell', owner: 'acme', config });
  const solve = () => model.on('reproduce', shell.reproduce).on('code', shell.fix);
  const history = repo.git.run(['fast-export', 'main']);
  const [waiting, rejected] = [repo.openIssue(), repo.openIssue()];
  await answerTo(rejected, '/agent remember Quote every variable.', app);

  solve();
  await answerTo(rejected, '/agent fix', app);
  await answerTo(rejected, '/agent approve', app);
  rejected.pull.close();
  await app.settled();

  solve();
  await answerTo(waiting, '/agent fix', app);
  await app.stop();

  const dump = execFileSync('pg_dump', ['--column-inserts', '--no-owner', '--no-privileges', world.database.url]);
  const { id: repositoryId, installation } = repo.record;
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'database.sql'), dump.toString().replace(/^(--|\\(un)?restrict ).*\n+/gm, ''));
  const facts = { repositoryId, installationId: installation.id, lastId: nextId(), history: `${history}\n` };
  fs.writeFileSync(path.join(folder, 'github.json'), `${JSON.stringify(facts, null, 2)}\n`);
} finally {
  await world.close();
}
