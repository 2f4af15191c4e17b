import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, symlink, writeFile } from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { UsageError } from '../../src/lib/usage-error.ts';
import { openSandboxProvider, type SandboxOptions } from '../../src/sandbox/open.ts';
import { readBody, sendJson } from '../support/http.ts';
import { neverAborted, sh, testSandboxOptions } from '../support/sandbox.ts';
import { sleeper, until, useFolders } from './fixtures.ts';

const newFolder = useFolders();
const leftovers = (dir: string) => readdir(path.join(dir, 'boxes')).catch(() => []);

async function refusal(overrides: Partial<SandboxOptions>) {
  const dir = newFolder();
  const error = await openSandboxProvider(testSandboxOptions(dir, overrides)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).not.toContain('\n');
  expect(await leftovers(dir)).toEqual([]);
  return error.message;
}

async function folderWithProgram(name: string, script: string) {
  const folder = newFolder();
  await writeFile(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

test.each([
  ['auto', 'bubblewrap', 0],
  ['none', 'none', 1],
] as const)('%s opens %s, and warns %d times', async (kind, opened, count) => {
  const [dir, warnings] = [newFolder(), [] as string[]];
  const sandboxes = await openSandboxProvider(
    testSandboxOptions(dir, { kind, warn: (message) => warnings.push(message) }),
  );
  await sh(await sandboxes.open(neverAborted), 'touch file');
  await sandboxes.close();

  expect(sandboxes.kind).toBe(opened);
  expect(warnings).toHaveLength(count);
  expect(await leftovers(dir)).toEqual([]);
  await expect(sandboxes.open(neverAborted)).rejects.toThrow('The sandbox is closed');
});

test('auto without bubblewrap gives the line that installs it', async () => {
  const PATH = await folderWithProgram('dnf', '');
  expect(await refusal({ hostEnv: { PATH } })).toContain('sudo dnf install -y bubblewrap');
});

test('auto with a bubblewrap that does not work reports its error and the remedy', async () => {
  const script = '[ "$1" = --help ] && exit; echo "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  const PATH = await folderWithProgram('bwrap', script);
  expect(await refusal({ hostEnv: { PATH } })).toMatch(/uid map: Permission denied.*AppArmor/);
});

test('container is refused without a socket and an image', async () => {
  expect(await refusal({ kind: 'container' })).toContain('AGENT_CONTAINER_SOCKET and AGENT_IMAGES');
});

test.each([
  [{ KernelVersion: '6.12.76-linuxkit' }, 'Mounts denied: The path /data is not shared', /shared folders/, true],
  [{ KernelVersion: '6.6.87.2-microsoft-standard-WSL2' }, 'bind source path does not exist', /the same path/, false],
  [{ SecurityOptions: ['name=userns'] }, 'permission denied', /userns-remap/, false],
  [{ SecurityOptions: ['name=selinux'] }, 'permission denied', /container_file_t/, false],
])('a daemon with %j that says "%s" gets its own remedy', async (info, message, remedy, isRoot) => {
  const socket = path.join(newFolder(), 'daemon.sock');
  const users: string[] = [];
  await using daemon = http.createServer(async (request, response) => {
    const [url, body] = [request.url ?? '', await readBody(request)];
    response.shouldKeepAlive = false;
    if (url.startsWith('/info')) return sendJson(response, 200, { NCPU: 2, ...info });
    if (url.startsWith('/images')) return sendJson(response, 200, { Id: 'image', Config: {} });
    if (url.startsWith('/containers/json')) return sendJson(response, 200, []);
    users.push(JSON.parse(String(body)).User);
    return sendJson(response, 400, { message });
  });
  await once(daemon.listen(socket), 'listening');

  expect(await refusal({ kind: 'container', container: { socket, images: ['node'] } })).toMatch(remedy);
  expect(users.map((user) => user === '0:0')).toEqual([isRoot]);
});

test('a secret that commands could read is refused, even behind a link and before it exists', async () => {
  const link = path.join(newFolder(), 'settings');
  await symlink('/usr/share', link);
  expect(await refusal({ secretPaths: [path.join(link, 'redgreen/.env')] })).toContain('.env lies in /usr/share');
});

test('an invalid allowed host and an unusable folder are named', async () => {
  const file = path.join(await folderWithProgram('file', ''), 'file');
  expect(await refusal({ egressAllow: ['https://a.test/x'] })).toContain('AGENT_EGRESS_ALLOW');
  expect(await refusal({ dir: file })).toContain('AGENT_DATA_DIR');
});

test("a killed process's commands die with it, and its sandboxes are removed, but not a living one's", async () => {
  const options = testSandboxOptions(newFolder());
  const { command, started, survivors } = sleeper();
  const script = `
    import { openSandboxProvider } from '${new URL('../../src/sandbox/open.ts', import.meta.url)}';
    const sandbox = await openSandboxProvider(${JSON.stringify({ ...options, toolchains: [] })});
    const box = await sandbox.open(new AbortController().signal);
    await box.run({ argv: ['sh', '-c', 'touch canary; ${command}'], timeoutMs: 120_000 });`;
  const other = spawn(process.execPath, ['--input-type=module'], { env: {}, stdio: ['pipe', 'ignore', 'inherit'] });
  other.stdin.end(script);
  const hasCanary = async () => (await readdir(options.dir, { recursive: true })).some((f) => f.endsWith('canary'));
  await started();

  const living = await openSandboxProvider(options);
  const sandbox = await living.open(neverAborted);
  expect(await hasCanary()).toBe(true);

  other.kill('SIGKILL');
  await once(other, 'exit');
  await until(async () => (await survivors()) === 0);
  await (await openSandboxProvider(options)).close();
  expect(await hasCanary()).toBe(false);
  expect((await sh(sandbox, 'touch file')).exitCode).toBe(0);
  await living.close();
});

test('a toolchain that is upgraded in place gets a new id, and none of the old snapshots', async () => {
  const folder = await folderWithProgram('git', 'echo 1');
  const sandboxes = await openSandboxProvider(
    testSandboxOptions(newFolder(), { searchPath: `${folder}:${process.env.PATH}` }),
  );
  const key = { repositoryId: 'one', name: 'installed' };
  try {
    await (await sandboxes.open(neverAborted)).snapshot(key);
    const before = await sandboxes.toolchainId();
    expect(await sandboxes.restore(key, neverAborted)).not.toBeNull();

    await writeFile(path.join(folder, 'git'), '#!/bin/sh\necho 1.1\n');
    expect(await sandboxes.toolchainId()).not.toBe(before);
    expect(await sandboxes.restore(key, neverAborted)).toBeNull();
  } finally {
    await sandboxes.close();
  }
});
