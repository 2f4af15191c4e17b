import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { CheckoutFactory } from '../../src/workspace/checkout-factory.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { REPOSITORY_PATH } from '../support/shell.ts';
import { executable, Repository, scratchFolder } from './repository.ts';

/** Leaves a file behind if it runs while the proxy is open. */
const CANARY = '#!/bin/sh\n[ -z "$HTTPS_PROXY" ] || touch "$HOME/canary"\n';
const manifest = (content = {}) => JSON.stringify({ name: 'a', ...content });
const WITH_DEPENDENCY = manifest({ dependencies: { left: '1.0.0' } });

/** A registry with one package, `left`. */
const registry = http.createServer(({ url, headers }, response) => {
  const version = { name: 'left', version: '1.0.0', dist: { tarball: `http://${headers.host}/left/-/left-1.0.0.tgz` } };
  if (!url.endsWith('.tgz')) return response.end(JSON.stringify({ name: 'left', versions: { '1.0.0': version } }));
  const folder = scratchFolder();
  mkdirSync(join(folder, 'package'));
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify({ name: 'left', version: '1.0.0' }));
  return response.end(execFileSync('tar', ['-czf', '-', '-C', folder, 'package']));
});
beforeAll(() => once(registry.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void registry.close());

const sandboxes = useSandbox(() => ({
  hostEnv: {
    PATH: REPOSITORY_PATH,
    HOME: scratchFolder(),
    npm_config_registry: `http://127.0.0.1:${registry.address().port}/`,
    PIP_INDEX_URL: 'http://127.0.0.1:9/',
  },
}));
const repository = new Repository();

async function startTask(files, settings = {}) {
  const base = await repository.tree(files);
  const commit = repository.tip();
  const state = { pins: { base: commit, start: commit } };
  const task = { repositoryId: 'a', settings: settingsSchema.parse(settings), state };
  const checkouts = new CheckoutFactory({ task, mirror: repository.mirror, sandboxes, signal: neverAborted });
  return { base, checkouts, changed: (more) => repository.tree({ ...files, ...more }) };
}

const existing = async ({ sandbox }, paths) => (await sh(sandbox, `ls -d ${paths}`)).stdout.trim();

test('a change that adds a plugin of the package manager is refused, with the cause and the remedy', async () => {
  const { checkouts, changed } = await startTask({ 'package.json': manifest() });
  const tree = await changed({ '.pnpmfile.cjs': '' });
  await expect(checkouts.installed(tree)).rejects.toMatchObject({
    failure: { detail: expect.stringMatching(/\.pnpmfile\.cjs.*base branch/s) },
  });
});

test("neither a change's programs nor its packages' scripts run while its dependencies are installed", async () => {
  const { checkouts, changed } = await startTask({ 'package.json': manifest() });
  const tree = await changed({
    'package.json': manifest({ dependencies: { left: '1.0.0', local: 'file:local' } }),
    'local/package.json': manifest({ name: 'local', scripts: { prepare: 'touch "$HOME/canary"' } }),
    'node_modules/.bin/npm': executable(CANARY),
  });
  await using checkout = await checkouts.installed(tree);
  expect(await existing(checkout, '~/canary node_modules/left')).toBe('node_modules/left');
});

test("a setup command runs the base commit's files, and the checkout then holds the change's", async () => {
  const files = { 'package.json': manifest(), 'setup.sh': '. ./helper.sh', 'helper.sh': 'cp package.json seen' };
  const { checkouts, changed } = await startTask(files, { setup: 'sh setup.sh' });
  await using checkout = await checkouts.installed(
    await changed({ 'package.json': WITH_DEPENDENCY, 'helper.sh': CANARY }),
  );
  expect(await existing(checkout, '~/canary')).toBe('');
  expect((await sh(checkout.sandbox, 'cat seen helper.sh')).stdout).toBe(WITH_DEPENDENCY + CANARY);
});

test("adding a package runs nothing from the model's sandbox, and refuses the model's plugin", async () => {
  const { base, checkouts } = await startTask({ 'package.json': manifest() });
  await using checkout = await checkouts.editable(base);
  const plant = 'mkdir -p node_modules/.bin && cat >node_modules/.bin/npm && chmod +x node_modules/.bin/npm';
  await sh(checkout.sandbox, plant, { stdin: CANARY });

  expect(await checkouts.addPackages(checkout, ['left@1.0.0'], '.')).toEqual({ ok: true });
  expect(await existing(checkout, '~/canary node_modules/left')).toBe('node_modules/left');
  expect((await sh(checkout.sandbox, 'cat package.json')).stdout).toContain('"left"');

  await sh(checkout.sandbox, 'echo "yarnPath: own.js" >.yarnrc.yml');
  expect(await checkouts.addPackages(checkout, ['left@1.0.0'], '.')).toMatchObject({
    ok: false,
    output: expect.stringContaining('.yarnrc.yml'),
  });
});
