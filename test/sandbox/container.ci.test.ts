import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { PROCESS_HEADROOM } from '../../src/sandbox/limits.ts';
import { openSandboxProvider } from '../../src/sandbox/open.ts';
import { neverAborted, sh, testSandboxOptions, useSandbox } from '../support/sandbox.ts';
import { sandboxContract } from './contract.ts';
import { privateRegistryContract } from './egress/private-registry.ts';
import { sleeper, useFolders, useServers } from './fixtures.ts';
import { limitsContract } from './limits-contract.ts';

const socket = process.env.TEST_CONTAINER_SOCKET;
if (!socket) throw new Error('These tests need a Podman of their own: source .ci/podman.sh and call start_podman.');
const [first, second, absent] = ['first', 'second', 'absent'].map((tag) => `localhost/redgreen-test:${tag}`);
const options = { kind: 'container', container: { socket, images: [first, second, absent] as string[] } } as const;
const [newFolder, serve] = [useFolders(), useServers()];

describe('a sandbox of kind container', () => sandboxContract(useSandbox(options)));
describe('the limits of kind container', () => limitsContract(options));
describe('a private registry, from a container', () => privateRegistryContract(options));

describe('a container', () => {
  const sandboxes = useSandbox({ ...options, limits: { memoryBytes: 128 * 2 ** 20, processes: 32, cpus: 0.5 } });

  test('has no rights, no writable system, no network, and a share of the CPU', async () => {
    const { url, requests } = await serve();
    const script = `id -u; grep CapEff /proc/self/status; touch /file || echo read-only
      node -e 'fetch("${url}").catch(() => console.log("offline"))'
      cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us`;
    const { stdout } = await sh(await sandboxes.open(neverAborted), script);
    expect(stdout).toMatch(/^[1-9]\d*\nCapEff:\t0+\nread-only\noffline\n50000\s/);
    expect(requests).toEqual([]);
  });

  test('is held to its memory and its processes', async () => {
    const sandbox = await sandboxes.open(neverAborted);
    expect((await sh(sandbox, `node -e 'Buffer.alloc(256 * 2 ** 20, 1)'`)).exitCode).toBe(137);
    const { stdout } = await sh(sandbox, 'cat /sys/fs/cgroup/pids.max /sys/fs/cgroup/pids/pids.max');
    expect(stdout).toBe(`${32 + PROCESS_HEADROOM}\n`);
  });

  test("runs the image that is asked for, and keeps each image's snapshots apart", async () => {
    const key = { repositoryId: '1', name: 'base' };
    await (await sandboxes.open(neverAborted, second)).snapshot(key);
    expect(await sandboxes.restore(key, neverAborted)).toBeNull();
    const sandbox = await sandboxes.restore(key, neverAborted, second);
    expect(sandbox && (await sh(sandbox, 'echo $FLAVOUR')).stdout).toBe('second\n');
  });

  test('is refused for an image that is not listed, or not there', async () => {
    await expect(sandboxes.open(neverAborted, 'localhost/other')).rejects.toThrow('AGENT_IMAGES');
    await expect(sandboxes.open(neverAborted, absent)).rejects.toThrow(`docker pull ${absent}`);
  });
});

test("auto takes containers without bubblewrap, and removes a killed process's", async () => {
  const settings = testSandboxOptions(newFolder(), { ...options, kind: 'auto', hostEnv: { PATH: newFolder() } });
  const { command, started, survivors } = sleeper();
  const script = `
    import { openSandboxProvider } from '${new URL('../../src/sandbox/open.ts', import.meta.url)}';
    const provider = await openSandboxProvider({ ...${JSON.stringify(settings)}, toolchains: [], warn() {} });
    const sandbox = await provider.open(new AbortController().signal);
    await sandbox.run({ argv: ['sh', '-c', '${command}'], timeoutMs: 120_000 });`;
  const other = spawn(process.execPath, ['--input-type=module'], { env: {}, stdio: ['pipe', 'ignore', 'inherit'] });
  other.stdin.end(script);
  await started();
  other.kill('SIGKILL');
  await once(other, 'exit');

  const sandboxes = await openSandboxProvider(settings);
  await sandboxes.close();
  expect(sandboxes.kind).toBe('container');
  expect(await survivors()).toBe(0);
});

test('a socket where nothing answers is named', async () => {
  const container = { ...options.container, socket: path.join(newFolder(), 'none.sock') };
  const opening = openSandboxProvider(testSandboxOptions(newFolder(), { ...options, container }));
  await expect(opening).rejects.toThrow('correct AGENT_CONTAINER_SOCKET');
});
