import { createHash } from 'node:crypto';
import { chmodSync, writeFileSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import type { Sandbox, SandboxProvider } from '../../src/sandbox/types.ts';
import { neverAborted, sh } from '../support/sandbox.ts';
import { sleeper, useFolders } from './fixtures.ts';

/** What every kind of sandbox must do. */
export function sandboxContract(sandboxes: SandboxProvider) {
  const newFolder = useFolders();
  let sandbox: Sandbox;
  beforeEach(async () => {
    sandbox = await sandboxes.open(neverAborted);
  });

  test("a sandbox's tools lead its PATH, and a command without a network lacks their `installEnv`", async () => {
    const folder = newFolder();
    chmodSync(folder, 0o755);
    writeFileSync(`${folder}/tool`, '#!/bin/sh\necho "tool $ALWAYS $INSTALLING"', { mode: 0o755 });
    const [env, installEnv] = [{ ALWAYS: 'a' }, { INSTALLING: 'b' }];
    const tools = { programs: { git: `${folder}/tool` }, paths: [folder], env, installEnv, registryClients: [] };
    const { stdout } = await sh(await sandboxes.open(neverAborted, null, tools), 'git');
    expect(stdout).toBe('tool a \n');
  });

  test('starts empty, and keeps its checkout and home from one command to the next', async () => {
    expect((await sh(sandbox, 'ls -A . ~; mkdir sub; echo kept > ~/note')).stdout).toBe(`.:\n\n${sandbox.home}:\n`);
    expect((await sh(sandbox, 'pwd; cat ~/note', { cwd: 'sub' })).stdout).toBe(`${sandbox.root}/sub\nkept\n`);
    expect((await sh(await sandboxes.open(neverAborted), 'test -e sub || test -e ~/note')).exitCode).toBe(1);
  });

  test('reports both streams and the exit code', async () => {
    const expected = { exitCode: 3, stdout: 'out\n', stderr: 'err\n', truncated: false, refusedHosts: [] };
    expect(await sh(sandbox, 'echo out; echo err >&2; exit 3')).toEqual(expected);
    expect((await sh(sandbox, 'kill -9 $$')).exitCode).toBe(137);
  });

  test('passes arguments and variables as they are', async () => {
    const text = '$(echo no) `no` "a  b"\n--chdir=/ é';
    const { stdout } = await sandbox.run({ argv: ['printf', '%s|', text, ''], timeoutMs: 60_000 });
    expect(stdout.toString()).toBe(`${text}||`);
    expect((await sh(sandbox, 'printf %s "$TEXT"', { env: { TEXT: text } })).stdout).toBe(text);
  });

  test("has none of the host's variables", async () => {
    const names = (await sh(sandbox, 'env | cut -d= -f1')).stdout.trim().split('\n');
    const own = ['PATH', 'HOME', 'USER', 'LANG', 'TMPDIR', 'PWD', 'SHLVL', '_', 'npm_config_update_notifier'];
    expect(own).toEqual(expect.arrayContaining(names));
  });

  test('has node, npm, rg, and a git that accepts the checkout', async () => {
    const script = 'npm -v >&2 && node -p 6*7 > answer && git init -q && git status --short && rg -l 42 .';
    expect(await sh(sandbox, script)).toMatchObject({ exitCode: 0, stdout: '?? answer\n./answer\n' });
  });

  test.each([
    [{ argv: ['./no-such-program'] }, 127, 'not found'],
    [{ argv: [] }, 126, 'no program'],
    [{ cwd: 'missing' }, 126, 'missing'],
    [{ cwd: 'a/../..' }, 126, 'inside the checkout'],
    [{ cwd: '/tmp' }, 126, 'inside the checkout'],
    [{ env: { 'A=B': '' } }, 126, 'name'],
    [{ argv: ['echo', 'a\0b'] }, 126, 'NUL'],
    [{ argv: ['echo', 'x'.repeat(200_000)] }, 126, 'too long'],
  ])('fails a command that cannot start as a shell would (%#)', async (command, exitCode, cause) => {
    expect(await sh(sandbox, 'true', command)).toMatchObject({ exitCode, stderr: expect.stringContaining(cause) });
  });

  test('takes text, bytes and a large stream as input, read or not', async () => {
    const chunks = Array(512).fill(Buffer.alloc(65_536, 7));
    const digest = createHash('sha256').update(Buffer.concat(chunks)).digest('hex');
    expect((await sh(sandbox, 'cat', { stdin: 'é' })).stdout).toBe('é');
    expect((await sh(sandbox, 'wc -c', { stdin: new Uint8Array([0, 255]) })).stdout).toBe('2\n');
    expect((await sh(sandbox, 'sha256sum', { stdin: Readable.from(chunks) })).stdout).toContain(digest);
    expect((await sh(sandbox, 'true', { stdin: Readable.from(chunks) })).exitCode).toBe(0);
  });

  test('rejects when its input stream fails', async () => {
    const stdin = new PassThrough();
    const running = sh(sandbox, 'cat && touch finished', { stdin });
    stdin.destroy(new Error('the archive broke off'));
    await expect(running).rejects.toThrow('the archive broke off');
    expect((await sh(sandbox, 'ls')).stdout).toBe('');
  });

  test('keeps the head and the tail of long output', async () => {
    const result = await sh(sandbox, 'printf head; head -c 20000000 /dev/zero; printf tail', { maxOutputBytes: 8 });
    expect(result).toMatchObject({ exitCode: 0, stdout: 'headtail', truncated: true });
  });

  test('ends the whole tree at the time limit', async () => {
    const { command, survivors } = sleeper();
    expect((await sh(sandbox, `trap '' TERM; ${command} & ${command}`, { timeoutMs: 300 })).exitCode).toBeNull();
    expect(await survivors()).toBe(0);
  });

  test('ends background processes with the command', async () => {
    const { command, survivors } = sleeper();
    expect((await sh(sandbox, `${command} & echo done`)).stdout).toBe('done\n');
    expect(await survivors()).toBe(0);
  });

  test("rejects with the signal's reason, and leaves nothing running", async () => {
    const { command, started, survivors } = sleeper();
    const controller = new AbortController();
    const reason = new Error('stopped by a maintainer');
    const stoppable = await sandboxes.open(controller.signal);
    const running = sh(stoppable, `${command} & wait`);
    await started();
    controller.abort(reason);
    await expect(running).rejects.toBe(reason);
    expect(await survivors()).toBe(0);
    await expect(sh(stoppable, 'true')).rejects.toBe(reason);
    await expect(sandboxes.open(controller.signal)).rejects.toBe(reason);
  });

  test('runs commands one at a time, in order', async () => {
    await Promise.all([sh(sandbox, 'sleep 0.1; echo 1 >> log'), sh(sandbox, 'echo 2 >> log')]);
    expect((await sh(sandbox, 'cat log')).stdout).toBe('1\n2\n');
  });

  test('ends its command on closing, and may be closed twice', async () => {
    const { command, started, survivors } = sleeper();
    const running = sh(sandbox, command).catch((error) => error.message);
    await started();
    await sandbox.close();
    await sandbox.close();
    expect(await running).toBe('The sandbox is closed');
    expect(await survivors()).toBe(0);
  });

  test('restores a snapshot as it was, whatever was done in an earlier copy', async () => {
    const key = { repositoryId: 'contract', name: 'base' };
    await sh(sandbox, 'echo old > file');
    await sandbox.snapshot(key);
    await sh((await sandboxes.restore(key, neverAborted)) as Sandbox, 'echo new >> file');
    expect((await sh((await sandboxes.restore(key, neverAborted)) as Sandbox, 'cat file')).stdout).toBe('old\n');
  });
}
