import { sh, useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandbox = useSandbox();

test('a custom command is judged by its exit code, after setup and a build before each run', async () => {
  const settings = { setup: 'echo 6 >expected', build: 'cp total built', test: 'sh check.sh' };
  const files = { total: '5\n', 'check.sh': 'cmp -s built expected || { echo "$PWD/total is wrong" >&2; exit 3; }' };
  const { box, project, write } = await checkOut(sandbox, files, settings);

  expect(await project.install(box, { scripts: true })).toEqual({ ok: true });
  expect(await project.runTests(box)).toMatchObject({ level: 'suite', exitCode: 3, output: 'total is wrong' });
  await write({ total: '6\n' });
  expect(await project.runTests(box, ['a.test.sh'])).toMatchObject({ exitCode: 0, failureType: null });
});

test('a failed setup gives its command and output', async () => {
  const { box, project } = await checkOut(sandbox, {}, { setup: 'echo no; false' });
  expect(await project.install(box, { scripts: true })).toMatchObject({
    ok: false,
    command: 'echo no; false',
    output: 'no',
  });
});

test('a failed build is a failed run, in which no test starts', async () => {
  const { box, project } = await checkOut(sandbox, {}, { build: 'no-such-compiler', test: 'touch ran' });
  expect(await project.runTests(box)).toMatchObject({
    exitCode: 127,
    loadFailures: [{ file: null, type: 'environment' }],
  });
  expect((await sh(box, 'ls')).stdout).toBe('');
});

test('a command is ended at the limit from the settings', async () => {
  const { box, project } = await checkOut(sandbox, {}, { test: 'sleep 30', limits: { command_seconds: 0.2 } });
  expect(await project.runTests(box)).toMatchObject({ exitCode: null, failureType: 'timeout' });
});

test("a setup command runs no install script of a change, also outside the project's own ecosystem", async () => {
  const files = { 'web/package.json': '{"scripts": {"postinstall": "touch ran"}}' };
  const setup = 'cd web && npm install --no-audit --no-package-lock --no-update-notifier';
  const { box, project } = await checkOut(sandbox, files, { setup });
  expect(await project.install(box, { scripts: false })).toEqual({ ok: true });
  expect((await sh(box, 'ls web')).stdout).toBe('package.json\n');
});
