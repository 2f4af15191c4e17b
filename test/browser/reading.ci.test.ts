// Reading the dashboard: search, paging, errors, the export, focus and live updates.
import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import { pino } from 'pino';
import { DatabaseLost } from '../../src/store/outage.ts';
import { renderDashboard, seeOther } from '../../src/web/dashboard/frame.ts';
import { html } from '../../src/web/html.ts';
import { startWebServer } from '../../src/web/server.ts';
import { repositoryWith } from '../store/past.ts';
import { follow, hasFocus, tabTo, useBrowser } from '../support/browser.ts';
import { candidate, provenBy, usePages } from '../web/dashboard/fixture.ts';

const TOKEN = 'the-admin-token-of-this-test';
const WAITING = { status: 'waiting', stop: { cause: 'question', question: 'Which numbers?' } };
const PHONE = { viewport: { width: 360, height: 640 } };

const fixture = usePages();
const watchedPage = useBrowser();

async function signedIn(options) {
  const { page, problems } = await watchedPage(fixture.server.url, options);
  await page.request.post('/dashboard/sign-in', { form: { token: TOKEN } });
  onFinish.push(() => page.context().close());
  return { page, problems };
}

let onFinish = [];
afterEach(async () => {
  for (const finish of onFinish) await finish();
  onFinish = [];
});

