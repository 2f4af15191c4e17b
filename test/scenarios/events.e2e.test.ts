import { longTest } from '../support/long.ts';
import { submit } from '../support/model/steps.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { quickRepo, startPreparedWorld, startQuickWorld } from '../support/story/quick.ts';
import { marker } from '../support/story/text.ts';

longTest(
  'Enterprise Server, under /api/v3: every call and clone uses it, and an easy fix takes 30 calls at most',
  async () => {
    const { github, model, app } = await startQuickWorld();
    // A process makes some calls only for its first task.
    await fixedIssue(github, model, app);
    const [repo, earlier] = [github.createRepo(quickRepo()), github.requests.length];

    const issue = repo.askForFix();
    await app.settled();

    const [calls, clones] = [true, false].map((isApi) =>
      github.requests
        .slice(earlier)
        .map(({ path }) => path)
        .filter((path) => path.startsWith('/api/') === isApi),
    );
    expect(new Set(calls.filter((path) => !path.startsWith('/api/v3/')))).toEqual(new Set(['/api/graphql']));
    expect(clones).toContain(`/${repo.record.fullName}.git/git-receive-pack`);
    expect(calls.length).toBeLessThanOrEqual(30);
    expect(issue.botText + issue.pull.body + JSON.stringify(repo.git.commit(issue.pull.head))).not.toContain(
      'github.com',
    );
  },
);

test("a known secret in a model's words is masked, though escaping and cutting would hide it", async () => {
  const secret = `pass~word|${marker('$')}`;
  const { repo, model, app } = await startPreparedWorld({
    env: { SONAR_TOKEN: secret, SONAR_HOST_URL: 'http://127.0.0.1:9' },
  });
  model.on('triage', submit({ question: `Is it ${secret}?` }));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toContain('redacted');
  expect(issue.botText).not.toContain(secret.slice(-6));
});
