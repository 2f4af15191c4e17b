import { chmod, copyFile } from 'node:fs/promises';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import Docker from 'dockerode';
import { UsageError } from '../../lib/usage-error.ts';
import type { Egress } from '../egress/egress.ts';
import { makeReadableFolder, writeReadableFile } from '../host-files.ts';
import { HOME, type Image, type Isolation, PROVISIONS, probe, VOLUME } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { Volumes } from '../volumes.ts';
import { Daemon } from './daemon.ts';
import { brokenContainer, chooseUser, engineSchema, isRootless, unreachableEngine } from './engine.ts';
import { bind, containerIsolation } from './isolation.ts';

const PROBE_SCRIPT = 'touch file && git --version && rg --version';

export interface ContainerSettings {
  /** The path of Docker's or Podman's unix socket. None is ever guessed. */
  readonly socket: string;
  /** The images that tasks may use. The first is the default. */
  readonly images: readonly string[];
}

export interface ContainerOptions extends ContainerSettings {
  readonly scratch: string;
  readonly provisions: string;
  readonly egress: Egress;
  readonly limits: Limits;
  /** Image variables to drop, because they may name folders of the image, which commands cannot write to. */
  readonly ignoredImageVariables: readonly string[];
  readonly warn: (message: string) => void;
}

/** Connects to the daemon, removes containers that a crash left behind, and runs one to check that all works. */
export async function openContainers(options: ContainerOptions): Promise<Isolation> {
  const { socket, scratch, provisions, limits } = options;
  // Set `host` and `protocol` explicitly, or dockerode would read them from DOCKER_HOST.
  const docker = new Docker({ socketPath: socket, host: '', protocol: 'http' });
  const engine = await docker
    .info()
    .then(engineSchema.parse, (cause) => Promise.reject(unreachableEngine(socket, cause)));
  const daemon = new Daemon(docker, scratch);
  await daemon.sweep();

  if (isRootless(engine) && engine.CgroupVersion === '1') {
    options.warn(
      'A rootless daemon on cgroup v1 limits neither memory, CPU nor processes: switch this machine to cgroup v2.',
    );
  }
  const { uid, gid, owner } = chooseUser(engine);
  const passwd = path.join(scratch, 'passwd');
  await writeReadableFile(passwd, `sandbox:x:${uid}:${gid}::${path.posix.join(VOLUME, HOME)}:/bin/sh\n`);
  await provideRipgrep(path.join(provisions, 'bin'));
  const setup = {
    daemon,
    owner,
    user: `${uid}:${gid}`,
    findImage: (name: string | null) => findImage(docker, options, name),
    mounts: [bind(provisions, PROVISIONS, 'read'), bind(passwd, '/etc/passwd', 'read')],
    // Cap the CPU limit, because Docker refuses more CPUs than the machine has.
    limits: { ...limits, cpus: Math.min(limits.cpus, engine.NCPU) },
  };
  const isolation = containerIsolation(setup, options.egress);
  const volumes = new Volumes(isolation, scratch, scratch);
  const volume = await volumes.create();
  const error = await probe(isolation, volume, PROBE_SCRIPT).finally(() => volumes.remove(volume));
  if (error === null) return isolation;
  throw brokenContainer(engine, error);
}

/**
 * Copies ripgrep into `bin`, on Linux only. Another system's build cannot run in a container, so the image needs its
 * own.
 */
async function provideRipgrep(bin: string): Promise<void> {
  if (process.platform !== 'linux') return;
  await makeReadableFolder(bin);
  await copyFile(rgPath, path.join(bin, 'rg'));
  await chmod(path.join(bin, 'rg'), 0o755);
}

/**
 * Looks up an allowed image, or the default for null. It never pulls, so only images that the operator installed run.
 */
async function findImage(docker: Docker, options: ContainerOptions, wanted: string | null): Promise<Image> {
  const { images, ignoredImageVariables } = options;
  const name = wanted === null ? images[0] : images.find((image) => image.toLowerCase() === wanted.toLowerCase());
  if (name === undefined) {
    throw new UsageError(
      `The image ${JSON.stringify(wanted)} is not on the operator's list. Set \`image\` to one of ${images.join(', ')}, or have it added to AGENT_IMAGES.`,
    );
  }
  const { Id, Config } = await docker
    .getImage(name)
    .inspect()
    .catch((error: { statusCode?: number }) => {
      if (error.statusCode !== 404) throw error;
      throw new UsageError(`The image ${name} is not on the worker: run \`docker pull ${name}\` there.`);
    });
  const variables = (Config.Env ?? []).map((entry): [string, string] => {
    const [key = '', ...value] = entry.split('=');
    return [key, value.join('=')];
  });
  return { id: Id, env: Object.fromEntries(variables.filter(([key]) => !ignoredImageVariables.includes(key))) };
}
