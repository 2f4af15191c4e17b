import { submit, write } from '../support/model/steps.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { FIXED_TOTAL, startQuickWorld, TOTAL } from '../support/story/quick.ts';

test('a later task is told of one pull request that was edited and merged, and of one that was closed', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const first = await fixedIssue(github, model, app);
  const edited = `${FIXED_TOTAL}# Adds numbers.\n`;
  first.push({ [TOTAL]: edited }, 'Say what it does');
  await app.settled();
  first.merge();
  await app.settled();

  const again = async (name) => {
    const test = `test/${name}.test.sh`;
    model.on('reproduce', write(test, `grep -q ${name} ${TOTAL}\n`), submit({ files: [test] }));
    model.on('code', write(TOTAL, `${edited}# The ${name} note.\n`), submit({ title: `Add ${name}` }));
    const issue = repo.askForFix();
    await app.settled();
    return issue;
  };
  (await again('second')).pull.close();
  await app.settled();
  const third = await again('third');

  for (const text of [model.prompts('code').at(-1), third.pull.body]) {
    expect(text).toContain("(merged with a person's edits, 1 attempt)");
    expect(text).toContain('(rejected, 1 attempt)');
  }
  const status = await answerTo(third, '/agent status', app);
  expect(status).toContain('3 tasks and 1 follow-up');
  expect(status).toContain('Proven: 100% (3 of 3)');
  expect(status).toContain("1 merged (1 with a person's edits), 1 closed, 1 open; merge rate 50%");
  expect(await answerTo(third, '/agent learnings', app)).toContain('Tests run with: `sh check.sh`');
});
