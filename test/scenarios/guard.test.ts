import { shell } from '../support/fixtures/ecosystems.ts';
import { bash, submit } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { startWorld } from '../support/story/start-world.ts';

test('a change that breaks a rule is never judged or pushed, not even on request, and its secret is not shown', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell' });
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const stray = bash(`echo '# Mine.' >> .github/agent.yml; echo 'token=${token}' >> ${shell.source}`);
  const insist = ['Once', 'Twice', 'Thrice'].map((title) => submit({ title }));
  model.on('reproduce', shell.reproduce).on('code', shell.fix[0], stray, insist);

  const issue = repo.askForFix();
  await app.settled();

  expect(model.prompts('code')[1]).toMatch(/<last_attempt_failed>\nProtected.*looks like a secret/s);
  expect(issue.botComments.at(-1)).toMatch(/same change twice.*Protected.*kept breaking a rule/s);
  expect(issue.botText).not.toContain(token);

  expect(await answerTo(issue, '/agent publish', app)).not.toBe('');
  expect(model.timesAsked('reviewer')).toBe(0);
  expect(repo.botPushes).toEqual([]);
});
