import { readdirSync } from 'node:fs';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { trimCaches } from '../../src/lib/cache.ts';
import { openConda } from '../../src/sandbox/conda/open.ts';
import { CheckoutFactory } from '../../src/workspace/checkout-factory.ts';
import { condaPackage } from '../sandbox/conda/packages.ts';
import { useFolders, useServers } from '../sandbox/fixtures.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { Repository } from '../workspace/repository.ts';

const [newFolder, serve] = [useFolders(), useServers()];

const program = (name: string, line: string) => ({ path: `bin/${name}`, text: `#!/bin/sh\n${line}`, mode: 0o755 });
const node = (version: string, line = `echo v${version}`) =>
  condaPackage('nodejs', version, [program('node', line), program('git', 'echo incidental')]);
const PACKAGES = [
  node('8.1.0'),
  node('9.1.0'),
  node('7.1.0', 'echo no loader; exit 127'),
  node('6.1.0'),
  condaPackage('mongodb', '7.0.1', [program('mongos', 'echo routed'), program('mongod', 'echo db version v7.0.1')]),
];

let mirror: string;
beforeAll(async () => {
  const builds = Object.fromEntries(PACKAGES.map(({ archive: _, ...build }) => [build.file, build]));
  ({ url: mirror } = await serve(({ url = '' }, response) => {
    const archive = PACKAGES.find(({ file, version }) => url.endsWith(file) && version !== '6.1.0')?.archive;
    const listing = JSON.stringify({ 'packages.conda': url.includes('noarch') ? builds : {} });
    if (archive || url.endsWith('.json')) response.end(archive ?? listing);
    else response.writeHead(404).end();
  }));
});

const dir = newFolder();
const fetching = useSandbox({ openConda: (system) => openConda({ dir, mirror, system }) });
const notFetching = useSandbox();
const repository = new Repository();

/** Each call of the result stands for another stage. */
async function startTask(files: Record<string, string>, settings: object, sandboxes = fetching) {
  const tree = await repository.tree(files);
  const state = { pins: { base: repository.tip(), start: repository.tip() } };
  const task = { repositoryId: 'a', settings: settingsSchema.parse(settings), state };
  const stored = new Map();
  const baselines = { get: async (_, key) => stored.get(key), set: async (_, key, run) => void stored.set(key, run) };
  const deps = { task, mirror: repository.mirror, sandboxes, baselines, signal: neverAborted };
  return { tree, newStage: () => new CheckoutFactory(deps) };
}

test('a pinned version is fetched, hides no other program, and stays in the cache while its sandbox is open', async () => {
  const { tree, newStage } = await startTask({ '.nvmrc': '8\n' }, { test: 'CI=1 node test.js' });
  const checkouts = newStage();
  const { sandbox } = await checkouts.installed(tree);
  expect(await checkouts.runtimes()).toEqual([
    { runtime: 'node', version: '8.1.0', origin: 'fetched', asked: { version: '8', file: '.nvmrc' }, deviation: null },
  ]);

  await trimCaches([fetching.conda], 0);
  expect((await sh(sandbox, 'node; git --version')).stdout).toMatch(/^v8\.1\.0\ngit version/);
  expect((await sh(sandbox, 'echo >>"$(command -v node)"')).exitCode).not.toBe(0);
  await sandbox.close();
  await trimCaches([fetching.conda], 0);
  expect(readdirSync(dir, { recursive: true })).not.toContainEqual(expect.stringMatching(/bin\/node$/));
});

test('each version has its own installed dependencies', async () => {
  for (const version of ['8', '9']) {
    const { tree, newStage } = await startTask({ a: '' }, { setup: 'node >built', runtimes: { node: version } });
    await using checkout = await newStage().installed(tree);
    expect((await sh(checkout.sandbox, 'cat built')).stdout).toBe(`v${version}.1.0\n`);
  }
});

test('the installed version is used where it fits', async () => {
  const { newStage } = await startTask({ 'package.json': '{"engines":{"node":">=8"}}' }, {});
  expect(await newStage().runtimes()).toMatchObject([{ version: process.versions.node, origin: 'installed' }]);
});

test('a runtime that the install turns out to need is added, and remembered with the snapshot', async () => {
  const { tree, newStage } = await startTask({ 'install.sh': 'mongos && date +%N >built' }, { setup: 'sh install.sh' });
  const printed = [];
  for (const checkouts of [newStage(), newStage()]) {
    await using checkout = await checkouts.installed(tree);
    printed.push((await sh(checkout.sandbox, 'mongos; cat built')).stdout);
    expect(await checkouts.runtimes()).toMatchObject([{ runtime: 'mongodb', origin: 'fetched', asked: null }]);
  }
  expect(printed).toEqual([expect.stringMatching(/^routed\n\d+\n$/), printed[0]]);
});

test('the install that replays a recipe gets such a runtime too', async () => {
  const { newStage } = await startTask({ 'install.sh': 'mongos' }, { setup: 'sh install.sh' });
  const { checkout, step } = await newStage().installAfresh();
  await checkout.sandbox.close();
  expect(step).toMatchObject({ ok: true });
});

test("an install's warning is remembered with the snapshot", async () => {
  const { tree, newStage } = await startTask(
    {
      'package.json': '{"dependencies": {"local": "file:local"}}',
      'package-lock.json': '{"lockfileVersion": 3, "packages": {"": {}}}',
      'local/package.json': '{"name": "local", "version": "1.0.0"}',
    },
    {},
    notFetching,
  );
  for (const checkouts of [newStage(), newStage()]) {
    await using _checkout = await checkouts.installed(tree);
    expect((await checkouts.environment()).installWarnings).toEqual([expect.stringContaining('is out of date')]);
  }
});

test.each([
  ['does not exist', '5', fetching, /`\.nvmrc` asks for Node `5`.*`runtimes\.node`/],
  ['cannot be downloaded', '6', fetching, /^Node 6\.1\.0, which `\.nvmrc` asks for, could not be fetched\. .*404/],
  ['does not start', '7', fetching, /^Node 7\.1\.0 was fetched, but does not start \(no loader\)/],
  ['may not be fetched', '8', notFetching, /`\.nvmrc` asks for Node `8`.*turned off/],
])('a version that %s is a failure of the environment', async (_, version, sandboxes, summary) => {
  const { tree, newStage } = await startTask({ '.nvmrc': version, 'package.json': '{}' }, {}, sandboxes);
  await expect(newStage().installed(tree)).rejects.toMatchObject({
    failure: { type: 'environment', summary: expect.stringMatching(summary) },
  });
});
