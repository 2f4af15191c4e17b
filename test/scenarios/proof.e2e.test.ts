import { calculator, FIXED_SUM, IMPORT_SUM, NEW_TEST, nodeTests, SUM, solve } from '../support/fixtures/calculator.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { longTest } from '../support/long.ts';
import { bash, submit, write } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN, PROVEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

longTest(
  'a bug that will not reproduce waits for a hint; a declared test change reaches the tester and the body',
  async () => {
    const { repo, model, app } = await startWorld();
    const green = nodeTests(IMPORT_SUM, { 'sum of zero': 'assert.equal(sum([0]), 0)' });
    const changed_tests = [{ id: 'greet says hello', reason: 'It tests nothing of ours' }];
    model.on('reproduce', write(NEW_TEST, green), submit({ files: [NEW_TEST] }));
    solve(model, [calculator.fix[0], bash('rm test/greet.test.js'), submit({ changed_tests })]);

    const issue = repo.askForFix();
    await app.settled();

    const base = repo.record.tip('main').slice(0, 7);
    expect(issue.botComments.at(-1)).toMatch(new RegExp(`could not reproduce this on ${base}.*sum of zero`, 's'));
    expect(model.timesAsked('code')).toBe(0);

    await answerTo(issue, '/agent retry Start the list with a one.', app);

    expect(model.prompts('reproduce')[1]).toContain('Start the list with a one.');
    for (const text of [model.prompts('tester')[0], issue.pull.body])
      expect(text).toContain('It tests nothing of ours');
    expect(issue.pull.body).toContain('Removed or skipped: `greet says hello`');
    expect(issue.pull.conclusions).toEqual(ALL_GREEN);
  },
);

test('what cannot be tested waits where proof is required, and is otherwise a draft marked unproven', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell', config: 'test: sh check.sh\nproof: required' });
  model.on('reproduce', submit({ status: 'untestable', summary: 'It needs a printer.' })).on('code', shell.fix);

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toMatch(/requires proof.*It needs a printer.*proof: preferred/s);

  repo.push('main', { '.github/agent.yml': 'test: sh check.sh' }, 'Relax');
  await answerTo(issue, '/agent retry', app);

  expect(issue.pull).toMatchObject({ isDraft: true, title: expect.stringContaining('[unproven]') });
  expect(issue.pull.conclusions).toEqual({ ...ALL_GREEN, tester: 'action_required' });
});

const STAMP = '// Formatted.\n';
const FORMATTER = `for file in src/*.js test/*.js; do grep -q Formatted "$file" || echo '${STAMP.trim()}' >> "$file"; done\n`;

test('the formatter runs before the tests are frozen and the change is verified, and touches nothing else', async () => {
  const { repo, model, app } = await startWorld({
    files: { 'format.sh': FORMATTER },
    config: 'format: sh format.sh\n',
  });
  model.on('reproduce', calculator.reproduce).on('code', calculator.fix);

  const issue = repo.askForFix();
  await app.settled();

  const { pull } = issue;
  expect(pull.paths).toEqual([SUM, NEW_TEST]);
  expect(pull.read(SUM)).toBe(FIXED_SUM + STAMP);
  expect(pull.read(NEW_TEST).endsWith(STAMP)).toBe(true);
  expect(model.prompts('reviewer')[0]).toContain(STAMP);
  expect(await pull.proof()).toEqual(PROVEN);
});

test('a change that breaks a rule is never judged or pushed, not even on request, and its secret is not shown', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const stray = bash(`echo '# Mine.' >> .github/agent.yml; echo 'token=${token}' >> ${shell.source}`);
  const forceKill = ['Once', 'Twice', 'Thrice'].map((title) => submit({ title }));
  model.on('reproduce', shell.reproduce).on('code', shell.fix[0], stray, forceKill);

  const issue = repo.askForFix();
  await app.settled();

  expect(model.prompts('code')[1]).toMatch(/<last_attempt_failed>\nThese paths are protected.*looks like a secret/s);
  expect(issue.botComments.at(-1)).toMatch(/same change twice.*paths are protected.*kept breaking a rule/s);
  expect(issue.botText).not.toContain(token);

  expect(await answerTo(issue, '/agent publish', app)).not.toBe('');
  expect(model.timesAsked('reviewer')).toBe(0);
  expect(repo.botPushes).toEqual([]);
});
