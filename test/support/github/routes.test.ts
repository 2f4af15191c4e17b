import { Octokit } from '@octokit/rest';
import { FIXED_SUM, SUM } from '../fixtures/calculator.ts';
import { removeDir, tempDir } from '../shell.ts';
import { MAINTAINER, OUTSIDER } from '../story/people.ts';
import { Site } from '../story/site.ts';
import { clientsFor } from './clients.ts';
import { GitHub, ROUTES } from './server.ts';

const server = await GitHub.start(tempDir('github-'));
const repo = new Site(server).createRepo();
const { asApp, octokit, at } = clientsFor(repo);
const base = repo.record.tip('main');

/** Sends `'METHOD /path'` to the repository. Returns the reply's body. */
async function send(route, data) {
  const [method, path] = route.split(' ');
  return (await octokit.request({ method, url: `/repos/${at.owner}/${at.repo}${path}`, data })).data;
}

async function read(...paths) {
  for (const path of paths) await send(`GET ${path}`);
}

afterEach(() => expect([...server.takeMismatches(), ...server.gaps.splice(0)]).toEqual([]));

afterAll(async () => {
  await server.close();
  removeDir(server.dir);
});

describe("traffic fits GitHub's schemas", () => {
  test('the App and its deliveries', async () => {
    await server.hooks.drained();
    const { id } = repo.record.installation;
    for (const path of ['/app', '/app/installations', '/app/hook/config', '/app/hook/deliveries'])
      await asApp.request(path);
    server.manifestCodes.add('c0de');
    await new Octokit({ baseUrl: server.api }).apps.createFromManifest({ code: 'c0de' });
    await asApp.apps.getRepoInstallation(at);
    await asApp.apps.getOrgInstallation({ org: at.owner });
    await asApp.apps.getUserInstallation({ username: at.owner });
    await asApp.apps.getWebhookDelivery({ delivery_id: server.hooks.log[0].id });
    await asApp.apps.getInstallation({ installation_id: id });
    await asApp.apps.redeliverWebhookDelivery({ delivery_id: server.hooks.log[0].id });
    await asApp.apps.createInstallationAccessToken({ installation_id: id, repository_ids: [repo.record.id] });
    for (const path of ['/installation/repositories', '/meta', '/rate_limit', '/apps/redgreen', `/users/${MAINTAINER}`])
      await octokit.request(path);
    await clientsFor(repo).octokit.apps.revokeInstallationAccessToken();
  });

  test('a person who has signed in', async () => {
    server.oauth.tokens.set('ghu_signed-in', { login: MAINTAINER });
    const asPerson = new Octokit({ baseUrl: server.api, auth: 'ghu_signed-in' });
    for (const path of ['', '/installations', `/installations/${repo.record.installation.id}/repositories`])
      await asPerson.request(`/user${path}`);
  });

  test('issues, comments and labels', async () => {
    const { number } = repo.askForFix();
    const issue = `/issues/${number}`;
    const child = await send('POST /issues', { title: 'First this', body: `Before #${number}`, labels: ['bug'] });
    const comment = `/issues/comments/${(await send(`POST ${issue}/comments`, { body: 'On it' })).id}`;
    await send(`PATCH ${comment}`, { body: 'Done' });
    await send(`POST ${issue}/sub_issues`, { sub_issue_id: child.id });
    await send(`POST ${issue}/assignees`, { assignees: [MAINTAINER] });
    await send('POST /labels', { name: 'later', color: 'ffffff' });
    await send('PATCH /labels/later', { description: 'Not now' });
    await send(`PUT ${issue}/labels`, { labels: ['bug'] });
    await send(`POST ${issue}/labels`, { labels: ['later'] });
    await send(`DELETE ${issue}/labels/bug`);
    await send(`PATCH ${issue}`, { title: 'Renamed', state: 'closed' });
    await send(`PATCH ${issue}`, { state: 'open' });
    for (const path of [issue, comment]) await react(path);
    await read(
      '/issues',
      '/issues/comments',
      '/issues/events',
      '/labels',
      '/labels/bug',
      comment,
      `/issues/${child.number}/parent`,
    );
    await read(...['', '/comments', '/events', '/timeline', '/sub_issues', '/labels'].map((part) => issue + part));
    await octokit.search.issuesAndPullRequests({ q: 'is:issue Renamed' });
    await send(`DELETE ${comment}`);
  });

  test('files, commits and refs', async () => {
    const blob = await send('POST /git/blobs', { content: 'Hello\n' });
    const tree = await send('POST /git/trees', {
      base_tree: base,
      tree: [{ path: 'a.txt', mode: '100644', type: 'blob', sha: blob.sha }],
    });
    const { sha } = await send('POST /git/commits', { message: 'Greet', tree: tree.sha, parents: [base] });
    await send('POST /git/refs', { ref: 'refs/heads/a/b', sha: base });
    await send('PATCH /git/refs/heads/a/b', { sha });
    await read(
      `/git/blobs/${blob.sha}`,
      `/git/trees/${sha}?recursive=1`,
      `/git/commits/${sha}`,
      '/git/ref/heads/a/b',
      '/git/matching-refs/heads/a',
    );
    await read(
      '',
      '/languages',
      '/topics',
      '/tags',
      '/rulesets',
      '/rules/branches/main',
      '/readme',
      '/contents',
      `/contents/${SUM}`,
    );
    await read(
      '/collaborators',
      `/collaborators/${OUTSIDER}`,
      `/collaborators/${MAINTAINER}/permission`,
      '/collaborators/stranger/permission',
    );
    await read('/branches', '/branches/a/b', '/commits', `/commits/${sha}`, '/compare/main...a/b');
    await expect(read('/branches/main/protection')).rejects.toMatchObject({ status: 404 });
    await send('DELETE /git/refs/heads/a/b');
  });

  test('pull requests and reviews', async () => {
    const sha = repo.push('fix', { [SUM]: FIXED_SUM }, 'Fix');
    const opened = await send('POST /pulls', {
      title: 'Fix',
      body: 'Fixes #1',
      head: 'fix',
      base: 'main',
      draft: true,
    });
    const pull = `/pulls/${opened.number}`;
    for (const mutation of [
      'markPullRequestReadyForReview',
      'convertPullRequestToDraft',
      'markPullRequestReadyForReview',
    ]) {
      await octokit.graphql(
        `mutation { ${mutation}(input: { pullRequestId: "${opened.node_id}" }) { clientMutationId } }`,
      );
    }
    await send(`PATCH ${pull}`, { title: 'Count every number' });
    await send(`POST /issues/${opened.number}/labels`, { labels: ['bug'] });
    await send(`POST /issues/${opened.number}/comments`, { body: 'Ready' });
    const review = `${pull}/reviews/${repo.botPulls[0].review(MAINTAINER, 'changes_requested', [{ path: SUM, line: 4, body: 'Why?' }]).id}`;
    await send(`POST ${pull}/reviews`, { event: 'COMMENT', body: 'Noted' });
    const { id } = await send(`POST ${pull}/comments`, { body: 'Here', commit_id: sha, path: SUM, line: 4 });
    await send(`POST ${pull}/comments/${id}/replies`, { body: 'And so' });
    await send(`PATCH /pulls/comments/${id}`, { body: 'There' });
    await react(`/pulls/comments/${id}`);
    await send(`PUT ${review}`, { body: 'See below' });
    await send(`PUT ${review}/dismissals`, { message: 'Answered' });
    await send(`POST ${pull}/requested_reviewers`, { reviewers: [MAINTAINER] });
    await read(
      ...['', '/files', '/commits', '/comments', '/reviews', '/requested_reviewers'].map((part) => pull + part),
    );
    await read(
      '/pulls',
      '/pulls/comments',
      `/pulls/comments/${id}`,
      review,
      `${review}/comments`,
      `/commits/${sha}/pulls`,
      '/issues/1/timeline',
    );
    await send(`DELETE ${pull}/requested_reviewers`, { reviewers: [MAINTAINER] });
    await send(`DELETE /pulls/comments/${id}`);
    repo.push('main', { 'NEWS.md': 'News\n' }, 'Go on');
    await send(`PUT ${pull}/update-branch`);
    await send(`PUT ${pull}/merge`);
    await read(`${pull}/merge`);
  });

  test('checks, statuses and workflow runs, on a pull request', async () => {
    repo.openPull({ by: OUTSIDER, files: { 'b.txt': 'From a fork\n' } });
    const pull = repo.openPull({ files: { 'c.txt': 'From a branch\n' } });
    const sha = pull.head;
    const { id, check_suite: suite } = await send('POST /check-runs', {
      name: 'agent/tester',
      head_sha: sha,
      status: 'in_progress',
    });
    const annotations = [{ path: SUM, start_line: 4, end_line: 4, annotation_level: 'notice', message: 'Unguarded' }];
    await send(`PATCH /check-runs/${id}`, {
      conclusion: 'success',
      output: { title: 'Passed', summary: 'All', annotations },
    });
    await send(`POST /check-runs/${id}/rerequest`);
    await octokit.markdown.render({ text: '@octocat', mode: 'gfm' });
    pull.press('tester');
    pull.press('tester', { identifier: 'retry' });
    await send(`POST /statuses/${sha}`, { state: 'success' });
    await read(
      `/check-runs/${id}`,
      `/check-runs/${id}/annotations`,
      `/check-suites/${suite.id}`,
      `/check-suites/${suite.id}/check-runs`,
    );
    await read(...['check-runs', 'check-suites', 'statuses', 'status'].map((part) => `/commits/${sha}/${part}`));

    repo.finishCi({ sha, conclusion: 'failure', log: 'not ok 1' });
    const [run] = repo.record.workflowRuns;
    await read(
      '/actions/workflows',
      '/actions/workflows/ci.yml',
      '/actions/workflows/ci.yml/runs',
      '/actions/runs',
      `/actions/jobs/${run.check.id}`,
    );
    await read(...['', '/jobs', '/attempts/1/jobs'].map((part) => `/actions/runs/${run.id}${part}`));
    expect(await send(`GET /actions/jobs/${run.check.id}/logs`)).toContain('not ok 1');
    repo.rename('abacus');
  });

  test('and the tests above reach every route', () => {
    const routeOf = ({ method, path }) =>
      ROUTES.find((each) => each.method === method && each.pattern.test(path.replace('/api/v3', '')));
    const reached = new Set(server.requests.map(routeOf));
    expect(ROUTES.filter((route) => !reached.has(route)).map(({ method, pattern }) => `${method} ${pattern}`)).toEqual(
      [],
    );
  });
});

async function react(path) {
  const { id } = await send(`POST ${path}/reactions`, { content: 'eyes' });
  await read(`${path}/reactions`);
  await send(`DELETE ${path}/reactions/${id}`);
}
