import { Webhooks } from '@octokit/webhooks';
import { listen, readBody } from '../http.ts';
import { bareEnv, git, removeDir, run, tempDir } from '../shell.ts';
import { MAINTAINER } from '../story/people.ts';
import { Site } from '../story/site.ts';
import { account, ok } from './basics.ts';
import { clientsFor } from './clients.ts';
import { losesReply } from './faults.ts';
import { GitHub } from './server.ts';

const server = await GitHub.start(tempDir('github-'));

function newRepo() {
  const repo = new Site(server).createRepo();
  server.takeMismatches();
  return { repo, ...clientsFor(repo) };
}

afterAll(async () => {
  await server.close();
  removeDir(server.dir);
});

test('a push over HTTP needs a token, and moves the pull request', async () => {
  const { repo, octokit } = newRepo();
  const pull = repo.openPull({ files: { 'a.txt': 'One\n' } });
  const cwd = repo.clone(pull.head);
  git(cwd, ['commit', '--quiet', '--allow-empty', '-m', 'Two']);
  const push = (url) => run(['git', 'push', url, 'HEAD:topic'], { cwd, env: bareEnv(cwd) });
  const { token } = await octokit.auth({ type: 'installation' });

  expect((await push(repo.record.web)).code).not.toBe(0);
  expect((await push(repo.record.web.replace('//', `//x-access-token:${token}@`))).code).toBe(0);
  expect(pull.commits).toHaveLength(2);
  expect(repo.botPushes).toMatchObject([{ ref: 'refs/heads/topic', forced: false }]);
});

test("a token does not reach another installation's repository", async () => {
  await expect(newRepo().octokit.repos.get(newRepo().at)).rejects.toMatchObject({ status: 404 });
});

test('webhooks arrive signed and in order', async () => {
  const { repo } = newRepo();
  await server.hooks.drained();
  const webhooks = new Webhooks({ secret: server.hooks.secret });
  const waitForWebhooks = [];
  const receiver = await listen(async (request, response) => {
    const body = (await readBody(request)).toString();
    waitForWebhooks.push([
      JSON.parse(body).action,
      await webhooks.verify(body, request.headers['x-hub-signature-256']),
    ]);
    response.end();
  });
  server.hooks.target = receiver.url;
  repo.askForFix();
  await server.hooks.drained();
  await receiver.close();
  expect(waitForWebhooks).toEqual([
    ['opened', true],
    ['labeled', true],
  ]);
});

test('a write whose reply is lost has happened all the same', async () => {
  const { repo, octokit, at } = newRepo();
  const issue = repo.openIssue();
  repo.injectFault(losesReply(/^POST .*comments$/));
  await expect(octokit.issues.createComment({ ...at, issue_number: 1, body: 'Hello' })).rejects.toMatchObject({
    status: 502,
  });
  expect(issue.botComments).toEqual(['Hello']);
  expect(server.takeMismatches()).toEqual([]);
});

describe('the schema check objects to', () => {
  test('a request with a wrong value or a misspelt field', async () => {
    const { repo, octokit, at } = newRepo();
    repo.openIssue();
    await octokit.reactions.createForIssue({ ...at, issue_number: 1, content: 'wink' });
    await octokit.issues.update({ ...at, issue_number: 1, titel: 'Oops' });
    await octokit.issues.listForRepo({ ...at, state: 'shut', perPage: 5 });
    expect(server.takeMismatches()).toEqual(
      expect.arrayContaining([
        expect.stringContaining('reactions request: /content must be equal to one of the allowed values'),
        'PATCH /repos/{owner}/{repo}/issues/{issue_number} request: titel is unknown',
        expect.stringContaining('query: state / must be equal to one of the allowed values'),
        'GET /repos/{owner}/{repo}/issues query: perPage is unknown',
      ]),
    );
  });

  test('a reply that GitHub would not give', async () => {
    const { repo, octokit, at } = newRepo();
    repo.injectFault(() => ok({ names: [7] }));
    await octokit.repos.getAllTopics(at);
    expect(server.takeMismatches()).toEqual(['GET /repos/{owner}/{repo}/topics reply 200: /names/0 must be string']);
  });

  test('a webhook that GitHub would not send', () => {
    newRepo().repo.record.emit('issues', account(MAINTAINER), { action: 'opened' });
    expect(server.takeMismatches()).toEqual(["webhook issues-opened: / must have required property 'issue'"]);
  });
});
