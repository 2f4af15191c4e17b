import pg from 'pg';
import { longTest } from '../support/long.ts';
import { pause, solve, startQuickWorld } from '../support/story/quick.ts';

const readiness = async (app) => (await fetch(`${app.url}/readyz`)).status;

/** To the product, a database that takes no connections is a lost one. */
async function allowConnections(url, isAllowed) {
  const name = new URL(url).pathname.slice(1);
  const client = new pg.Client({ connectionString: process.env.TEST_DATABASE_URL });
  await client.connect();
  await client.query(`alter database ${name} allow_connections ${isAllowed}`);
  if (!isAllowed)
    await client.query('select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
  await client.end();
}

longTest('workers that share no disk hand a task on, and it outlasts a lost database', async () => {
  const { repo, model, app, world } = await startQuickWorld({ serve: false });
  const [first, second] = [await world.addWorker(), await world.addWorker()];
  app.args = ['serve', '--no-worker'];
  await Promise.all([app.start(), first.start()]);

  const [onFirst, onSecond] = [pause(app), pause(app)];
  solve(model, onFirst, onSecond);
  const issue = repo.askForFix();
  await onFirst.reached();
  await second.start();
  expect(await first.stop()).toBe(0);
  await onSecond.reached();

  await allowConnections(world.database.url, false);
  onSecond.release();
  expect([await readiness(app), await readiness(second)]).toEqual([503, 503]);
  await second.until('the worker to miss its database', () => second.log.includes('The queue reported an error'));
  await allowConnections(world.database.url, true);
  await app.settled();

  expect([await readiness(app), await readiness(second)]).toEqual([200, 200]);
  expect(repo.botPulls).toHaveLength(1);
  expect(issue.botComments).toHaveLength(1);
  expect([model.timesAsked('reproduce'), model.timesAsked('code')]).toEqual([1, 1]);
});
