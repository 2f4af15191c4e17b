import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest } from '../repository.ts';

const sandboxes = useSandbox();
const files = {
  ...manifest({ dependencies: { local: 'file:local' }, scripts: { postinstall: 'touch ran' } }),
  'local/package.json': '{"name": "local", "version": "1.0.0"}',
};

test('with no dependencies there is nothing to do', async () => {
  const { sandbox, project } = await checkOut(sandboxes, manifest({}));
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  expect((await sh(sandbox, 'ls')).stdout).toBe('package.json\n');
});

test('writes no lockfile, and runs no script when told not to', async () => {
  const { sandbox, project } = await checkOut(sandboxes, files);
  expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
  expect((await sh(sandbox, 'ls')).stdout).toBe('local\nnode_modules\npackage.json\n');
});

test('gets past a lockfile that is out of date, says so, and leaves it as it was', async () => {
  const lockfile = '{"lockfileVersion": 3, "packages": {"": {}}}';
  const { sandbox, project } = await checkOut(sandboxes, { ...files, 'package-lock.json': lockfile });
  const warnings = [];
  expect(await project.install(sandbox, { scripts: true, warn: (it) => warnings.push(it) })).toEqual({ ok: true });
  expect(warnings).toEqual([expect.stringContaining('`package-lock.json` is out of date')]);
  expect((await sh(sandbox, 'test -e ran -a -e node_modules/local && cat package-lock.json')).stdout).toBe(lockfile);
});

test("a broken manifest fails with npm's own error", async () => {
  const { sandbox, project } = await checkOut(sandboxes, { 'package.json': '{' });
  expect(await project.install(sandbox, { scripts: true })).toMatchObject({
    ok: false,
    output: expect.stringContaining('EJSONPARSE'),
  });
});
