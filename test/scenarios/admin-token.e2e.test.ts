import { Browser } from '../support/http-browser.ts';
import { startWorld } from '../support/story/start-world.ts';

const tokenIn = (text) => /shown only once:\s+(\S+)/.exec(text)?.[1];

test('a lost admin token is replaced, which ends its sessions', async () => {
  const { app } = await startWorld({ alone: true, empty: true });
  const { DATABASE_URL } = app.serverEnv;
  const [browser, lost] = [new Browser(app.url), tokenIn(app.log)];
  const metrics = async (token) =>
    (await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect((await browser.signInWithToken(lost)).url.pathname).toBe('/dashboard');

  // On PostgreSQL, the server keeps running.
  if (!DATABASE_URL) await app.stop();
  app.env.DATABASE_URL = DATABASE_URL;
  const token = tokenIn((await app.command('reset-admin-token')).stdout);
  if (!DATABASE_URL) await app.start();

  expect((await browser.open('/dashboard')).url.pathname).toBe('/dashboard/sign-in');
  expect([await metrics(lost), await metrics(token)]).toEqual([401, 200]);
  expect((await browser.signInWithToken(token)).url.pathname).toBe('/dashboard');
});