describe('without JavaScript', () => {
  const open = () => signedIn({ javaScriptEnabled: false, ...PHONE });

  test('every word of a search must match the title, the repository or the number', async () => {
    const [billing, api] = [await fixture.repository('Acme/billing'), await fixture.repository('acme/billing-api')];
    const delivery = { branch: 'b', head: 'h', pull: { number: 9 } };
    await fixture.task(billing, { title: 'Invoice total', number: 5, state: { delivery } });
    await fixture.task(billing, { title: 'Invoice date, since #555', number: 55 });
    await fixture.task(api, { title: 'Timeout', number: 5 });
    const { page } = await open();
    await page.goto('/dashboard');

    for (const [words, titles] of Object.entries({
      'billing #5': ['Timeout', 'Invoice total'],
      '#5 invoice': ['Invoice total'],
      'acme/Billing#5': ['Invoice total'],
      'https://github.example/acme/billing/issues/5#issuecomment-1': ['Invoice total'],
      'https://github.example/acme/billing/pull/9/files': ['Invoice total'],
      'billing #5 refund': [],
    })) {
      await page.getByRole('searchbox').fill(words);
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
      expect([words, await page.locator('#tasks .row-title').allTextContents()]).toEqual([words, titles]);
    }
  });

  test('the export follows the chosen repository and period, and a short time is charted in seconds', async () => {
    const [one, other] = [await fixture.repository('acme/one'), await fixture.repository('acme/other')];
    const ended = (taskId, weeksAgo) => {
      const at = Date.now() - weeksAgo * 7 * 86_400_000;
      return { taskId, pull: weeksAgo + 1, startedAt: new Date(at - 9000).toJSON(), endedAt: new Date(at).toJSON() };
    };
    await repositoryWith(fixture.store, [ended('oldest', 40), ended('older', 20), ended('new', 0)], one);
    await repositoryWith(fixture.store, [ended('elsewhere', 0)], other);
    const { page } = await open();
    await page.goto('/dashboard/insights');
    const exported = async () => {
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export the').click()]);
      return (await text(await download.createReadStream())).match(/oldest|older|new|elsewhere/g);
    };

    await page.getByLabel('Repository').selectOption('acme/one');
    expect(await exported()).toEqual(['new']);
    await page.getByLabel('Period').selectOption('Last 26 weeks');
    expect(await exported()).toEqual(['older', 'new']);
    const ticks = page.locator('.minutesToPull [text-anchor="end"]');
    expect(await ticks.allTextContents()).toEqual(['0 s', '3 s', '6 s', '9 s', '12 s']);
  });

  test("a page past the end and a form's address lead to the page that they belong to", async () => {
    const repository = await fixture.repository('acme/paged');
    const task = await fixture.task(repository, { title: 'The only task' });
    const { page } = await open();

    for (const [path, words] of Object.entries({
      '/dashboard/repositories?page=9': 'acme/paged',
      [`/dashboard?repository=${repository}&page=9`]: 'The only task',
      [`${task.path}/retry`]: 'The only task',
      [`/dashboard/repositories/${repository}/lessons/1/edit?page=2`]: 'No lessons yet',
      '/dashboard/pause': 'Spent today',
    })) {
      await page.goto(path);
      expect(await page.locator('main').innerText()).toContain(words);
    }
  });

  test('every error is a page with a way on', async () => {
    const fail = (error) => () => Promise.reject(error);
    fixture.server.add(new Hono().get('/bug', fail(new Error('a secret'))).get('/down', fail(new DatabaseLost())));
    const task = await fixture.task(await fixture.repository(), { state: WAITING });
    const { page } = await open();

    for (const [path, status, words] of [
      ['/nowhere', 404, 'nothing at this address'],
      ['/dashboard/sign-out', 405, 'Nothing was done'],
      ['/dashboard/audit.jsonl?weeks=many', 400, 'a number from 1 to'],
      ['/bug', 500, "server's log"],
      ['/down', 503, 'its database'],
    ]) {
      expect((await page.goto(path)).status()).toBe(status);
      expect(await page.locator('main').innerText()).toMatch(new RegExp(`${words}.*Go to the first page`, 's'));
    }
    await page.goto(task.path);
    await page.locator('textarea').evaluate((box) => Object.assign(box, { value: 'x'.repeat(70_000) }));
    await page.locator('form:has(textarea) button').first().click();
    await page.getByRole('heading', { name: 'The form is too large' }).waitFor();
  });

  test('a failed task is not called proven, and its long diff starts collapsed', async () => {
    const repository = await fixture.repository();
    const state = { status: 'failed', candidate: candidate(provenBy('a test')) };
    const task = await fixture.task(repository, { state });
    const file = (name, lines) =>
      `diff --git a/${name} b/${name}\n@@ -0,0 +1,${lines} @@\n${`+in ${name}\n`.repeat(lines)}`;
    const patch = file('long.js', 400) + file('short.js', 1);
    await fixture.note(task, 'code', { type: 'diff', tree: state.candidate.change.tree, patch });
    const { page } = await open();

    for (const path of [`/dashboard?repository=${repository}`, task.path]) {
      await page.goto(path);
      expect(await page.locator('.badge').allTextContents()).not.toContain('Proven');
    }
    expect(await fixture.operator.titles(`?repository=${repository}&proof=proven`)).toEqual([]);
    const shown = async () => [...new Set((await page.locator('#change').innerText()).match(/in \w+\.js/g))];
    expect(await shown()).toEqual(['in short.js']);
    for (const name of ['long.js', 'short.js']) await page.locator('summary', { hasText: name }).press('Enter');
    expect(await shown()).toEqual(['in long.js']);
  });
});

test('after a form, focus, scroll position and other forms stay as they were, and its result is in view', async () => {
  const repository = await fixture.repository();
  for (const rule of ['Use tabs', 'Name things well', 'Avoid globals', 'Write dates in UTC', 'Keep commits small'])
    await fixture.lesson(repository, rule);
  const { page } = await signedIn(PHONE);
  await page.goto(`/dashboard/repositories/${repository}`);
  const lesson = page.locator('#lesson-3');
  const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
  const save = async (words) => {
    await lesson.locator('summary').first().press('Enter');
    await lesson.getByRole('textbox').fill(words);
    await tabTo(lesson.getByRole('button', { name: 'Save' }));
    await lesson.evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 300));
    await follow(lesson.getByRole('button', { name: 'Save' }));
  };

  const other = page.locator('#lesson-4');
  await other.locator('summary').first().press('Enter');
  await other.getByRole('textbox').fill('Not yet saved');
  const hidden = other.locator('form:has(textarea) [type="hidden"]:not([name^="form_"])').first();
  await hidden.evaluate((field) => Object.assign(field, { value: 'an earlier version' }));
  await save('Avoid shared state');
  await lesson.and(page.locator(':focus-within')).waitFor();
  expect(await topOf(lesson)).toBe(300);
  expect(await topOf(page.getByText('The lesson is saved'))).toBeGreaterThan(0);
  expect(await other.getByRole('textbox').inputValue()).toBe('Not yet saved');
  expect(await hidden.inputValue()).toBe('an earlier version');
  await save(' ');
  await lesson.locator('textarea:focus').waitFor();
});

