import fs from 'node:fs';
import path from 'node:path';
import { follow, hasFocus, tabTo, useBrowser } from '../support/browser.ts';
import { listen, readBody, sendJson } from '../support/http.ts';
import { MODEL } from '../support/model/server.ts';
import { startWorld } from '../support/story/start-world.ts';

const watchedPage = useBrowser();
const PHONE = { javaScriptEnabled: false, viewport: { width: 360, height: 640 } };

/** Answers as OpenAI does to an unknown model, and passes any other request on to the scripted one. */
function knowingOneModel(target) {
  return listen(async (request, response) => {
    const body = await readBody(request);
    const { model } = JSON.parse(body);
    const headers = { authorization: request.headers.authorization ?? '' };
    const answer = await fetch(target + request.url, { method: 'POST', headers, body });
    if (answer.ok && model !== MODEL)
      return sendJson(response, 404, { error: { message: `The model \`${model}\` does not exist.` } });
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }).end(await answer.text());
  });
}

test('an operator sets up by keyboard, through wrong answers, Back and a restart', async () => {
  const { github, app, world } = await startWorld({ serve: false });
  const { APP_ID, PRIVATE_KEY_PATH, WEBHOOK_SECRET, ...rest } = app.serverEnv;
  app.serverEnv = { ...rest, OPENAI_BASE_URL: 'http://127.0.0.1:9/v1', OPENAI_API_KEY: '', AGENT_MODEL: '' };
  const [endpoint, closed] = [await knowingOneModel(world.model.url), await listen()];
  await closed.close();
  const start = () => {
    app.log = '';
    app.launch();
    return app.until('the link', () => /http\S+token=\S+/.exec(app.log)?.[0]);
  };
  const link = await start();
  const adminToken = /shown only once:\s+(\S+)/.exec(app.log)[1];
  const { page, problems } = await watchedPage(app.url, PHONE);
  const field = (name) => page.getByLabel(name, { exact: true });
  const press = (name) => follow(page.getByRole('button', { name }).or(page.getByRole('link', { name })));
  const submit = async (answers) => {
    for (const [name, text] of Object.entries(answers)) {
      await tabTo(field(name));
      await page.keyboard.press('Control+A');
      await page.keyboard.insertText(text);
    }
    await press(/^Continue$/);
    expect(await page.content()).not.toContain(world.model.apiKey);
  };
  const expectError = async (name, words) => {
    const note = await field(name).getAttribute('aria-describedby');
    expect(await page.locator('.error').allInnerTexts()).toEqual([expect.stringContaining(words)]);
    expect([await page.locator('.error').getAttribute('id'), await hasFocus(field(name))]).toEqual([note, true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  };

  await page.goto('/');
  expect(await page.locator('main').innerText()).toContain('Open the set-up link');
  expect(await page.content()).not.toContain(link.split('=')[1]);

  await page.goto(link);
  await submit({ Organisation: 'acme', URL: app.url, Endpoint: closed.url, 'API key': 'wrong', 'Model name': 'typo' });
  await expectError('Endpoint', 'could not be reached');
  await submit({ Endpoint: `${endpoint.url}/v1` });
  await expectError('API key', 'did not accept the key');
  await submit({ 'API key': world.model.apiKey });
  await expectError('Model name', 'does not exist');
  await submit({ 'Model name': MODEL });

  for (const goBack of [() => page.goBack(), () => press('Start again')]) {
    await goBack();
    const values = ['Organisation', 'URL', 'Endpoint', 'Model name'].map((name) => field(name).inputValue());
    expect(await Promise.all(values)).toEqual(['acme', app.url, `${endpoint.url}/v1`, MODEL]);
    await submit({});
  }
  await endpoint.close();

  await press('Register on GitHub');
  await app.kill();
  await start();
  await press('Create GitHub App');
  expect(await page.locator('h1').innerText()).toBe('redgreen is running');
  expect(fs.readFileSync(path.join(app.cwd, '.env'), 'utf8')).toContain(`OPENAI_API_KEY=${world.model.apiKey}`);
  expect(fs.readdirSync(app.cwd).filter((name) => name.startsWith('.env'))).toEqual(['.env']);

  await press('Open the dashboard');
  await tabTo(field('Admin token'));
  await page.keyboard.insertText(adminToken);
  await press('Sign in');
  await page.goto('/');
  await page.getByText('No tasks yet').waitFor();
  expect(problems.filter((problem) => !problem.startsWith(github.server.url))).toEqual([]);
});
