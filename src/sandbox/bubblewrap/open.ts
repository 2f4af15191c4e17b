import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Egress } from '../egress/egress.ts';
import { writeReadableFile } from '../host-files.ts';
import { HOME, type Isolation, PROBE_TIMEOUT_MS, PROVISIONS, probe, USER_ID, VOLUME } from '../isolation.ts';
import { type Limits, PROCESS_HEADROOM } from '../limits.ts';
import { findProgram, findProvided, installationOf, searchPathOf } from '../programs.ts';
import { Volumes } from '../volumes.ts';
import { bubblewrapIsolation, type Setup } from './isolation.ts';
import { providedMounts, readOnlyMounts } from './mounts.ts';
import { brokenBubblewrap, missingBubblewrap } from './remedies.ts';

const HOST_NAME = 'sandbox';

export interface BubblewrapOptions {
  readonly scratch: string;
  readonly provisions: string;
  readonly toolchainPaths: readonly string[];
  readonly secretPaths: readonly string[];
  readonly egress: Egress;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly limits: Limits;
  readonly tryOverlays: boolean;
  /** Returns what must be mounted for a program that the operator provides. */
  readonly pathsOfProgram: (realPath: string) => Promise<string[]>;
}

/** Finds bubblewrap, and learns by running it whether it works here and whether overlays do. */
export async function openBubblewrap(options: BubblewrapOptions): Promise<Isolation> {
  const isolation = bubblewrapIsolation(await findSetup(options), options.egress);
  const volumes = new Volumes(isolation, options.scratch, options.scratch);
  const plainVolume = await volumes.create();
  const overlay = await volumes.overlay(plainVolume.files);
  try {
    const error = await probe(isolation, plainVolume, 'mkdir folder && touch file folder/file');
    if (error !== null) throw brokenBubblewrap(error);
    // Test writing too: some file systems mount an overlay, but fail to copy a file up or to replace a folder.
    const script = 'echo >>file && rm -r folder && mkdir folder && test ! -e folder/file';
    return { ...isolation, overlays: options.tryOverlays && (await probe(isolation, overlay, script)) === null };
  } finally {
    await Promise.all([volumes.remove(overlay), volumes.remove(plainVolume)]);
  }
}

async function findSetup(options: BubblewrapOptions): Promise<Setup> {
  const { limits, provisions } = options;
  const bwrap = await findProgram('bwrap', searchPathOf(options.hostEnv));
  if (!bwrap) throw await missingBubblewrap(options.hostEnv);
  const help = await promisify(execFile)(bwrap, ['--help'], { env: {}, timeout: PROBE_TIMEOUT_MS }).catch(
    (error: Error) => Promise.reject(brokenBubblewrap(error.message)),
  );
  const supports = (option: string): boolean => help.stdout.includes(`${option} `);
  const user = confinement(supports);
  const sizeOptions = supports('--size') ? ['--size', String(limits.temporaryBytes)] : [];
  // Mount this process's Node too, because it runs the bridge to the proxy.
  const programs = [...options.toolchainPaths, ...installationOf(process.execPath)];

  return {
    bwrap,
    limits,
    scratch: options.scratch,
    provide: async (entries, paths) =>
      providedMounts(
        await findProvided(entries, options.hostEnv, options.pathsOfProgram),
        paths,
        programs,
        options.secretPaths,
      ),
    owner: user.owner,
    wrapper: [...user.wrapper, 'prlimit', ...(await prlimitOptions(limits)), '--'],
    options: [
      ...user.options,
      ...['--proc', '/proc', '--dev', '/dev'],
      ...['/tmp', '/dev/shm'].flatMap((folder) => ['--perms', '1777', ...sizeOptions, '--tmpfs', folder]),
      ...['--remount-ro', '/dev'],
      ...(await readOnlyMounts(programs, options.secretPaths)),
      ...(await provideIdentity(options.scratch, path.join(VOLUME, HOME))),
      ...['--ro-bind', provisions, PROVISIONS],
    ],
  };
}

/** Returns how to run commands as an unprivileged user in namespaces of their own. */
function confinement(supports: (option: string) => boolean): Pick<Setup, 'options' | 'wrapper' | 'owner'> {
  const id = String(USER_ID);
  if (process.getuid?.() !== 0) {
    const noNestingOptions = supports('--disable-userns') ? ['--disable-userns'] : [];
    const options = ['--unshare-all', '--unshare-user', ...noNestingOptions, '--uid', id, '--gid', id];
    return { options, wrapper: [], owner: null };
  }
  // As root, change user with `setpriv`: in a user namespace that root made, every user is root to the host's files.
  return {
    options: [
      ...['ipc', 'pid', 'net', 'uts', 'cgroup-try'].map((namespace) => `--unshare-${namespace}`),
      ...['--cap-drop', 'ALL'],
      ...['CAP_SETUID', 'CAP_SETGID', 'CAP_SETPCAP'].flatMap((capability) => ['--cap-add', capability]),
    ],
    wrapper: [
      ...['setpriv', `--reuid=${id}`, `--regid=${id}`, '--clear-groups'],
      ...['--inh-caps=-all', '--bounding-set=-all', '--no-new-privs', '--'],
    ],
    owner: USER_ID,
  };
}

/** Writes the sandbox's user, group and host files, and returns the options that mount them. */
async function provideIdentity(folder: string, home: string): Promise<string[]> {
  const files = {
    passwd: `root:x:0:0::/root:/bin/sh\nsandbox:x:${USER_ID}:${USER_ID}::${home}:/bin/sh\n`,
    group: `root:x:0:\nsandbox:x:${USER_ID}:\n`,
    hosts: `127.0.0.1 localhost ${HOST_NAME}\n::1 ip6-localhost\n`,
    'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
  };
  // Skip --hostname if the name is already right, so that a container can keep a seccomp profile that forbids setting
  // it, as Podman's does.
  const options = hostname() === HOST_NAME ? [] : ['--hostname', HOST_NAME];
  for (const [name, text] of Object.entries(files)) {
    await writeReadableFile(path.join(folder, name), text);
    options.push('--ro-bind', path.join(folder, name), `/etc/${name}`);
  }
  return options;
}

/**
 * Returns the options for `prlimit`, capped at this process's hard limits, because `prlimit` fails if asked to raise
 * one.
 */
async function prlimitOptions(limits: Limits): Promise<string[]> {
  const rows = (await readFile('/proc/self/limits', 'utf8')).split('\n').map((row) => row.split(/ {2,}/));
  const atMost = (wanted: number, title: string): number => {
    const hard = Number(rows.find(([name]) => name === title)?.[2]);
    return Number.isNaN(hard) ? wanted : Math.min(hard, wanted);
  };
  return [
    '--core=0',
    `--fsize=${atMost(limits.fileBytes, 'Max file size')}`,
    `--nproc=${atMost(limits.processes + PROCESS_HEADROOM, 'Max processes')}`,
    `--data=${atMost(limits.memoryBytes, 'Max data size')}`,
  ];
}
