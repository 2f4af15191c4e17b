import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest } from '../repository.ts';

const sandbox = useSandbox();
const files = {
  ...manifest({ dependencies: { local: 'file:local' }, scripts: { postinstall: 'touch ran' } }),
  'local/package.json': '{"name": "local", "version": "1.0.0"}',
};

test('with no dependencies there is nothing to do', async () => {
  const { box, project } = await checkOut(sandbox, manifest({}));
  expect(await project.install(box, { scripts: true })).toEqual({ ok: true });
  expect((await sh(box, 'ls')).stdout).toBe('package.json\n');
});

test('writes no lockfile, and runs no script when told not to', async () => {
  const { box, project } = await checkOut(sandbox, files);
  expect(await project.install(box, { scripts: false })).toEqual({ ok: true });
  expect((await sh(box, 'ls')).stdout).toBe('local\nnode_modules\npackage.json\n');
});

test('gets past a lockfile that is out of date, and leaves it as it was', async () => {
  const lockfile = '{"lockfileVersion": 3, "packages": {"": {}}}';
  const { box, project } = await checkOut(sandbox, { ...files, 'package-lock.json': lockfile });
  expect(await project.install(box, { scripts: true })).toEqual({ ok: true });
  expect((await sh(box, 'test -e ran -a -e node_modules/local && cat package-lock.json')).stdout).toBe(lockfile);
});

test('a broken manifest fails in the words of npm', async () => {
  const { box, project } = await checkOut(sandbox, { 'package.json': '{' });
  expect(await project.install(box, { scripts: true })).toMatchObject({
    ok: false,
    output: expect.stringContaining('EJSONPARSE'),
  });
});
