// Takes compose.yaml from nothing to a pull request, against the stand-ins. .ci/package-image.sh runs it.
// Arguments: a folder that holds compose.yaml and deploy/, then the command that is `docker compose`.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { calculator } from '../support/fixtures/calculator.ts';
import { APP } from '../support/github/basics.ts';
import { GitHub } from '../support/github/server.ts';
import { listen, sendJson } from '../support/http.ts';
import { MODEL, ModelServer } from '../support/model/server.ts';
import { bash } from '../support/model/steps.ts';
import { run, tempDir, writeFiles } from '../support/shell.ts';
import { App } from '../support/story/app.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { Story } from '../support/story/story.ts';

/** This machine's address in the project's own network. */
const GATEWAY = '10.213.77.1';
const TIMEOUT = { seconds: 600 };
const LOOK_AROUND =
  'echo "user $(id -u) sees [$(ls -d /etc/redgreen /var/lib/redgreen 2>/dev/null; printenv PGPASSWORD)]"';

const [project, ...composeCommand] = process.argv.slice(2);
const [github, modelServer, spare] = [
  await GitHub.start(tempDir('github-', project)),
  await ModelServer.start(),
  await listen(),
];
await spare.close();
const app = new App({ serverEnv: { HOST: '127.0.0.1', PORT: spare.port }, hooks: github.hooks });
Object.assign(github, { url: `http://${GATEWAY}:${github.port}`, api: `http://${GATEWAY}:${github.port}/api/v3` });
github.hooks.target = `${app.url}/api/github/webhooks`;
const { github: site, model } = new Story({ app, github, model: modelServer });

async function compose(...args) {
  const { code, stdout, stderr } = await run([...composeCommand, ...args], {
    cwd: project,
    env: process.env,
    ...TIMEOUT,
  });
  assert.equal(code, 0, stderr);
  return stdout;
}

/** Shows a stand-in to the containers, and plays GitHub's last step in registering an App. */
function relay({ port }) {
  const registered = { id: APP.id, name: 'Fixer', html_url: github.url, pem: github.auth.privateKey };
  const server = http.createServer((request, response) => {
    const { url: path, method, headers } = request;
    if (path.includes('/app-manifests/'))
      return sendJson(response, 201, { ...registered, webhook_secret: github.hooks.secret });
    const answer = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    return request.pipe(http.request({ host: '127.0.0.1', port, path, method, headers }, answer));
  });
  return once(server.listen(port, GATEWAY), 'listening');
}

async function registerApp() {
  const path = await app.until(
    'the link',
    async () => /\/setup\?token=\S+/.exec(await compose('logs', 'server'))?.[0],
    TIMEOUT,
  );
  const page = await fetch(app.url + path, {
    method: 'POST',
    body: new URLSearchParams({ address: 'https://redgreen.test' }),
  });
  const [state] = /state=[\w-]+/.exec(await page.text());
  assert.match(await (await fetch(`${app.url}/setup/callback?code=c0de&${state}`)).text(), /Fixer is running/);
}

async function fixAnIssue() {
  model.on('reproduce', [bash(LOOK_AROUND), ...calculator.reproduce]).on('code', calculator.fix);
  const issue = site.createRepo({ repo: 'calculator' }).askForFix();
  await app.settled(TIMEOUT);
  assert.deepEqual(issue.pull?.conclusions, ALL_GREEN, issue.botText);
  assert.match(JSON.stringify(model.requests.splice(0)), /user 65530 sees \[\]/);
}

writeFiles(project, {
  'compose.override.yaml': `networks: { default: { ipam: { config: [{ subnet: ${GATEWAY.replace(/1$/, '0/24')} }] } } }`,
  '.env': [
    `POSTGRES_PASSWORD=${randomUUID()}/@:`,
    `REDGREEN_PUBLISH=127.0.0.1:${spare.port}`,
    `GHE_HOST=${GATEWAY}:${github.port}`,
    'GHE_PROTOCOL=http',
    `OPENAI_BASE_URL=http://${GATEWAY}:${modelServer.port}/v1`,
    `OPENAI_API_KEY=${modelServer.apiKey}`,
    `AGENT_MODEL=${MODEL}`,
  ].join('\n'),
});
const up = (...args) => compose('up', '--detach', '--no-build', '--pull', 'never', '--scale', 'worker=3', ...args);

try {
  await up();
  await Promise.all([relay(github), relay(modelServer)]);
  await registerApp();
  await fixAnIssue();
  console.log('The set-up page led to a pull request from a worker.');

  await compose('down');
  await up('--wait');
  await fixAnIssue();
  console.log('New containers became healthy, and kept the App and the database.');
} catch (error) {
  console.error(await compose('logs', '--tail', '40'), error);
  process.exitCode = 1;
}
await compose('down', '--volumes');
process.exit();
