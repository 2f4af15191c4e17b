import { follow, tabTo, useBrowser } from '../support/browser.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { account } from '../support/github/basics.ts';
import { submit } from '../support/model/steps.ts';
import { OUTSIDER } from '../support/story/people.ts';
import { askBack, pause, QUESTION, solve, startPreparedWorld, TOTAL } from '../support/story/quick.ts';

const TOKEN = 'the-admin-token-of-this-test';
const watchedPage = useBrowser();

/** A product with the operator signed in. */
async function startSteering({ config, env, browser } = {}) {
  const story = await startPreparedWorld({ config, env: { AGENT_ADMIN_TOKEN: TOKEN, ...env } });
  const { page, problems } = await watchedPage(story.app.url, browser);
  page.setDefaultTimeout(30_000);
  await page.goto('/dashboard');
  await page.getByLabel('Admin token').fill(TOKEN);
  await follow(page.getByRole('button', { name: 'Sign in' }));
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const textOf = (selector) => page.locator(selector).innerText();
  const open = async (title) => {
    await page.goto('/dashboard');
    await follow(page.locator('#tasks').getByRole('link', { name: title }).first());
  };
  return { ...story, page, problems, button, textOf, open };
}

test('a plan, a push and an unproven change are each approved with one button, without JavaScript on a phone', async () => {
  const { repo, model, app, page, button, textOf, open } = await startSteering({
    config: 'push_approval: always\n',
    browser: { javaScriptEnabled: false, viewport: { width: 360, height: 640 } },
  });
  const plan = (approach) => submit({ approach, steps: ['Drop the <shift>.'] });
  model.on('plan', plan('Rewrite it.')).on('plan', plan('Change one line.')).on('code', shell.fix);
  const issue = repo.openIssue({ title: 'Total is wrong' });
  issue.comment('/agent plan');
  await app.settled();

  await open('Total is wrong');
  expect(await textOf('#decision')).toMatch(/Rewrite it.*Drop the <shift>.*Approve plan/s);
  expect(await button('Retry').count()).toBe(0);
  await page.getByText('Change…').click();
  expect(await textOf('#retry')).toContain('This does not approve it.');
  await page.getByLabel('What should change?').fill(' ');
  await follow(button('Plan again'));
  expect(await textOf('#notice')).toContain('would only wait for approval again');

  issue.comment('/agent retry Keep it small.');
  await app.settled();
  await follow(button('Approve plan'));
  expect(await textOf('main')).toMatch(/has moved on since you saw it.*Change one line/s);
  expect(model.timesAsked('code')).toBe(0);
  await follow(button('Approve plan'));
  await app.settled();

  await page.goto('/dashboard');
  expect(await textOf('main > .card >> nth=0')).toMatch(new RegExp(`Needs you.*${TOTAL}.*shift.*Approve push`, 's'));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await follow(button('Approve push'));
  await app.settled();
  expect([model.timesAsked('plan'), model.timesAsked('code')]).toEqual([2, 1]);

  const { pull } = issue;
  const isListed = async () => {
    await app.settled();
    await page.goto('/dashboard');
    return button('Accept without proof').isVisible();
  };
  expect(await isListed()).toBe(true);
  pull.close();
  expect(await isListed()).toBe(false);
  pull.edit({ state: 'open' });
  expect(await isListed()).toBe(true);
  const judged = pull.head;
  repo.record.commit(account(OUTSIDER), pull.branch, { 'NOTES.md': 'More.\n' }, 'Add notes');
  expect(pull.head).not.toBe(judged);
  expect(await isListed()).toBe(false);
  repo.git.run(['update-ref', `refs/heads/${pull.branch}`, judged]);
  repo.record.noticePushes(account(OUTSIDER));
  expect(await isListed()).toBe(true);
  await follow(button('Accept without proof'));
  expect(await isListed()).toBe(false);
  expect(pull.checkText('tester')).toContain('accepted by the operator');

  const audit = await (await page.request.get('/dashboard/audit.jsonl')).text();
  const entries = audit
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const clicks = entries.filter(({ type, data }) => type === 'request' && data.via === 'dashboard');
  expect(clicks.map(({ data }) => data.verb)).toEqual(['approve', 'approve', 'accept']);
  expect(repo.botComments.map(({ body }) => body).join()).not.toContain('moved on');
});

test('work is queued, answered and stopped during a pause, and a retry leads to its task', async () => {
  const { repo, model, app, page, problems, button, textOf, open } = await startSteering({
    env: { AGENT_CONCURRENCY: '1' },
  });
  const coding = pause(app);
  model.on('triage', askBack).on('triage', submit({})).on('triage', askBack).on('triage', askBack);
  solve(model, coding);
  const asking = repo.askForFix({ title: 'Asks back' });
  await app.settled();
  const running = repo.askForFix({ title: 'Runs' });
  await coding.reached();
  const behind = repo.askForFix({ title: 'Behind a busy worker' });
  await follow(button('Stop', page.locator('#queued li', { hasText: behind.title })));
  await follow(button('Pause all work'));
  await page.locator('#tasks').getByText('paused').waitFor();

  const labelled = repo.askForFix({ title: 'Labelled in the pause' });
  await page.locator('#queued').getByText(labelled.title).waitFor();
  expect(await textOf('#tiles')).toMatch(/Running\s+0\s+Queued\s+2\s+Waiting\s+1/);
  await follow(button('Stop', page.locator('#queued')));
  expect(await page.locator('#queued').count()).toBe(0);

  const answer = 'Print <!-- total --> first.';
  expect(await textOf('#needs')).toContain(QUESTION);
  await tabTo(page.getByLabel('Your answer'));
  await page.keyboard.type(answer);
  await follow(button('Answer'));
  expect(await page.locator('#needs').count()).toBe(0);
  await open(asking.title);
  expect(await textOf('#status')).toMatch(/waits until work is resumed.*Print <!-- total --> first/s);

  await open(running.title);
  expect(await textOf('#status h2')).toBe('Paused.');
  await follow(button('Stop'));
  expect(await textOf('#status h2')).toBe('Stopped on request.');
  coding.release();
  const stopped = new URL(page.url()).pathname;
  await follow(button('Resume'));
  await app.settled();
  expect(model.prompts('triage').at(-1)).toContain(answer);
  expect(asking.botText).toContain(QUESTION);
  expect(running.botText).toContain('Stopped on request.');
  expect([behind.botCommentCount, labelled.botCommentCount]).toEqual([0, 0]);
  expect(problems).toEqual([]);

  running.close();
  await page.goto(stopped);
  await page.getByText('Retry…').click();
  await follow(button('Retry'));
  expect(await textOf('#notice')).toContain('Reopen it on GitHub');
  expect(await page.locator('[data-live]').count()).toBe(0);

  running.edit({ state: 'open' });
  await page.getByText('Retry…').click();
  await follow(button('Retry'));
  await page.getByText(QUESTION).waitFor();
  const fix = page.url();
  expect(fix).not.toContain(stopped);

  const answering = pause(app);
  model.on('answer', answering, submit({}));
  running.comment('/agent ask Where is the total computed?');
  await answering.reached();
  await open(running.title);
  await follow(button('Stop'));
  await app.settled();
  answering.release();
  await page.reload();
  expect(await textOf('#status h2')).toBe('Stopped on request.');
  await page.goto(fix);
  expect(await textOf('#status h2')).toBe('Redgreen has a question.');
  expect(running.botText).toContain(QUESTION);
});
