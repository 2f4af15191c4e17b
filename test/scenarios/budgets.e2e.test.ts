import { shell } from '../support/fixtures/ecosystems.ts';
import { needsReasoningBack } from '../support/model/quirks.ts';
import { bash, costing } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

test("over the Responses API, a task goes past its own budget on request, but not the day's", async () => {
  const { repo, model, app } = await startWorld({
    repo: 'shell',
    config: 'test: sh check.sh\nlimits: { tokens: 100000 }',
    env: { AGENT_MODEL_API: 'responses', AGENT_DAILY_TOKENS: '200000' },
  });
  const expensiveStep = costing(100_000, bash('true'));
  model.quirk(needsReasoningBack()).on('reproduce', shell.reproduce).on('reproduce', expensiveStep);
  model.on('code', expensiveStep).on('code', shell.fix);

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toMatch(/of 100,000 tokens in the task's budget.*limits.tokens.*cost unknown/s);
  expect(issue.botText).not.toContain('$0');

  await answerTo(issue, '/agent retry', app);

  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  expect(model.timesAsked('reproduce')).toBe(1);
  expect(issue.botComments[0]).toContain('| reproduce | `scripted-model` | 2 |');
  expect(model.requests.filter(({ body }) => !body.input)).toEqual([]);

  const second = repo.askForFix();
  await app.settled();

  expect(second.botComments.at(-1)).toContain('budget');
  expect(await answerTo(second, '/agent retry', app)).toMatch(/budget for today.*AGENT_DAILY_TOKENS/s);
});
