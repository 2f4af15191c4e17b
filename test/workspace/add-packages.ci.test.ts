import { settingsSchema } from '../../src/core/task/settings.ts';
import { CheckoutFactory } from '../../src/workspace/checkout-factory.ts';
import { runsLongTests } from '../support/long.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { Repository } from './repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

test.each([
  [
    'pnpm',
    { 'package.json': '{"name": "a", "packageManager": "pnpm@10.28.0"}' },
    ['ms@2.1.3', 'isarray@2.0.5'],
    `node -e "require('ms'); require('isarray')"`,
  ],
  ...(runsLongTests
    ? [
        [
          'pip',
          { 'requirements.txt': '', 'a.py': '' },
          ['iniconfig', 'six'],
          '.venv/bin/python -c "import iniconfig, six"',
        ],
      ]
    : []),
])(
  'packages that %s adds one after another work in the checkout of the model',
  async (repositoryId, files, packages, check) => {
    const repository = new Repository();
    const tree = await repository.tree(files);
    const state = { pins: { base: repository.tip(), start: repository.tip() } };
    const task = { repositoryId, settings: settingsSchema.parse({}), state };
    const checkouts = new CheckoutFactory({ task, mirror: repository.mirror, sandboxes, signal: neverAborted });
    await using checkout = await checkouts.editable(tree);

    for (const name of packages) expect(await checkouts.addPackages(checkout, [name], '.')).toEqual({ ok: true });

    expect(await sh(checkout.sandbox, check)).toMatchObject({ exitCode: 0, stderr: '' });
  },
  180_000,
);