test('a page says when the session has ended, and sends its typed text after a new sign-in', async () => {
  const task = await fixture.task(await fixture.repository(), { state: WAITING });
  const { page, problems } = await signedIn();
  await page.goto(task.path);
  await page.getByRole('textbox').fill('One and two');

  await fixture.store.db.deleteFrom('sessions').execute();
  const ended = page.getByText('Your session has ended');
  const [tab] = await Promise.all([page.waitForEvent('popup'), ended.getByRole('link').click()]);
  await tab.getByLabel('Admin token').fill(TOKEN);
  await tab.keyboard.press('Enter');
  await ended.waitFor({ state: 'detached' });

  await follow(page.locator('form:has(textarea) button').first());
  expect(JSON.stringify(fixture.asked)).toContain('One and two');
  expect(problems).toEqual([]);
});

describe('a live list of forms', () => {
  let list = {};
  const frame = { viewer: { name: 'ada' }, formFields: html``, paused: null, notice: null };
  const item = (name) => html`
    <li id="${name}"><form method="post" action="/${name}">
      <input type="hidden" name="version" value="${list.version}">
      <textarea name="answer" aria-label="${name}"></textarea>
    </form></li>`;
  const routes = new Hono()
    .get('/next', () => renderDashboard(frame, { area: null, title: 'Next', content: html`` }))
    .get('/', () => {
      if (list.hasMoved) return seeOther('/next');
      const content = html`<p>Version ${list.version}</p><ul>${list.names.map(item)}</ul>`;
      return renderDashboard(frame, { area: null, title: 'List', liveUrl: '/', content });
    });
  const serve = async (port) => {
    const server = await startWebServer({ host: '127.0.0.1', port, log: pino({ level: 'silent' }), routes: [routes] });
    onFinish.push(() => server.close());
    return server;
  };

  async function openList() {
    list = { version: 1, names: ['first', 'second', 'third'] };
    const server = await serve(0);
    const { page, problems } = await watchedPage(server.url, PHONE);
    onFinish.unshift(() => page.close());
    await page.goto('/');
    const change = (...names) => {
      list = { version: list.version + 1, names };
      return page.getByText(`Version ${list.version}`).waitFor();
    };
    return { server, page, problems, change };
  }

  test('keeps what is typed while items come, move and go, and follows a redirect', async () => {
    const { page, problems, change } = await openList();
    await page.getByLabel('first').fill('For the first');
    await page.getByLabel('second').fill('For second');
    for (const _ of 'second') await page.keyboard.press('ArrowLeft');

    await change('new', 'third', 'second', 'first');
    await page.keyboard.type('the ');
    const values = (selector) => page.locator(selector).evaluateAll((fields) => fields.map(({ value }) => value));
    expect(await values('textarea')).toEqual(['', '', 'For the second', 'For the first']);
    expect(await values('[name="version"]')).toEqual(['2', '2', '1', '1']);

    await change('first');
    const kept = page.getByLabel('no longer on the page');
    expect([await kept.inputValue(), await hasFocus(kept)]).toEqual(['For the second', true]);
    await page.getByRole('button', { name: 'Discard' }).press('Enter');

    list.hasMoved = true;
    await page.waitForURL('/next');
    expect([await page.title(), await values('textarea')]).toEqual(['Next · Redgreen', ['For the first']]);
    expect(problems).toEqual([]);
  });

  test('says when the server is gone, and recovers', async () => {
    const { server, page, change } = await openList();
    await page.getByLabel('first').fill('Still here');
    await server.close();
    await page.getByRole('status').getByText('The server is not answering').waitFor();

    await serve(Number(new URL(server.url).port));
    await change('first');
    expect(await page.getByRole('status').innerText()).toBe('');
    expect(await page.getByLabel('first').inputValue()).toBe('Still here');
  });
});
