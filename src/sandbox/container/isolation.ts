import { once } from 'node:events';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import { assignments, freshEnvironment, launchArgv, STARTED_FD, withGatewayAt } from '../command.ts';
import type { Egress } from '../egress/egress.ts';
import type { Image, Isolation, Volume } from '../isolation.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, PROVISIONS, VOLUME } from '../isolation.ts';
import { type Limits, PROCESS_HEADROOM } from '../limits.ts';
import { PROXY_URL } from '../sockets.ts';
import { CommandMonitor, MAX_TIMEOUT_MS, writeInput } from '../supervise.ts';
import type { Toolset } from '../toolsets.ts';
import type { Command, CommandResult } from '../types.ts';
import type { Daemon } from './daemon.ts';
import { RELAY_ARGV, withRelay } from './relay.ts';

const DEFAULT_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';
const COPY_TARGET = '/copy';
/** A container kills itself this long after its time limit, in case Redgreen has died and cannot remove it. */
const SELF_KILL_DELAY_SECONDS = 60;
/**
 * The container's process 1: a shell that takes a file size limit in blocks, followed by the command. It turns off core
 * dumps and sets that limit itself, because passing any ulimit to Podman discards the operator's other default ulimits.
 * It runs the command as a child, so that orphans are reaped and signals kill the command as usual (process 1 would
 * ignore them). It opens `STARTED_FD` on /dev/null, because the script in `launchArgv` writes to that descriptor.
 */
const INIT = ['/bin/sh', '-c', `ulimit -c 0; ulimit -f "$1"; shift; "$@" ${STARTED_FD}>/dev/null; exit $?`, 'init'];
const ULIMIT_BLOCK_BYTES = 512;

/** The configuration that all containers of this process share. */
export interface Setup {
  readonly daemon: Daemon;
  /** Returns the default image for null. */
  readonly findImage: (name: string | null) => Promise<Image>;
  /** The `uid:gid` that commands run as inside the container. */
  readonly user: string;
  /** See `Isolation.owner`. */
  readonly owner: number | null;
  /** The mounts that every command gets in addition to its volume. */
  readonly mounts: readonly Docker.MountSettings[];
  readonly limits: Limits;
}

