import { startQuickWorld } from '../support/story/quick.ts';

test('a task whose install is refused a host names it, with the cure, and asks no coder', async () => {
  const config = 'setup: git ls-remote https://packages.invalid/tools.git\n';
  const { repo, model, app } = await startQuickWorld({ config });

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toMatch(/refused access to packages\.invalid/);
  expect(issue.botText).toContain('AGENT_EGRESS_ALLOW');
  expect(model.stages).not.toContain('code');
  expect(repo.botPushes).toEqual([]);
});
