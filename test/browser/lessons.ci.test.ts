import { follow, hasFocus, tabTo, useBrowser } from '../support/browser.ts';
import { refusal } from '../support/github/basics.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import { startPreparedWorld } from '../support/story/quick.ts';

const watchedPage = useBrowser();

test('maintainers lose no text of a lesson, and find out why nothing happened', async () => {
  const { repo, app, world } = await startPreparedWorld({ serve: false });
  const { clientId, clientSecret } = world.github.oauth;
  Object.assign(app.serverEnv, { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret });
  await app.start();
  const issue = repo.openIssue().label('Agent-Fix').label('agent:fix', OUTSIDER);
  issue.comment('/agent remember Use tabs.');
  await app.settled();
  expect(issue.botText).toContain('Saved as rule 1');

  const openEditor = async (options) => {
    const { page } = await watchedPage(app.url, options);
    await page.context().addCookies([{ name: 'dotcom_user', value: MAINTAINER, url: world.github.url }]);
    await page.goto(`/dashboard/sign-in/github?next=/dashboard/repositories/${repo.record.id}`);
    const type = async (text) => {
      const box = page.getByRole('textbox');
      if (!(await box.isVisible())) await page.locator('#lesson-1 summary').press('Enter');
      await box.press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    };
    const press = (name) => follow(page.getByRole('button', { name }));
    const shown = async () => [await page.locator('main').innerText(), await page.getByRole('textbox').inputValue()];
    return { page, type, press, shown, saved: () => page.locator('#lesson-rows .row-main p').innerText() };
  };
  const first = await openEditor();
  const second = await openEditor({ javaScriptEnabled: false, viewport: { width: 360, height: 640 } });

  const long = 'word '.repeat(120).trim();
  await first.type(long);
  await first.press('Save');
  expect(await first.shown()).toEqual([expect.stringContaining('599 characters, and the limit is 500'), long]);

  let isDown = true;
  repo.injectFault(() => (isDown ? refusal(503, 'Service Unavailable') : undefined));
  await first.type('Use spaces.');
  await first.press('Save');
  expect(await first.shown()).toEqual([expect.stringContaining('GitHub is not responding'), 'Use spaces.']);
  isDown = false;
  await first.press('Try again');
  expect(await first.saved()).toBe('Use spaces.');

  await second.type('Use <b>both</b>.');
  await second.press('Save');
  expect(await second.shown()).toEqual([expect.stringMatching(/Use spaces\..*Someone else/s), 'Use <b>both</b>.']);
  expect(await second.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await second.press('Save');
  expect(await second.saved()).toBe('Use <b>both</b>.');

  await first.page.reload();
  await first.type('Never saved.');
  await first.press('Delete');
  expect(await hasFocus(first.page.locator('#deleted-lessons #lesson-1'))).toBe(true);
  await first.press('Undo');
  expect(await first.saved()).toBe('Use <b>both</b>.');

  await first.type('Never saved.');
  await first.press('Delete');
  await second.type('Use neither.');
  await second.press('Save');
  expect(await second.shown()).toEqual([expect.stringContaining('removed while you were editing'), 'Use neither.']);
  await second.press('Restore with this text');
  expect(await second.saved()).toBe('Use neither.');

  const { page } = second;
  const events = () => page.getByRole('list', { name: 'Events' }).getByRole('listitem').allInnerTexts();
  await page.goto('/dashboard');
  await follow(page.getByRole('link', { name: 'Why did nothing happen?' }));
  expect(await events()).toEqual([
    expect.stringMatching(/No write access.*calculator #1.*outsider.*just now.*Ask such a person/s),
    expect.stringMatching(/Wrong label.*maintainer.*Agent-Fix starts nothing here\. Add agent:fix instead/s),
  ]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await tabTo(page.getByLabel('Reason'));
  await page.keyboard.type('Wrong');
  await second.press('Filter');
  expect(await events()).toEqual([expect.stringContaining('Wrong label')]);
});
