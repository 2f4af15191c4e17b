import { settingsSchema } from '../../../src/core/task/settings.ts';
import { installTools } from '../../../src/stages/code/install-tool.ts';
import { EditWorkspace } from '../../../src/stages/shared/edit-workspace.ts';
import { CheckoutFactory } from '../../../src/workspace/checkout-factory.ts';
import { neverAborted, useSandbox } from '../../support/sandbox.ts';
import { Repository } from '../../workspace/repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

test('the manifest and the lockfile join the change, although the base install rewrote the lockfile', async () => {
  const repository = new Repository();
  const { mirror } = repository;
  const base = await repository.tree({
    'package.json': '{"name": "a"}',
    'package-lock.json': '{"lockfileVersion": 3, "packages": {"": {}}}\n',
  });
  const state = { pins: { base: repository.tip(), start: repository.tip() } };
  const task = { repositoryId: 'a', settings: settingsSchema.parse({ setup: 'npm install' }), state };
  const baselines = { get: async () => ({ rewrites: [{ path: 'package-lock.json', blob: null }] }) };
  const checkouts = new CheckoutFactory({ task, mirror, sandboxes, baselines, signal: neverAborted });
  await using workspace = await EditWorkspace.open({ task, state, mirror, checkouts }, base);
  const [install] = installTools(workspace, () => null);

  expect(await install.run({ packages: ['--global'], folder: '.' })).toMatch(/^Not installed/);
  expect(await install.run({ packages: ['ms'], folder: '../a' })).toMatch(/^Not installed/);
  expect(await install.run({ packages: ['user/repo'], folder: '.' })).toContain('not a package in the registry');
  expect(await install.run({ packages: ['ms@2.1.3'], folder: '.' })).toMatch(/^Installed/);

  const { tree } = await workspace.collectChanges([]);
  expect(await repository.changed(base, tree)).toEqual(['package-lock.json', 'package.json']);
  const { packages } = JSON.parse(await repository.read(tree, 'package-lock.json'));
  expect(packages['node_modules/ms']).toEqual(expect.not.objectContaining({ resolved: expect.anything() }));
  expect(packages['node_modules/ms'].version).toBe('2.1.3');
}, 180_000);
