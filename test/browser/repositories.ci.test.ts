// The whole product and a real browser. As in every story, all traffic is checked against GitHub's schemas.
import { follow, useBrowser } from '../support/browser.ts';
import { archive, selectRepositories, setSuspended, uninstall } from '../support/github/installations.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { quickRepo, startPreparedWorld } from '../support/story/quick.ts';

const TOKEN = 'the-admin-token-of-this-test';
const PHONE = { javaScriptEnabled: false, viewport: { width: 360, height: 640 } };
const LIST = '/dashboard/repositories';

const watchedPage = useBrowser();

test('people sign in, and the repositories follow the installation, with or without its webhooks', async () => {
  const { github, repo, app } = await startPreparedWorld({ serve: false, env: { AGENT_ADMIN_TOKEN: TOKEN } });
  const { server, hooks } = github;
  const { record } = repo;
  const { installation } = record;
  Object.assign(app.serverEnv, {
    GITHUB_CLIENT_ID: server.oauth.clientId,
    GITHUB_CLIENT_SECRET: server.oauth.clientSecret,
  });
  await app.start();
  const { page, problems } = await watchedPage(app.url, PHONE);
  const listed = async (viewer = page) => {
    await app.settled();
    do await viewer.goto(LIST);
    while (await viewer.getByText('still being read').count());
    return viewer.locator('.row-title').allInnerTexts();
  };
  const readiness = async ({ press = false } = {}) => {
    if (press) await follow(page.getByRole('button', { name: /^Check/ }));
    await app.settled();
    await page.goto(`${LIST}/${record.id}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    return page.locator('#readiness').innerText();
  };
  const [READY, UNCHECKED] = [/^Readiness\s+Ready/, /^Readiness\s+Not checked/];
  const [SUSPENDED, ARCHIVED] = [/Not ready.*suspended.*Unsuspend it/s, /Not ready.*archived.*Unarchive it/s];

  await page.goto('/');
  await page.getByLabel('Admin token').fill(TOKEN);
  await follow(page.getByRole('button', { name: 'Sign in' }));
  expect(await listed()).toEqual([record.fullName]);
  expect(await readiness()).toMatch(UNCHECKED);
  expect(await readiness({ press: true })).toMatch(READY);

  repo.push('main', { '.github/agent.yml': 'proof: perhaps\n' });
  expect(await readiness({ press: true })).toMatch(/Not ready.*agent\.yml, line 1, proof.*Correct it/s);
  hooks.capture(() => setSuspended(server, installation, true));
  expect(await readiness({ press: true })).toMatch(SUSPENDED);
  setSuspended(server, installation, false);
  expect(await readiness()).toMatch(UNCHECKED);
  hooks.capture(() => archive(record));
  expect(await readiness({ press: true })).toMatch(ARCHIVED);
  archive(record, false);
  expect(await readiness()).toMatch(UNCHECKED);

  archive(record);
  expect(await readiness()).toMatch(ARCHIVED);
  setSuspended(server, installation, true);
  expect(await readiness()).toMatch(SUSPENDED);
  setSuspended(server, installation, false);
  archive(record, false);

  const added = github.createRepo(quickRepo({ beside: repo, name: 'docs' })).record;
  added.people.set(MAINTAINER, 'read');
  selectRepositories(server, installation, { added: [added] });
  expect(await listed()).toEqual([record.fullName, added.fullName]);

  const maintainer = (await watchedPage(app.url, PHONE)).page;
  await maintainer.context().addCookies([{ name: 'dotcom_user', value: MAINTAINER, url: server.url }]);
  await maintainer.goto('/');
  await follow(maintainer.getByRole('link', { name: 'Continue with GitHub' }));
  expect(await listed(maintainer)).toEqual([record.fullName]);

  selectRepositories(server, installation, { removed: [added] });
  expect(await listed()).toEqual([record.fullName]);
  uninstall(server, installation);
  expect([await listed(), await listed(maintainer)]).toEqual([[], []]);
  expect(problems).toEqual([]);
});
