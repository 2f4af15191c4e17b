import { createHmac } from 'node:crypto';
import fs from 'node:fs';
import type http from 'node:http';
import path from 'node:path';
import { MAX_WEBHOOK_BYTES } from '../../src/web/webhook-route.ts';
import { listen, readBody } from '../support/http.ts';
import { MODEL } from '../support/model/server.ts';
import { answerTo } from '../support/story/journeys.ts';
import { startWorld } from '../support/story/start-world.ts';

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.close())));

async function startServer(handler) {
  servers.push(await listen(handler));
  return servers.at(-1);
}

const oneLine = (words) => ({ code: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`^.*${words}.*\n$`)) });

test('an invalid setting stops the start with one line that names it', async () => {
  const { app } = await startWorld({ serve: false });

  fs.writeFileSync(path.join(app.cwd, '.env'), 'AGENT_CONCURRENCY=many\n');
  expect(await app.command('serve')).toEqual(oneLine('AGENT_CONCURRENCY must be'));

  fs.writeFileSync(path.join(app.cwd, '.env'), 'APP_ID=1\n');
  expect(await app.command('serve')).toEqual(oneLine('PRIVATE_KEY'));
});

test('whoever labels an issue is told of a label in curly quotes', async () => {
  const { repo, app } = await startWorld({ config: 'label: “agent:fix”\n' });

  const issue = repo.askForFix();

  expect(await app.until('the reply', () => issue.botComments.at(-1))).toContain('curly quotes');
});

test('the set-up page leads to a served webhook with no restart, and what is not a webhook is refused', async () => {
  const { github, repo, app } = await startWorld({ serve: false });
  const { hooks, manifestCodes } = github.server;
  const { APP_ID, PRIVATE_KEY_PATH, WEBHOOK_SECRET, ...rest } = app.serverEnv;
  const shell = { OPENAI_BASE_URL: 'http://127.0.0.1:9/v1', OPENAI_API_KEY: 'another-key', AGENT_MODEL: '' };
  app.serverEnv = { ...rest, ...shell };

  const serving = app.start();
  const link = await app.until('the link', () => /http\S+token=\S+/.exec(app.log)?.[0]);
  const form = { address: app.url, endpoint: app.env.OPENAI_BASE_URL, key: app.env.OPENAI_API_KEY, model: MODEL };
  const page = await fetch(link, { method: 'POST', body: new URLSearchParams(form) });
  const [state] = /state=[\w-]+/.exec(await page.text());
  manifestCodes.add('c0de');
  expect(await (await fetch(`${app.url}/setup/callback?code=c0de&${state}`)).text()).toContain('redgreen is running');
  await serving;

  expect(fs.statSync(path.join(app.cwd, '.env')).mode & 0o777).toBe(0o600);
  expect(await answerTo(repo.openIssue(), '/agent doctor', app)).toContain(`${MODEL} answers`);
  expect((await fetch(link)).status).toBe(410);
  expect(await app.command('serve')).toEqual(oneLine('Another Redgreen process'));

  const post = async (body, secret = hooks.secret) => {
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    const headers = { 'x-github-event': 'issues', 'x-github-delivery': '1', 'x-hub-signature-256': signature };
    const response = await fetch(hooks.target, { method: 'POST', headers, body });
    return [response.status, await response.text()];
  };
  expect(await post('{}', 'another secret')).toEqual([401, '']);
  expect(await post('{"action": ')).toEqual([400, '']);
  expect(await post(' '.repeat(MAX_WEBHOOK_BYTES + 1))).toEqual([413, '']);
  expect(app.log).not.toContain(hooks.secret);
});

test('webhooks come through WEBHOOK_PROXY_URL, which does not keep the process from stopping', async () => {
  let listener: http.ServerResponse | undefined;
  const channel = await startServer(async (request, response) => {
    if (request.method === 'GET') {
      listener = response.writeHead(200, { 'content-type': 'text/event-stream' });
      listener.write('event: ready\ndata: {}\n\n');
      return;
    }
    const body = JSON.parse(await readBody(request));
    listener?.write(`data: ${JSON.stringify({ ...request.headers, body, query: {} })}\n\n`);
    response.end();
  });
  const { github, repo, app } = await startWorld({ env: { WEBHOOK_PROXY_URL: `${channel.url}/channel` } });
  await app.until('the channel to be opened', () => listener);
  github.hooks.target = `${channel.url}/channel`;

  const issue = repo.openIssue();
  issue.comment('/agent help');

  expect(await app.until('an answer', () => issue.botText)).toContain('/agent retry');
  expect(await app.stop()).toBe(0);
});
