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
import type { Command, CommandResult } from '../types.ts';
import type { Daemon } from './daemon.ts';
import { RELAY_ARGV, withRelay } from './relay.ts';

const DEFAULT_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';
const COPY_TARGET = '/copy';
/** A container outlives a Redgreen that was killed, so it also kills itself, this long after its time limit. */
const ORPHAN_SECONDS = 60;
/**
 * As process 1, the shell reaps orphans, and lets the command die of signals as it would anywhere else. It sets the
 * limits on files, because naming any to Podman discards the operator's defaults for the rest.
 */
const INIT = ['/bin/sh', '-c', `ulimit -c 0; ulimit -f "$1"; shift; "$@" ${STARTED_FD}>/dev/null; exit $?`, 'init'];
const ULIMIT_BLOCK_BYTES = 512;

export interface Setup {
  readonly daemon: Daemon;
  readonly findImage: (name: string | null) => Promise<Image>;
  /** `uid:gid` inside. */
  readonly user: string;
  readonly owner: number | null;
  /** What every command sees besides its volume. */
  readonly mounts: readonly Docker.MountSettings[];
  readonly limits: Limits;
}

/** What one command gets beyond the setup. */
interface Extras {
  readonly mounts?: readonly Docker.MountSettings[];
  readonly network?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export function bind(source: string, target: string, access: 'read' | 'write'): Docker.MountSettings {
  return { Type: 'bind', Source: source, Target: target, ReadOnly: access === 'read' };
}

export function containerIsolation(setup: Setup, egress: Egress): Isolation {
  async function start(volume: Volume, command: Command, signal: AbortSignal, extras: Extras): Promise<CommandResult> {
    const seconds = Math.ceil(Math.min(command.timeoutMs, MAX_TIMEOUT_MS) / 1000) + ORPHAN_SECONDS;
    const argv = [
      ...[...INIT, String(Math.ceil(setup.limits.fileBytes / ULIMIT_BLOCK_BYTES))],
      ...['timeout', '-s', 'KILL', String(seconds)],
      ...['env', ...assignments({ ...extras.env, ...command.env })],
      ...launchArgv(path.posix.join(VOLUME, CHECKOUT), command),
    ];
    const mounts = [...setup.mounts, bind(volume.files, VOLUME, 'write'), ...(extras.mounts ?? [])];
    const image = volume.image ?? (await setup.findImage(null));
    return execute(setup, containerOptions(setup, image, argv, { ...extras, mounts }), command, signal);
  }

  async function run(volume: Volume, command: Command, signal: AbortSignal): Promise<CommandResult> {
    const runBesideRelay = async (accept: (client: Duplex) => void, env = {}): Promise<CommandResult> => {
      const relay = containerOptions(setup, await setup.findImage(null), RELAY_ARGV, {});
      const relayed = command.gateway ? withGatewayAt(PROXY_URL, command) : command;
      return withRelay(setup.daemon, relay, accept, (network) => start(volume, relayed, signal, { network, env }));
    };
    if (command.gateway) return runBesideRelay(command.gateway);
    if (!command.network) return start(volume, command, signal, {});
    return egress.overStreams({ proxyUrl: PROXY_URL, provisions: PROVISIONS }, runBesideRelay);
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return start(volume, command, signal, { mounts: [bind(target, COPY_TARGET, 'write')] });
  }

  const { owner, findImage } = setup;
  return { kind: 'container', overlays: false, owner, findImage, mountPoint: () => VOLUME, run, copy };
}

function containerOptions(
  { user, limits }: Setup,
  image: Image,
  argv: string[],
  extras: Extras,
): Docker.ContainerCreateOptions {
  const searchPath = [image.env.PATH ?? DEFAULT_PATH, path.posix.join(PROVISIONS, 'bin')];
  const env = { ...image.env, ...freshEnvironment(path.posix.join(VOLUME, HOME), searchPath) };
  const temporary = `rw,exec,nosuid,nodev,mode=1777,size=${limits.temporaryBytes}`;
  return {
    Image: image.id,
    User: user,
    WorkingDir: '/',
    // A daemon adds variables of its own, its proxy's password among them.
    Entrypoint: ['env'],
    Cmd: ['-i', ...assignments(env), ...argv],
    HostConfig: {
      NetworkMode: extras.network ?? 'none',
      Mounts: [...(extras.mounts ?? [])],
      ReadonlyRootfs: true,
      Tmpfs: { '/tmp': temporary },
      ShmSize: limits.temporaryBytes,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: limits.memoryBytes,
      MemorySwap: limits.memoryBytes,
      NanoCpus: Math.round(limits.cpus * 1e9),
      PidsLimit: limits.processes + PROCESS_HEADROOM,
      // The daemon would store all output on its disk.
      LogConfig: { Type: 'none', Config: {} },
    },
  };
}

/** Runs one command in a container of its own, and settles only once that is removed. */
async function execute(
  { daemon, limits }: Setup,
  options: Docker.ContainerCreateOptions,
  command: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const monitor = new CommandMonitor(command, limits);
  const container = await daemon.start(options, (stream, chunk) => monitor.add(stream, chunk));
  void monitor.watchProcesses(container.countProcesses);
  const [brokenInput, expired] = [new AbortController(), new AbortController()];
  const stop = AbortSignal.any([signal, brokenInput.signal]);
  const kill = AbortSignal.any([stop, expired.signal, monitor.signal]);
  const timer = setTimeout(() => expired.abort(), Math.min(command.timeoutMs, MAX_TIMEOUT_MS));
  try {
    stop.throwIfAborted();
    writeInput(container.stdin, command.stdin, brokenInput);
    const exitCode = kill.aborted
      ? null
      : await Promise.race([container.exited(), once(kill, 'abort').then(() => null)]);
    stop.throwIfAborted();
    return monitor.result(exitCode);
  } finally {
    clearTimeout(timer);
    monitor.stop();
    expired.abort();
    await container.remove();
  }
}
