import { calculator, NEW_TEST, NEW_TEST_NAME, SUM } from '../support/fixtures/calculator.ts';
import { ALL_GREEN, PROVEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

test('a labelled issue becomes a proven pull request', async () => {
  const { repo, model, app } = await startWorld({ repo: 'calculator' });
  model.on('reproduce', calculator.reproduce).on('code', calculator.fix);

  const issue = repo.openIssue().label('agent:fix');
  await app.settled();

  expect(repo.botPulls).toHaveLength(1);
  const { pull } = issue;
  expect([pull.branch, pull.base]).toEqual([`agent/issue-${issue.number}`, 'main']);
  expect(pull.paths).toEqual([SUM, NEW_TEST]);
  expect(pull.body).toContain(`Fixes #${issue.number}`);
  expect(pull.body).toContain(NEW_TEST_NAME);
  expect(pull.isDraft).toBe(false);
  expect(pull.conclusions).toEqual(ALL_GREEN);
  expect(await pull.proof()).toEqual(PROVEN);

  expect(issue.botComments).toHaveLength(1);
  for (const gate of ['reviewer', 'tester', 'security']) {
    expect(model.prompts(gate)).toEqual([expect.stringContaining('let i = 0')]);
  }

  // Providers cache a prefix, so the stages must begin alike: with the tools, and then up to these sections.
  const prefixes = (stages, tag) =>
    model.requests
      .filter(({ stage }) => stages.includes(stage))
      .map(({ tools, text }) => JSON.stringify([tools, text.slice(0, text.indexOf(`\n</${tag}>`))]));
  expect(new Set(prefixes(['reproduce', 'code', 'tester'], 'issue')).size).toBe(1);
  expect(new Set(prefixes(['reproduce', 'code'], 'likely_files')).size).toBe(1);
  expect(new Set(prefixes(['tester', 'reviewer', 'security'], 'diff')).size).toBe(1);
});
