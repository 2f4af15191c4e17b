// GitHub, the model, the registry and the webhook relay have names that only the company's proxy knows, and its certificates.
import fs from 'node:fs';
import path from 'node:path';
import { startCompanyProxy } from '../support/company-proxy.ts';
import { listen, sendJson } from '../support/http.ts';
import { productEnv, removeDir, run, tempDir, writeFiles } from '../support/shell.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { quickRepo } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

async function startCompany(options = {}) {
  const story = await startWorld({ serve: false, ...options });
  const { world, app } = story;
  const ports = {
    'github.company.test': world.github.port,
    'model.company.test': Number(new URL(world.model.url).port),
  };
  Object.assign(app.env, {
    GHE_HOST: 'github.company.test',
    GHE_PROTOCOL: 'https',
    OPENAI_BASE_URL: 'https://model.company.test/v1',
    npm_config_registry: 'https://npm.company.test/',
  });
  world.github.url = 'https://github.company.test';
  return { ...story, ports };
}

test('with the proxy and the authority in .env, a label leads to a pull request', async () => {
  const config = 'setup: npm view plain version --no-update-notifier\n';
  const { github, model, app, ports } = await startCompany(quickRepo({ config }));
  const versions = { '1.0.0': { name: 'plain', version: '1.0.0' } };
  const registry = await listen((_, response) =>
    sendJson(response, 200, { name: 'plain', 'dist-tags': { latest: '1.0.0' }, versions }),
  );
  await using _registry = { [Symbol.asyncDispose]: registry.close };
  const channel = await listen((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'),
  );
  await using _channel = { [Symbol.asyncDispose]: channel.close };
  const others = { 'npm.company.test': registry.port, 'smee.company.test': channel.port };
  await using proxy = await startCompanyProxy(app.cwd, { ...ports, ...others });
  app.env.WEBHOOK_PROXY_URL = 'https://smee.company.test/channel';
  writeFiles(app.cwd, { '.env': `https_proxy=${proxy.url}\nNODE_EXTRA_CA_CERTS=${path.basename(proxy.caFile)}\n` });
  await app.start();

  const pull = await fixedIssue(github, model, app);

  expect(pull.commits).toHaveLength(1);
  expect(proxy.log.filter((line) => line.startsWith('200'))).toEqual(
    expect.arrayContaining(['github', 'model', 'npm', 'smee'].map((name) => `200 ${name}.company.test:443`)),
  );
  expect(app.log).not.toContain('canary');
});

test('a wrong password and an unknown authority are each named with their remedy, after one request', async () => {
  const { app, ports } = await startCompany();
  await using proxy = await startCompanyProxy(app.cwd, ports);
  Object.assign(app.env, app.serverEnv);
  const diagnose = async (HTTPS_PROXY: string) => {
    app.env.HTTPS_PROXY = HTTPS_PROXY;
    const { stdout } = await app.command('doctor', '--server');
    return { stdout, requests: proxy.log.splice(0).sort() };
  };

  expect(await diagnose(proxy.wrongUrl)).toEqual({
    stdout: expect.stringMatching(/(\(407\)\. Put them in HTTPS_PROXY.*){2}/s),
    requests: ['407 github.company.test:443', '407 model.company.test:443'],
  });
  expect(await diagnose(proxy.url)).toEqual({
    stdout: expect.stringMatching(/(set NODE_EXTRA_CA_CERTS.*){2}/s),
    requests: ['200 github.company.test:443', '200 model.company.test:443'],
  });
  expect(app.log).not.toContain('canary');

  for (const [line, words] of [
    ['HTTP_PROXY=socks5://me:canary@proxy.test', /^HTTP_PROXY must be a URL/],
    ['NODE_EXTRA_CA_CERTS=absent.pem', /^NODE_EXTRA_CA_CERTS names .*absent.pem.*ENOENT/],
    ['NODE_EXTRA_CA_CERTS=.env', /holds no certificate/],
  ] as const) {
    fs.writeFileSync(path.join(app.cwd, '.env'), line);
    expect(await app.command('serve')).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(words) });
  }
});

test('every other outgoing call passes the proxy, and trusts the authority', async () => {
  const expected = {
    anthropic: 'POST /v1/messages',
    sts: 'POST /',
    bedrock: 'POST /model/claude/invoke-with-response-stream',
    google: 'POST /token',
    vertex: 'POST /v1/projects/acme/locations/global/publishers/anthropic/models/claude:streamRawPredict',
    responses: 'POST /v1/responses',
    gateway: 'POST /v1/chat/completions',
    sonar: 'POST /api/projects/create',
    searxng: 'GET /search',
    oauth: 'POST /login/oauth/access_token',
    uploads: `GET /user-attachments/assets/${'0'.repeat(36)}`,
    submodule: 'GET /acme/library.git/info/refs',
  };
  const seen = {};
  const keys = '<AccessKeyId>AKIDEXAMPLE</AccessKeyId><SecretAccessKey>not-a-real-secret</SecretAccessKey>';
  const role = `<AssumeRoleWithWebIdentityResult><Credentials>${keys}</Credentials></AssumeRoleWithWebIdentityResult>`;
  const services = await listen(({ method, url, headers }, response) => {
    const [name] = headers.host.split('.');
    seen[name] = `${method} ${url.split('?')[0]}`;
    if (name === 'sts') response.end(`<Response>${role}</Response>`);
    else if (name === 'google') sendJson(response, 200, { access_token: 'google-token', expires_in: 3600 });
    else sendJson(response, 404, { error: 'not_found' });
  });
  const cwd = tempDir('redgreen-calls-');
  await using _services = { [Symbol.asyncDispose]: () => services.close().then(() => removeDir(cwd)) };
  const ports = Object.fromEntries(Object.keys(expected).map((name) => [`${name}.company.test`, services.port]));
  await using proxy = await startCompanyProxy(cwd, ports);
  writeFiles(cwd, { '.env': `HTTPS_PROXY=${proxy.url}\nNODE_EXTRA_CA_CERTS=${proxy.caFile}\n` });

  const script = path.join(import.meta.dirname, '../support/outgoing-calls.ts');
  const { stdout, stderr } = await run([process.execPath, script], { cwd, env: productEnv(cwd) });

  expect({ seen, stderr }).toEqual({ seen: expected, stderr: '' });
  expect(proxy.log.filter((line) => line.startsWith('403'))).toEqual(['403 forbidden.company.test:443']);
  expect(stdout).toMatch(/Downloading it failed. The proxy forbids.*NO_PROXY/);
});
