import { follow, hasFocus, tabTo, useBrowser } from '../support/browser.ts';
import { submit } from '../support/model/steps.ts';
import { askBack, pause, QUESTION, solve, startPreparedWorld, TOTAL } from '../support/story/quick.ts';

const TOKEN = 'the-admin-token-of-this-test';
const TITLE = `<img src=x onerror="alert(1)"></title><script>alert(2)</script> total's wrong`;

const watchedPage = useBrowser();

test('an operator follows and steers a task by keyboard alone', async () => {
  const { repo, model, app } = await startPreparedWorld({ env: { AGENT_ADMIN_TOKEN: TOKEN } });
  const coding = pause(app);
  solve(model.on('triage', askBack).on('triage', submit({})), coding);
  const { page, problems } = await watchedPage(app.url);

  await page.goto('/');
  await tabTo(page.getByLabel('Admin token'));
  await page.keyboard.type(TOKEN);
  await follow(page.getByRole('button', { name: 'Sign in' }));
  await page.getByText('No tasks yet').waitFor();

  const issue = repo.askForFix({ title: TITLE });
  await follow(page.locator('#needs').getByRole('link', { name: TITLE }));
  const taskUrl = page.url();
  expect(await page.title()).toBe(`${TITLE} · Redgreen`);
  await page.getByText(QUESTION).waitFor();

  await tabTo(page.getByRole('textbox'));
  await page.keyboard.type('One, two ');
  await page.waitForResponse(taskUrl);
  await page.waitForRequest(taskUrl);
  await page.keyboard.type('and three.');
  await follow(page.locator('form:has(textarea) button'));
  await coding.reached();
  expect(model.saw('One, two and three.', 'triage')).toBe(true);

  await follow(page.getByRole('link', { name: 'running code' }));
  const prompt = page.locator('#transcript details').first();
  await tabTo(prompt.locator('summary'));
  await page.keyboard.press('Enter');
  const top = () => prompt.evaluate((element) => element.getBoundingClientRect().top);
  await prompt.evaluate((element) => element.scrollIntoView());
  const before = await top();
  coding.release();
  await page.getByText(/Opened pull request/).waitFor();
  expect(await prompt.evaluate(({ open }) => open)).toBe(true);
  expect(await hasFocus(prompt.locator('summary'))).toBe(true);
  expect(Math.abs((await top()) - before)).toBeLessThan(2);
  expect(await page.locator('#transcript .diff-head').allTextContents()).toContainEqual(expect.stringContaining(TOTAL));

  // What the updates made of the page is what the server would send.
  const timeline = await page.locator('#timeline').innerText();
  await page.reload();
  expect(await page.locator('#timeline').innerText()).toBe(timeline);

  await app.settled();
  const storageState = await page.context().storageState();
  const small = { storageState, javaScriptEnabled: false, colorScheme: 'dark', viewport: { width: 360, height: 640 } };
  const phone = await watchedPage(app.url, small);
  const shows = {
    [taskUrl]: `Red on.*Green on.*${TOTAL}`,
    '/dashboard?proof=proven': `pull request #${issue.pull.number}`,
    '/dashboard/repositories': '1 task',
    [`/dashboard/repositories/${repo.record.id}`]: 'Readiness.*Lessons.*Specialists',
    '/dashboard/insights': 'Proven share.*100%',
  };
  for (const [path, words] of Object.entries(shows)) {
    await phone.page.goto(path);
    expect(await phone.page.locator('main').innerText()).toMatch(new RegExp(words, 's'));
    expect([path, await phone.page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([path, 360]);
  }
  expect([...problems, ...phone.problems]).toEqual([]);
  expect(issue.botText).toContain(QUESTION);
});
