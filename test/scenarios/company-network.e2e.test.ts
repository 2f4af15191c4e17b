// GitHub, the model, the registry and the webhook relay have names that only the company's proxy knows, and its certificates.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { startCompanyProxy } from '../support/company-proxy.ts';
import { calculator } from '../support/fixtures/calculator.ts';
import { listen } from '../support/http.ts';
import { writeFiles } from '../support/shell.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { startWorld } from '../support/story/start-world.ts';

async function startRegistry(folder: string) {
  writeFiles(folder, { 'package/package.json': '{ "name": "plain", "version": "1.0.0" }' });
  const tarball = execFileSync('tar', ['-czC', folder, 'package']);
  const version = { name: 'plain', version: '1.0.0', dist: { tarball: 'https://npm.company.test/plain.tgz' } };
  const packument = { name: 'plain', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
  const { port, close } = await listen(({ url }, response) =>
    response.end(url === '/plain.tgz' ? tarball : JSON.stringify(packument)),
  );
  return { port, [Symbol.asyncDispose]: close };
}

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
  const manifest = { ...JSON.parse(calculator.files['package.json']), dependencies: { plain: '1.0.0' } };
  const { 'package-lock.json': _, ...files } = calculator.files;
  const npmrc = 'audit=false\nfund=false\nupdate-notifier=false\n';
  const fixture = { ...calculator, files: { ...files, 'package.json': JSON.stringify(manifest), '.npmrc': npmrc } };
  const { github, model, app, world, ports } = await startCompany({ repo: fixture });
  await using registry = await startRegistry(world.dir);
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
