import { estimateTokens } from '../../src/model/tokens.ts';
import { calculator, SUM, solve, wrongFix } from '../support/fixtures/calculator.ts';
import { sendJson } from '../support/http.ts';
import { call, say, submit } from '../support/model/steps.ts';
import { type Searxng, startSearxng } from '../support/searxng.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

const web = (query) => call('search_web', { query });
const failOnceOnAHardTask = (model) =>
  solve(model, wrongFix, calculator.fix).on('triage', submit({ difficulty: 'hard' }));

let searxng: Searxng;
beforeAll(async () => {
  searxng = await startSearxng([
    { title: 'Off by one', url: 'https://example.com/loops', content: 'Count from zero.' },
  ]);
});
afterAll(() => searxng.close());

test('what a search finds reaches the next attempt, and nothing private reaches the web', async () => {
  const { repo, model, app } = await startWorld({
    config: 'stages: { research: true }',
    env: { AGENT_SEARXNG_URL: searxng.url },
  });
  const leaks = [web(`bug in ${SUM}`), web('acc += numbers[i]; wrong'), web(`401 ghp_${'a1'.repeat(18)}`)];
  const [found, down] = [web('javascript loop skips element'), web('off by one')];
  const breakDown = () => {
    searxng.answer = (_request, response) => sendJson(response, 500, {});
    return down;
  };
  failOnceOnAHardTask(model).on('search', leaks, found, breakDown, () => submit({ summary: model.resultOf(found) }));

  const issue = repo.askForFix();
  await app.settled();

  expect(searxng.queries).toEqual(['javascript loop skips element', 'off by one']);
  for (const leak of leaks) expect(model.resultOf(leak)).toContain('The query was not sent.');
  expect(model.resultOf(down)).toContain('SearXNG answered HTTP 500.');
  expect(model.prompts('code')[1]).toContain('https://example.com/loops\nCount from zero.');
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  // With every source on offer, these prompts are at their longest.
  for (const stage of ['research', 'debug', 'search']) {
    const { messages, tools } = model.requests.find((request) => request.stage === stage);
    const tokens = estimateTokens([{ role: 'system', text: messages[0].content }], tools);
    expect(tokens).toBeLessThan(2000);
  }
});

test('with no endpoint the web is not offered, and a search that breaks is shown as skipped', async () => {
  const { repo, model, app } = await startWorld();
  failOnceOnAHardTask(model).on('search', say('I would rather not.'));

  const issue = repo.askForFix();
  await app.settled();

  const offered = model.requests.find(({ stage }) => stage === 'search').tools.map(({ name }) => name);
  expect(offered.filter((name) => name.startsWith('search_'))).toEqual([
    'search_issues',
    'search_history',
    'search_dependencies',
  ]);
  expect(issue.botText).toContain('search was skipped');
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});
