import { sh, useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandboxes = useSandbox();

test('a custom command is judged by its exit code, after setup and a build before each run', async () => {
  const settings = { setup: 'echo 6 >expected', build: 'cp total built', test: 'sh check.sh' };
  const files = { total: '5\n', 'check.sh': 'cmp -s built expected || { echo "$PWD/total is wrong" >&2; exit 3; }' };
  const { sandbox, project, write } = await checkOut(sandboxes, files, settings);

  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  expect(await project.runTests(sandbox)).toMatchObject({ level: 'suite', exitCode: 3, output: 'total is wrong' });
  await write({ total: '6\n' });
  expect(await project.runTests(sandbox, ['a.test.sh'])).toMatchObject({ exitCode: 0, failureType: null });
});

test('a failed setup gives its command and output', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {}, { setup: 'echo no; false' });
  expect(await project.install(sandbox, { scripts: true })).toMatchObject({
    ok: false,
    command: 'echo no; false',
    output: 'no',
  });
});

test('a failed build is a failed run, in which no test starts', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {}, { build: 'no-such-compiler', test: 'touch ran' });
  expect(await project.runTests(sandbox)).toMatchObject({
    exitCode: 127,
    loadFailures: [{ file: null, type: 'environment' }],
  });
  expect((await sh(sandbox, 'ls')).stdout).toBe('');
});

test('a command is ended at the limit from the settings', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {}, { test: 'sleep 30', limits: { command_seconds: 0.2 } });
  expect(await project.runTests(sandbox)).toMatchObject({ exitCode: null, failureType: 'timeout' });
});

test("a setup command runs no install script of a change, also outside the project's own ecosystem", async () => {
  const files = { 'web/package.json': '{"scripts": {"postinstall": "touch ran"}}' };
  const setup = 'cd web && npm install --no-audit --no-package-lock --no-update-notifier';
  const { sandbox, project } = await checkOut(sandboxes, files, { setup });
  expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
  expect((await sh(sandbox, 'ls web')).stdout).toBe('package.json\n');
});
