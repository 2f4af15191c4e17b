// Every scenario starts here. Importing this file makes jest check and clean up after each of the importer's tests.
import { diagnose } from './diagnose.ts';
import { Story } from './story.ts';
import { World } from './world.ts';

const databaseServer = process.env.TEST_DATABASE_URL;

/** These serve one test of the file after another, for as long as they pass. The key is whether stages are prepared. */
const shared = new Map<boolean, World>();
const stories = [];

/**
 * Returns `{ github, repo, model, app, world }`: a new repository (see `Site.createRepo` for its options), a new script
 * and a running product. `alone`, `env` (more variables) and `serve: false` each give the test a product of
 * its own, which it may kill, restart or leave busy. So does `embedded`, which keeps it off any database server: there,
 * a killed product's job waits half a minute for its heartbeat to lapse.
 * `prepared` replaces the stages that run commands.
 */
export async function startWorld(options = {}) {
  const { alone = false, embedded = false, env, serve = true, prepared = false, ...repoOptions } = options;
  const canShare = !alone && !embedded && !env && serve && !stories.length;
  const world =
    (canShare && shared.get(prepared)) ||
    (await World.create({ env, prepared, databaseServer: embedded ? undefined : databaseServer }));
  if (canShare) shared.set(prepared, world);
  const story = new Story(world);
  stories.push(story);

  const { github, model, app } = story;
  if (serve && !app.isRunning) await app.start();
  return { github, repo: github.createRepo(repoOptions), model, app, world };
}

afterEach(async () => {
  const reports = await Promise.all(stories.splice(0).map((story) => conclude(story, globalThis.testHasFailed)));
  if (reports.some(Boolean)) throw Object.assign(new Error(reports.join('\n')), { stack: reports.join('\n') });
});

afterAll(() => Promise.all(shared.values().map((world) => world.close())));

/** Returns what the developer should read, if anything went wrong. */
async function conclude(story, hasFailed) {
  const { world, app } = story;
  const problems = [];
  const isReusable = shared.get(world.prepared) === world && !hasFailed && app.isRunning;
  if (isReusable) await app.settled().catch((error) => problems.push(error.message));
  problems.push(...story.violations());
  if (!hasFailed) problems.push(...story.unreadComments());
  const report = hasFailed || problems.length ? [...problems, diagnose(story)].join('\n') : '';

  // After a failure the product may still be at work, and would disturb the next test.
  if (report || !isReusable) {
    if (shared.get(world.prepared) === world) shared.delete(world.prepared);
    await world.close();
  }
  return report;
}
