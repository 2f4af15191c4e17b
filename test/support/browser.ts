// A real browser for the tests: the `chromium` on PATH.
import { type Browser, chromium } from 'playwright-core';
import which from 'which';

const FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run'],
  ...['--disable-background-networking', '--disable-component-update', '--disable-sync'],
];
const MAX_TABS = 60;

/** Starts one browser for the test file. Returns a function that opens a page in a profile of its own. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: await which('chromium'), args: FLAGS });
  });
  afterAll(() => browser?.close());
  return (origin, options = {}) => watchedPage(browser, origin, options);
}

/** A page that notes in `problems` whatever a well-behaved one never does. */
async function watchedPage(browser, origin, options) {
  const page = await browser.newPage({ baseURL: origin, viewport: { width: 1100, height: 420 }, ...options });
  const problems = [];
  await page.addInitScript(hurryTimers);
  page.setDefaultTimeout(90_000);
  page.on('request', (request) => new URL(request.url()).origin === origin || problems.push(request.url()));
  // A breach of the content security policy is logged as an error.
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  return { page, problems };
}

/** Runs in the page, so that a test waits a fifth as long for a live update. */
function hurryTimers() {
  const { setTimeout } = window;
  window.setTimeout = (handler, milliseconds = 0) => setTimeout(handler, milliseconds / 5);
}

export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

export async function tabTo(locator) {
  await locator.waitFor();
  for (let tabs = 0; !(await hasFocus(locator)); tabs++) {
    if (tabs === MAX_TABS) throw new Error(`The keyboard does not reach ${locator}`);
    await locator.page().keyboard.press('Tab');
  }
}

export async function follow(locator) {
  await tabTo(locator);
  await Promise.all([locator.page().waitForEvent('load'), locator.page().keyboard.press('Enter')]);
}
