import { shell } from '../support/fixtures/ecosystems.ts';
import { bash, submit } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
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

  repo.push('main', { 'TOTAL.md': 'Every number counts.\n' }, 'Define a total');
  subtask.close();
  await app.settled();

  expect(model.tasks).toHaveLength(1);
  expect(issue.pull.contains(repo.record.tip('main'))).toBe(true);
  expect(issue.pull.conclusions).toEqual(ALL_GREEN);
});
