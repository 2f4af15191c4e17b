// Our fake GitHub shares our reading of GitHub's documentation. This emulator was written by others.

import { Octokit } from '@octokit/rest';
import { createEmulator } from 'emulate';
import { APP, PERMISSIONS } from '../support/github/basics.ts';
import { listen, readBody } from '../support/http.ts';
import { longTest } from '../support/long.ts';
import { startWorld } from '../support/story/start-world.ts';

const at = { owner: 'octocat', repo: 'hello' };
const opened = [];

afterAll(() => Promise.all(opened.map((server) => server.close())));

/** Serves the emulator under `/api/v3`, where the product looks for an Enterprise Server. */
function asEnterpriseServer(target) {
  return listen(async (request, response) => {
    // The emulator has neither git nor GraphQL, and Redgreen would wait out its "Not Found" as lag.
    if (/\.git\/|graphql$/.test(request.url)) return void response.writeHead(422).end();
    const body = await readBody(request);
    const answer = await fetch(target() + request.url.replace(/^\/api\/v3/, ''), {
      method: request.method,
      headers: { authorization: request.headers.authorization ?? '', 'content-type': 'application/json' },
      body: body.length > 0 ? body : undefined,
    });
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });
}

longTest('on an independent emulator, commands are received and answered, and a task ends with its cause', async () => {
  const front = await asEnterpriseServer(() => emulator.url);
  opened.push(front);
  const { github, app } = await startWorld({ serve: false, env: { GHE_HOST: `127.0.0.1:${front.port}` } });
  const registration = {
    app_id: APP.id,
    slug: APP.slug,
    name: 'Redgreen',
    private_key: github.server.auth.privateKey,
    permissions: PERMISSIONS,
    events: ['issues', 'issue_comment'],
    webhook_url: github.hooks.target,
    webhook_secret: github.hooks.secret,
    installations: [{ installation_id: 100, account: at.owner }],
  };
  // It has no telemetry, and sends nothing but webhooks.
  const emulator = await createEmulator({
    service: 'github',
    hostname: '127.0.0.1',
    port: 0,
    seed: {
      tokens: { person: { login: at.owner, scopes: ['repo'] } },
      github: {
        users: [{ login: at.owner }],
        repos: [{ owner: at.owner, name: at.repo, auto_init: true }],
        apps: [registration],
      },
    },
  });
  opened.push(emulator);
  await app.start();
  const person = new Octokit({ baseUrl: emulator.url, auth: 'person' });
  const { data } = await person.issues.create({ ...at, title: 'It is broken' });
  const issue = { ...at, issue_number: data.number };
  const answers = async () =>
    (await person.issues.listComments(issue)).data
      .filter(({ user }) => user.login === APP.bot.login)
      .map(({ body }) => body);
  const answered = (text) =>
    app.until(`"${text}"`, async () => (await answers()).join().includes(text), { seconds: 60 });

  await person.issues.createComment({ ...issue, body: '/agent help' });
  await answered('| `/agent fix');
  expect((await person.issues.listLabelsForRepo(at)).data.map(({ name }) => name)).toContain('agent:fix');

  // The emulator serves no git.
  await person.issues.addLabels({ ...issue, labels: ['agent:fix'] });
  await answered('The work so far is saved');
  await app.settled();
  expect((await answers()).slice(1)).toEqual(
    Array(2).fill(expect.stringContaining('The fetch stage could not finish')),
  );
});
