import { estimateTokens } from '../../src/agent/model/tokens.ts';
import { BUGGY_SUM, calculator, SUM, solve, wrongFix } from '../support/fixtures/calculator.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { mergePull } from '../support/github/pulls.ts';
import { sendJson } from '../support/http.ts';
import { longTest } from '../support/long.ts';
import { bash, call, say, submit, write } from '../support/model/steps.ts';
import { type Searxng, startSearxng } from '../support/searxng.ts';
import { answerTo } from '../support/story/journeys.ts';
import { OTHER_BOT } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';
import { Issue } from '../support/story/thread.ts';

test('a task that fails says what it tried and what to do, and its best attempt can be published honestly', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  model.on('triage', submit({ confidence: 0.5 })).on('reproduce', shell.reproduce);
  for (const title of ['First idea', 'Second idea'])
    model.on('code', bash(`echo '# ${title}' >> ${shell.source}`), submit({ title }));
  model.on('reflect', submit({ summary: 'Only a comment changed.' }));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toMatch(
    /2 attempts failed.*First idea.*Only a comment changed.*Second idea.*Narrow it down.*\/agent publish.*tokens/s,
  );
  expect(issue.botComments.at(-1)).toContain(`the likeliest place is \`${shell.source}\``);
  const [, patch] = /The failing test.*?```diff\n(.*?)\n```/s.exec(issue.botComments.at(-1));
  expect(patch.match(/^diff .*/gm)).toEqual([`diff --git a/${shell.testFile} b/${shell.testFile}`]);
  expect(repo.botPushes).toEqual([]);

  await answerTo(issue, '/agent publish', app);

  expect(issue.pull.isDraft).toBe(true);
  expect(issue.pull.conclusions).toEqual({
    tester: 'failure',
    reviewer: 'action_required',
    security: 'action_required',
  });
});

test("the arbiter's subtask is a linked issue, whose closing resumes the task on the new base", async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  model
    .on('reproduce', shell.reproduce)
    .on('code', submit({ status: 'test_is_wrong' }))
    .on('code', shell.fix);
  model.on('arbiter', submit({ ruling: 'subtask', conditions: ['Define what a total is'] }));

  const issue = repo.askForFix();
  await app.settled();

  const subtask = new Issue(repo, repo.record.issues.at(-1));
  expect([subtask.title, subtask.body]).toEqual([
    'Define what a total is',
    expect.stringContaining(`#${issue.number}`),
  ]);
  expect(issue.botComments.at(-1)).toContain(`This needs #${subtask.number} first.`);

  // An App merges it, as a merge queue would, so the sender's access says nothing.
  const definition = repo.openPull({
    files: { 'TOTAL.md': 'Every number counts.\n' },
    body: `Closes #${subtask.number}`,
  });
  repo.act(OTHER_BOT, mergePull, definition.record);
  await app.settled();

  expect(model.tasks).toHaveLength(1);
  expect(issue.pull.contains(repo.record.tip('main'))).toBe(true);
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});

longTest('the values at the failing line reach the next attempt, however little the model says', async () => {
  const { repo, model, app } = await startWorld();
  const throwing = BUGGY_SUM.replace('return acc', 'return acc > 0 ? numbers.rest.length : acc');
  solve(model, [write(SUM, throwing), submit({})], calculator.fix).on('debug', submit({ summary: 'Hm.' }));

  const issue = repo.askForFix();
  await app.settled();

  for (const prompt of [model.prompts('debug')[0], model.prompts('code')[1]]) {
    expect(prompt).toContain(`${SUM}:7 in sum`);
    expect(prompt).toContain('numbers = [1, 2, 3]\n  acc = 5');
  }
  expect(model.prompts('code')[1]).toContain('Hm.');
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});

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

longTest('what a search finds reaches the next attempt, and nothing private reaches the web', async () => {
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
  // A stranger wrote that page, so the push waits.
  expect(repo.botPushes).toEqual([]);
  expect(issue.botComments.at(-1)).toContain('/agent approve');
  await answerTo(issue, '/agent approve', app);
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  // With every source on offer, these prompts are at their longest.
  for (const stage of ['research', 'debug', 'search']) {
    const { messages, tools } = model.requests.find((request) => request.stage === stage);
    const tokens = estimateTokens([{ role: 'system', text: messages[0].content }], tools);
    expect(tokens).toBeLessThan(2000);
  }
});

longTest(
  'with no endpoint the web is not offered, and a debug stage and a search that break are shown as skipped',
  async () => {
    const { repo, model, app } = await startWorld();
    failOnceOnAHardTask(model).on('debug', say('I would rather not.')).on('search', say('I would rather not.'));

    const issue = repo.askForFix();
    await app.settled();

    const offered = model.requests.find(({ stage }) => stage === 'search').tools.map(({ name }) => name);
    expect(offered.filter((name) => name.startsWith('search_'))).toEqual([
      'search_issues',
      'search_history',
      'search_dependencies',
    ]);
    expect(issue.botText).toContain('debug was skipped');
    expect(issue.botText).toContain('search was skipped');
    expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  },
);
