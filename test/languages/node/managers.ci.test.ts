import { longTest } from '../../support/long.ts';
import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest } from '../repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

test.each([
  ['npm@11.0.0', 'package-lock.json', '{"lockfileVersion": 3, "packages": {"": {}}}'],
  ['pnpm@10.28.0', 'pnpm-lock.yaml', "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"],
  ['pnpm@11.29.1', 'pnpm-lock.yaml', "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"],
  ['pnpm@12.31.0', 'pnpm-lock.yaml', "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"],
  ['yarn@1.22.22', 'yarn.lock', 'ms@2.1.3:\n  version "2.1.3"\n  resolved "https://public.test/ms/-/ms-2.1.3.tgz"\n'],
  ['yarn@4.9.2', 'yarn.lock', '__metadata:\n  version: 8\n'],
])(
  '%s installs past a stale lockfile, and adds a package with scripts off',
  async (packageManager, path, lockfile) => {
    const { sandbox, project } = await checkOut(sandboxes, {
      ...manifest({
        ...{ name: 'a', packageManager, dependencies: { ms: '2.1.3', isarray: '2.0.5' } },
        scripts: { postinstall: 'echo ran >> runs && echo kept > node_modules/.generated', test: 'node --test' },
      }),
      [path]: lockfile,
      'a.test.js': "require('ms'); require('is-number'); require('node:test')('loads', () => {});",
    });
    expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
    expect((await sh(sandbox, `cat ${path}`)).stdout).toBe(lockfile);

    expect(await project.add(sandbox, ['is-number@7.0.0'], '.')).toEqual({ ok: true });
    const added = (await sh(sandbox, `cat ${path}`)).stdout;
    expect(added).toContain('is-number');
    expect(added).not.toMatch(/https?:\/\/(?!public\.test|github\.com)/);

    expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
    const generated = packageManager.startsWith('yarn@1') ? '' : 'kept\n';
    expect((await sh(sandbox, 'cat runs node_modules/.generated')).stdout).toBe(`ran\n${generated}`);
    expect((await project.runTests(sandbox)).tests).toMatchObject([{ status: 'passed' }]);
  },
  180_000,
);

test.each([
  ['pnpm@10.28.0', 'pnpm install --no-frozen-lockfile'],
  ['pnpm@11.29.1', 'pnpm install --no-frozen-lockfile'],
  ['pnpm@12.31.0', 'pnpm install --no-frozen-lockfile'],
  ['yarn@1.22.22', 'yarn'],
  ['yarn@4.9.2', 'yarn install --no-immutable && yarn && yarn workspaces focus'],
])(
  '%s runs no install script of a change under the setup command `%s`',
  async (packageManager, setup) => {
    const scripts = { postinstall: 'touch ran' };
    const files = {
      ...manifest({ name: 'a', packageManager, scripts, dependencies: { ms: '2.1.3' } }),
      'pnpm-workspace.yaml': 'ignoreScripts: false\n',
    };
    const { sandbox, project } = await checkOut(sandboxes, files, { setup });
    expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
    expect((await sh(sandbox, 'ls -d ran node_modules/ms')).stdout).toBe('node_modules/ms\n');
  },
  180_000,
);

longTest(
  'pnpm that only `devEngines` declares is used and kept, and mocha tells what `.only` leaves out',
  async () => {
    const declaring = (version: string) =>
      manifest({
        devEngines: { packageManager: { name: 'pnpm', version, onFail: 'download' } },
        devDependencies: { mocha: '11.7.5' },
        scripts: { pretest: 'npm run build', build: 'true; true', test: 'mocha' },
      });
    const files = {
      ...declaring('11.29.1'),
      '.mocharc.json': '{"watch": true}',
      'test/a.js': "it.only('chosen', () => {}); it('other', () => {});",
    };
    const { sandbox, project, write } = await checkOut(sandboxes, files, { format: 'pnpm --version | grep ^11' });
    expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
    expect((await project.runTests(sandbox)).tests).toMatchObject([
      { name: 'chosen', status: 'passed' },
      { name: 'other', status: 'skipped' },
    ]);

    await write(declaring('12.31.0'));
    expect(await project.format?.(sandbox)).toEqual({ ok: true });
  },
  180_000,
);

longTest.each([
  ['npm@11.0.0', 'package-lock.json', '{"lockfileVersion": 1}'],
  ['pnpm@10.28.0', 'pnpm-lock.yaml', "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"],
  ['pnpm@12.31.0', 'pnpm-lock.yaml', "lockfileVersion: '9.0'\nimporters:\n  .: {}\n"],
  ['yarn@1.22.22', 'yarn.lock', 'ms@2.0.0:\n  version "2.0.0"\n  resolved "https://public.test/ms/-/ms-2.0.0.tgz"\n'],
  ['yarn@4.9.2', 'yarn.lock', '__metadata:\n  version: 8\n'],
])(
  '%s moves a package to the very version, and keeps its section and its kind of range',
  async (packageManager, path, lockfile) => {
    const listing = (isarray, ms) => ({
      name: 'a',
      packageManager,
      dependencies: { isarray },
      devDependencies: { ms },
    });
    const { sandbox, project } = await checkOut(sandboxes, {
      ...manifest(listing('^1.0.0', '2.0.0')),
      [path]: lockfile,
    });
    const upgrader = project.upgraderFor('.');
    expect(await project.add(sandbox, ['ms@2.1.1'], '.')).toEqual({ ok: true });
    expect(await upgrader.upgrade(sandbox, [{ name: 'isarray', version: '2.0.1' }])).toEqual({ ok: true });

    expect(JSON.parse((await sh(sandbox, 'cat package.json')).stdout)).toEqual(listing('^2.0.1', '2.1.1'));
    expect((await sh(sandbox, `cat ${path}`)).stdout).not.toContain('"lockfileVersion": 3');
    expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
    expect(await upgrader.installed(sandbox)).toMatchObject([
      { name: 'isarray', version: '2.0.1', usedBy: ['.'] },
      { name: 'ms', version: '2.1.1' },
    ]);
  },
  180_000,
);
