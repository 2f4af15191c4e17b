import { BUGGY_SUM, calculator, SUM, solve, wrongFix } from '../support/fixtures/calculator.ts';
import { say, submit, write } from '../support/model/steps.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

test('the values at the failing line reach the next attempt, however little the model says', async () => {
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

test('a debug stage that breaks is shown as skipped, and the task goes on', async () => {
  const { repo, model, app } = await startWorld();
  solve(model, wrongFix, calculator.fix).on('debug', say('I would rather not.'));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toContain('debug was skipped');
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});