/** The mounts, network mode and variables that one command gets in addition to the `Setup`. */
interface CommandExtras {
  readonly toolset?: Toolset | undefined;
  readonly mounts?: readonly Docker.MountSettings[];
  readonly network?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export function bind(source: string, target: string, access: 'read' | 'write'): Docker.MountSettings {
  return { Type: 'bind', Source: source, Target: target, ReadOnly: access === 'read' };
}

export function containerIsolation(setup: Setup, egress: Egress): Isolation {
  /** Builds the container's arguments and mounts, and runs it. */
  async function runWithExtras(
    volume: Volume,
    command: Command,
    signal: AbortSignal,
    extras: CommandExtras,
  ): Promise<CommandResult> {
    const selfKillSeconds = Math.ceil(Math.min(command.timeoutMs, MAX_TIMEOUT_MS) / 1000) + SELF_KILL_DELAY_SECONDS;
    const argv = [
      ...[...INIT, String(Math.ceil(setup.limits.fileBytes / ULIMIT_BLOCK_BYTES))],
      ...['timeout', '-s', 'KILL', String(selfKillSeconds)],
      ...['env', ...assignments({ ...extras.env, ...command.env })],
      ...launchArgv(path.posix.join(VOLUME, CHECKOUT), command),
    ];
    const tools = (extras.toolset?.paths ?? []).map((folder) => bind(folder, folder, 'read'));
    const mounts = [...setup.mounts, ...tools, bind(volume.files, VOLUME, 'write'), ...(extras.mounts ?? [])];
    const image = volume.image ?? (await setup.findImage(null));
    return runContainer(setup, containerOptions(setup, image, argv, { ...extras, mounts }), command, signal);
  }

  /** Containers have no network. A command that needs its gateway or the egress proxy reaches it through a relay. */
  async function run(volume: Volume, command: Command, signal: AbortSignal, toolset?: Toolset): Promise<CommandResult> {
    // Starts a relay container that passes connections to `accept`, and runs the command in the relay's network.
    const runWithRelay = async (accept: (client: Duplex) => void, env = {}): Promise<CommandResult> => {
      const relayOptions = containerOptions(setup, await setup.findImage(null), RELAY_ARGV, {});
      const relayedCommand = command.gateway ? withGatewayAt(PROXY_URL, command) : command;
      return withRelay(setup.daemon, relayOptions, accept, (network) =>
        runWithExtras(volume, relayedCommand, signal, { network, env, toolset }),
      );
    };
    if (command.gateway) return runWithRelay(command.gateway);
    if (!command.network) return runWithExtras(volume, command, signal, { toolset });
    return (toolset?.egress ?? egress).overStreams({ proxyUrl: PROXY_URL, provisions: PROVISIONS }, runWithRelay);
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return runWithExtras(volume, command, signal, { mounts: [bind(target, COPY_TARGET, 'write')] });
  }

  const { owner, findImage } = setup;
  return { kind: 'container', overlays: false, owner, findImage, mountPoint: () => VOLUME, run, copy };
}

function containerOptions(
  { user, limits }: Setup,
  image: Image,
  argv: string[],
  extras: CommandExtras,
): Docker.ContainerCreateOptions {
  const tools = (extras.toolset?.bins ?? []).map((bin) => path.posix.join(PROVISIONS, bin));
  const searchPath = [image.env.PATH ?? DEFAULT_PATH, path.posix.join(PROVISIONS, 'bin')];
  const env = { ...image.env, ...freshEnvironment(path.posix.join(VOLUME, HOME), tools, searchPath) };
  const tmpfsOptions = `rw,exec,nosuid,nodev,mode=1777,size=${limits.temporaryBytes}`;
  return {
    Image: image.id,
    User: user,
    WorkingDir: '/',
    // Clear the environment with `env -i`, because the daemon may inject variables such as its proxy's password.
    Entrypoint: ['env'],
    Cmd: ['-i', ...assignments(env), ...argv],
    HostConfig: {
      NetworkMode: extras.network ?? 'none',
      Mounts: [...(extras.mounts ?? [])],
      ReadonlyRootfs: true,
      Tmpfs: { '/tmp': tmpfsOptions },
      ShmSize: limits.temporaryBytes,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: limits.memoryBytes,
      MemorySwap: limits.memoryBytes,
      NanoCpus: Math.round(limits.cpus * 1e9),
      PidsLimit: limits.processes + PROCESS_HEADROOM,
      // Turn logging off, or the daemon would store all output on its disk.
      LogConfig: { Type: 'none', Config: {} },
    },
  };
}

/** Runs one command in a new container, and settles only once the container is removed. */
async function runContainer(
  { daemon, limits }: Setup,
  options: Docker.ContainerCreateOptions,
  command: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const monitor = new CommandMonitor(command, limits);
  const container = await daemon.start(options, (stream, chunk) => monitor.add(stream, chunk));
  void monitor.watchProcesses(container.countProcesses);
  const [brokenInput, timedOut] = [new AbortController(), new AbortController()];
  // Cancellation makes this function throw. A timeout or an exceeded limit also kills, but returns a result.
  const cancelled = AbortSignal.any([signal, brokenInput.signal]);
  const killSignal = AbortSignal.any([cancelled, timedOut.signal, monitor.signal]);
  const timer = setTimeout(() => timedOut.abort(), Math.min(command.timeoutMs, MAX_TIMEOUT_MS));
  try {
    cancelled.throwIfAborted();
    writeInput(container.stdin, command.stdin, brokenInput);
    const exitCode = killSignal.aborted
      ? null
      : await Promise.race([container.exited(), once(killSignal, 'abort').then(() => null)]);
    cancelled.throwIfAborted();
    return monitor.result(exitCode);
  } finally {
    clearTimeout(timer);
    monitor.stop();
    timedOut.abort();
    await container.remove();
  }
}
