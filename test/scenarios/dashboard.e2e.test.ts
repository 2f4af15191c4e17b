import { Browser, hiddenFields } from '../support/http-browser.ts';
import { submit } from '../support/model/steps.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { askBack, solve, startPreparedWorld } from '../support/story/quick.ts';

const PUBLIC_URL = 'https://redgreen.test';
const TOKEN = 'the-admin-token-of-this-story';

test('the operator follows a link, answers a task, checks the repository, and finds it all in the export', async () => {
  const env = { AGENT_PUBLIC_URL: PUBLIC_URL, AGENT_ADMIN_TOKEN: TOKEN };
  const { repo, model, app } = await startPreparedWorld({ env });
  solve(model.on('triage', askBack).on('triage', submit({})));
  const issue = repo.askForFix();
  await app.settled();

  const [link, path] = /https:\/\/redgreen\.test(\/dashboard\/tasks\/[\w-]+)/.exec(issue.botText);
  const browser = new Browser(app.url);
  const page = await browser.post('/dashboard/sign-in', { token: TOKEN, next: path });
  const form = { ...hiddenFields(page), guidance: 'One and two' };
  await Promise.all([browser.post(`${path}/retry`, form), browser.post(`${path}/retry`, form)]);
  await app.settled();

  expect(model.prompts('triage').at(-1)).toContain('One and two');
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  expect(issue.pull.checks.map((check) => check.details_url)).toEqual([link, link, link]);

  const comments = repo.botComments.length;
  const home = `/dashboard/repositories/${repo.record.id}`;
  await browser.post(`${home}/check`, form);
  await app.settled();

  expect((await browser.open(home)).text).toContain('None that the App can read is in the way.');
  expect(repo.botComments).toHaveLength(comments);

  const lines = (await browser.open('/dashboard/audit.jsonl')).text.trim().split('\n');
  const told = (wanted) => lines.map((line) => JSON.parse(line)).filter(({ type }) => type === wanted);
  expect(told('request').map(({ actor, data }) => [actor, data.via, data.verb, data.words])).toEqual([
    ['github:maintainer', 'github', 'fix', null],
    ['operator', 'dashboard', 'retry', 'One and two'],
    ['operator', 'dashboard', 'doctor', null],
  ]);
  expect(told('verdict').find(({ data }) => data.stage === 'verify').data.proof).toBe('proven');
  expect(told('delivery')).toMatchObject([{ repository: repo.record.fullName, data: { head: issue.pull.head } }]);
  expect(told('task-ended')).toMatchObject([{ data: { status: 'succeeded', proven: true } }]);
});
