import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { getPriority } from 'node:os';
import path from 'node:path';
import { brokenBubblewrap } from '../../src/sandbox/bubblewrap/remedies.ts';
import { removeTree } from '../../src/sandbox/host-files.ts';
import { PROCESS_HEADROOM } from '../../src/sandbox/limits.ts';
import type { Sandbox } from '../../src/sandbox/types.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { sleeper, useFolders, useServers } from './fixtures.ts';

const newFolder = useFolders();
const serve = useServers();
const MIB = 1024 * 1024;

describe('a command in bubblewrap', () => {
  const dir = newFolder();
  const sandboxes = useSandbox({ kind: 'bubblewrap', dir });
  let sandbox: Sandbox;
  beforeEach(async () => {
    sandbox = await sandboxes.open(neverAborted);
  });

  test("finds the host's environment in no process", async () => {
    const { stdout } = await sh(sandbox, 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline');
    expect(stdout).toContain('HOME=/sandbox/home');
    expect(stdout).not.toContain('JEST_WORKER_ID');
    expect(stdout).not.toContain(`PATH=${process.env.PATH}\0`);
  });

  test('yields the CPU to Redgreen, also where each session has a share of its own', async () => {
    const script = 'while grep -qs "nice 0" /proc/self/autogroup; do sleep 0.01; done; nice';
    expect(Number((await sh(sandbox, script)).stdout)).toBe(Math.min(getPriority() + 10, 19));
  });

  test("sees neither the host's files nor the sandbox's own folder, by path or by link", async () => {
    const canary = path.join(newFolder(), 'canary');
    await writeFile(canary, 'secret', { mode: 0o644 });
    const script = `ln -s ${canary} link; for file in link ${canary} ${dir}; do test -e $file && echo $file; done; true`;
    expect(await sh(sandbox, script)).toMatchObject({ exitCode: 0, stdout: '' });
  });

  test('is unprivileged, and stays so', async () => {
    const { stdout } = await sh(sandbox, "id -un; grep -E '^(CapEff|CapPrm|CapBnd|NoNewPrivs)' /proc/self/status");
    expect(stdout).toMatch(/^sandbox\nCapPrm:\t0+\nCapEff:\t0+\nCapBnd:\t0+\nNoNewPrivs:\t1\n$/);
  });

  test('can write only to its sandbox and its temporary folders', async () => {
    const folders = '/ /usr/bin /etc /dev /run/redgreen/bin /tmp /dev/shm . ~';
    const { stdout } = await sh(sandbox, `for folder in ${folders}; do test -w $folder && echo $folder; done`);
    expect(stdout).toBe(`/tmp\n/dev/shm\n.\n${sandbox.home}\n`);
  });

  test('has a /tmp of its own', async () => {
    const file = `/tmp/${path.basename(dir)}-canary`;
    expect((await sh(sandbox, `touch ${file}`)).exitCode).toBe(0);
    expect(existsSync(file)).toBe(false);
    expect((await sh(sandbox, `test -e ${file}`)).exitCode).toBe(1);
  });

  test("keeps its variables from the programs that drop the sandbox's rights", async () => {
    // The loader complains once for each program that it starts with the variable: the launching shell, and `true`.
    const result = await sandbox.run({ argv: ['/bin/true'], env: { LD_PRELOAD: '/absent.so' }, timeoutMs: 60_000 });
    expect(result.stderr.toString().match(/absent\.so/g)).toHaveLength(2);
  });

  test("has a loopback of its own, and not the host's", async () => {
    const host = await serve();
    const script = `
      console.log(await fetch('${host.url}').catch((error) => error.cause.code));
      http.createServer((_, response) => response.end('inside')).listen(${host.port}, async () => {
        console.log(await (await fetch('http://localhost:${host.port}')).text());
        process.exit();
      });`;
    const { stdout } = await sh(sandbox, 'node --input-type=module', {
      stdin: `import http from 'node:http';${script}`,
    });
    expect(stdout).toBe('ECONNREFUSED\ninside\n');
    expect(host.requests).toHaveLength(0);
  });

  test('cannot leave a daemon behind', async () => {
    const { command, survivors } = sleeper();
    expect((await sh(sandbox, `setsid ${command} >/dev/null 2>&1 & sleep 0.1`)).exitCode).toBe(0);
    expect(await survivors()).toBe(0);
  });

  test('leaves no survivor when it is killed while the sandbox starts', async () => {
    const { command, survivors } = sleeper();
    for (let timeoutMs = 0; timeoutMs < 30; timeoutMs++) {
      expect((await sh(sandbox, command, { timeoutMs })).exitCode).toBeNull();
    }
    expect(await survivors()).toBe(0);
  });

  test('can use WebAssembly under the memory limit', async () => {
    const { stdout } = await sh(sandbox, 'node -p "new WebAssembly.Memory({ initial: 1 }).buffer.byteLength"');
    expect(stdout).toBe('65536\n');
  });

  test('is rejected, not failed, when the sandbox cannot start', async () => {
    const { stdout } = await sh(sandbox, `awk '$5 == "/sandbox" { print $4 }' /proc/self/mountinfo`);
    const volume = stdout.trim().split('/').slice(-3, -1);
    await removeTree(path.join(dir, 'boxes', ...volume));
    await expect(sh(sandbox, 'true')).rejects.toThrow('The sandbox did not start');
  });
});

describe('limits', () => {
  const limits = { fileBytes: 2 * MIB, temporaryBytes: MIB, processes: 1000, memoryBytes: 512 * MIB };
  const sandboxes = useSandbox({ kind: 'bubblewrap', limits });

  test('stop a file, and /tmp, at their sizes', async () => {
    const script = 'for file in big /tmp/big; do head -c 3M /dev/zero > $file; wc -c < $file; done';
    expect((await sh(await sandboxes.open(neverAborted), script)).stdout).toBe(`${2 * MIB}\n${MIB}\n`);
  });

  test('on processes and memory are hard ones', async () => {
    const { stdout } = await sh(
      await sandboxes.open(neverAborted),
      'prlimit --nproc --data --raw --noheadings -o HARD',
    );
    expect(stdout).toBe(`${1000 + PROCESS_HEADROOM}\n${512 * MIB}\n`);
  });
});

describe('a toolchain in a private home folder', () => {
  const prefix = path.join(newFolder(), 'toolchain');
  beforeAll(async () => {
    for (const part of ['bin', 'etc']) await mkdir(path.join(prefix, part), { recursive: true });
    await chmod(path.join(prefix, 'bin'), 0o755);
    await writeFile(path.join(prefix, 'etc/npmrc'), '_authToken=canary');
    await writeFile(path.join(prefix, 'bin/node'), `#!/bin/sh\necho ${prefix}/bin/node\n`);
    await chmod(path.join(prefix, 'bin/node'), 0o755);
  });
  const sandboxes = useSandbox({ kind: 'bubblewrap', hostEnv: { PATH: `${prefix}/bin:${process.env.PATH}` } });

  test('runs at its own path, without its settings', async () => {
    const { stdout } = await sh(await sandboxes.open(neverAborted), `node; ls ${prefix}`);
    expect(stdout).toBe(`${prefix}/bin/node\nbin\n`);
  });
});

test.each([
  ['No permissions to create a new namespace', 'seccomp=deploy/seccomp.json'],
  ['No permissions to create a new namespace', 'user.max_user_namespaces'],
  ["Can't set hostname to sandbox: Operation not permitted", 'seccomp=deploy/seccomp.json'],
  ["Can't mount proc on /proc: Operation not permitted", 'systempaths=unconfined'],
  ['Failed to make / slave: Permission denied', 'apparmor=unconfined'],
  ['loopback: Failed RTM_NEWADDR: Operation not permitted', 'REDGREEN_APPARMOR=redgreen'],
  ['setting up uid map: Permission denied', 'apparmor_restrict_unprivileged_userns'],
])('"%s" is answered with %s', (error, remedy) => {
  expect(brokenBubblewrap(`bwrap: ${error}\n`).message).toContain(remedy);
});
