import { chmod, copyFile } from 'node:fs/promises';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import Docker from 'dockerode';
import { z } from 'zod';
import { UsageError } from '../../lib/usage-error.ts';
import type { Egress } from '../egress/egress.ts';
import { makeReadableFolder, writeReadableFile } from '../host-files.ts';
import { HOME, type Isolation, PROVISIONS, USER_ID, VOLUME } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { Volumes } from '../volumes.ts';
import { Daemon } from './daemon.ts';
import { findImage } from './images.ts';
import { bind, containerIsolation } from './isolation.ts';

const PROBE_TIMEOUT_MS = 60_000;
const PROBE = 'touch file && git --version && rg --version';
const DaemonInfo = z.looseObject({
  NCPU: z.number().positive(),
  SecurityOptions: z.array(z.string()).nullish(),
  Rootless: z.boolean().nullish(),
  CgroupVersion: z.string().nullish(),
});

export interface ContainerSettings {
  /** The path of Docker's or Podman's unix socket. None is ever guessed. */
  readonly socket: string;
  /** The first is the default. */
  readonly images: readonly string[];
}

export interface ContainerOptions extends ContainerSettings {
  readonly scratch: string;
  readonly provisions: string;
  readonly egress: Egress;
  readonly limits: Limits;
  readonly warn: (message: string) => void;
}

/** Reaches the daemon, clears away a crash's containers, and learns by running one whether all works. */
export async function openContainers(options: ContainerOptions): Promise<Isolation> {
  const { socket, images, scratch, provisions, limits } = options;
  // Left out, these would be taken from DOCKER_HOST.
  const docker = new Docker({ socketPath: socket, host: '', protocol: 'http' });
  const info = await docker.info().then(DaemonInfo.parse, (cause: Error) => {
    const cure = 'start Docker or Podman, or correct AGENT_CONTAINER_SOCKET';
    throw new UsageError(`No container daemon answers at ${socket} (${oneLine(cause.message)}): ${cure}.`, { cause });
  });
  const daemon = new Daemon(docker, scratch);
  await daemon.sweep();

  // Docker tells it among the security options, and Podman in a field of its own.
  const isRootless = info.Rootless === true || (info.SecurityOptions ?? []).includes('name=rootless');
  if (isRootless && info.CgroupVersion === '1') {
    options.warn(
      'A rootless daemon on cgroup v1 limits neither memory, CPU nor processes: switch this machine to cgroup v2.',
    );
  }
  const { uid, gid, owner } = identity(isRootless);
  const passwd = path.join(scratch, 'passwd');
  await writeReadableFile(passwd, `sandbox:x:${uid}:${gid}::${path.posix.join(VOLUME, HOME)}:/bin/sh\n`);
  await provideRipgrep(path.join(provisions, 'bin'));
  const setup = {
    daemon,
    owner,
    user: `${uid}:${gid}`,
    findImage: (name: string | null) => findImage(docker, images, name),
    mounts: [bind(provisions, PROVISIONS, 'read'), bind(passwd, '/etc/passwd', 'read')],
    // Docker refuses a limit above what it has.
    limits: { ...limits, cpus: Math.min(limits.cpus, info.NCPU) },
  };
  const isolation = containerIsolation(setup, options.egress);
  await probe(isolation, scratch);
  return isolation;
}

/** Whoever is, on the host, a user whose files this process can remove. A rootless daemon's root is its own user. */
function identity(isRootless: boolean): { uid: number; gid: number; owner: number | null } {
  if (isRootless) return { uid: 0, gid: 0, owner: null };
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  return uid === 0 ? { uid: USER_ID, gid: USER_ID, owner: USER_ID } : { uid, gid, owner: null };
}

/** Another system's build would not run in a container, so there the image must bring its own. */
async function provideRipgrep(bin: string): Promise<void> {
  if (process.platform !== 'linux') return;
  await makeReadableFolder(bin);
  await copyFile(rgPath, path.join(bin, 'rg'));
  await chmod(path.join(bin, 'rg'), 0o755);
}

async function probe(isolation: Isolation, scratch: string): Promise<void> {
  const volumes = new Volumes(isolation, scratch, scratch);
  const volume = await volumes.create();
  const command = { argv: ['sh', '-c', PROBE], timeoutMs: PROBE_TIMEOUT_MS };
  const fault = await isolation
    .run(volume, command, new AbortController().signal)
    .then(
      ({ exitCode, stderr }) => (exitCode === 0 ? null : stderr.toString() || 'it failed'),
      (error: Error) => error.message,
    )
    .finally(() => volumes.remove(volume));
  if (fault === null) return;
  const cure = 'the image needs sh, timeout, git and rg, and the daemon must see AGENT_DATA_DIR at the same path';
  throw new UsageError(`A trial container does not work (${oneLine(fault)}): ${cure}.`);
}

function oneLine(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ');
}
