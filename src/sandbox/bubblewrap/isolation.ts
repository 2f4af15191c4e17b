import { spawn } from 'node:child_process';
import { readdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { assignments, freshEnvironment, launchArgv, STARTED_FD, withGatewayAt } from '../command.ts';
import type { Egress } from '../egress/egress.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, PROVISIONS, VOLUME, type Volume } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { PROXY_PORT, PROXY_URL, serveOnSocket } from '../sockets.ts';
import { killIfAlive, type Launched, supervise } from '../supervise.ts';
import type { Toolset } from '../toolsets.ts';
import type { Command, CommandResult } from '../types.ts';
import { OPERATOR_BIN, PROXY_SOCKET, volumeMount } from './mounts.ts';

const SEARCH_PATH = [path.join(PROVISIONS, 'bin'), '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const COPY_TARGET = '/copy';
const INFO_FD = 4;
/** On a full CPU a command gets a tenth of the share of Redgreen, which must answer webhooks, and is never starved. */
const NICENESS = '10';
const infoSchema = z.object({ 'child-pid': z.int().min(2) });

/**
 * A shell is process 1. When it ends the kernel kills the rest of the namespace, and only then does bubblewrap exit.
 * (bubblewrap's own process 1 outlives it for a moment.) The `exit` keeps the shell from replacing itself.
 */
const INIT = ['/bin/sh', '-c', '"$@"; exit $?', 'init'];

/**
 * Forwards a loopback port to the proxy's unix socket. Package managers support only TCP proxies, and the socket is the
 * only way out of the network namespace.
 */
const BRIDGE_SCRIPT = `
const fs = require('node:fs');
const net = require('node:net');
net.createServer({ allowHalfOpen: true }, (client) => {
  const proxy = net.connect({ path: '${PROXY_SOCKET}', allowHalfOpen: true });
  client.on('error', () => proxy.destroy()).pipe(proxy);
  proxy.on('error', () => client.destroy()).pipe(client);
}).listen(${PROXY_PORT}, '127.0.0.1', () => {
  fs.writeSync(1, 'listening');
  fs.closeSync(1);
  fs.openSync('/dev/null', 'w'); // or the next socket would become standard output
});`;

/**
 * Starts the bridge in the background, waits until it prints `listening` and closes its output, and then runs the
 * command.
 */
const START_BRIDGE = '[ "$("$1" -e "$2" </dev/null &)" = listening ] && shift 2 && exec "$@"';

/** The configuration that all bubblewrap commands of this process share. */
export interface Setup {
  readonly bwrap: string;
  readonly options: readonly string[];
  /** Goes before the command, to drop its privileges and set its limits. */
  readonly wrapper: readonly string[];
  readonly owner: number | null;
  readonly limits: Limits;
  /** A private folder for sockets. */
  readonly scratch: string;
  /** Returns the options that mount a command's `provided`, and the paths of its sandbox's tools. */
  provide(entries: readonly string[], paths: readonly string[]): Promise<string[]>;
}

/** The bubblewrap options, wrapper and variables that one command gets in addition to the `Setup`. */
interface CommandExtras {
  readonly toolset?: Toolset | undefined;
  readonly options?: readonly string[];
  readonly wrapper?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export function bubblewrapIsolation(setup: Setup, egress: Egress): Isolation {
  async function runWithExtras(
    volume: Volume,
    command: Command,
    signal: AbortSignal,
    extras: CommandExtras,
  ): Promise<CommandResult> {
    const { bins = [], paths = [] } = extras.toolset ?? {};
    const operatorMounts =
      command.provided || paths.length > 0 ? await setup.provide(command.provided ?? [], paths) : [];
    const tools = bins.map((bin) => path.join(PROVISIONS, bin));
    const searchPath = command.provided ? [OPERATOR_BIN, ...SEARCH_PATH] : SEARCH_PATH;
    const mounts = [...operatorMounts, ...volumeMount(volume), ...(extras.options ?? [])];
    const options = [...setup.options, ...mounts, '--remount-ro', '/'];
    const env = { ...freshEnvironment(path.join(VOLUME, HOME), tools, searchPath), ...extras.env, ...command.env };
    const argv = [
      ...setup.wrapper,
      ...['nice', '-n', NICENESS],
      ...(extras.wrapper ?? []),
      // Set the variables last, so that one such as LD_PRELOAD cannot reach a wrapper that still has privileges.
      ...['env', '-i', ...assignments(env)],
      ...launchArgv(path.join(VOLUME, CHECKOUT), command),
    ];
    return supervise(() => launch(setup.bwrap, options, argv), command, setup.limits, signal);
  }

  function run(volume: Volume, command: Command, signal: AbortSignal, toolset?: Toolset): Promise<CommandResult> {
    if (command.gateway) {
      return serveOnSocket(setup.scratch, command.gateway, (socket) =>
        runWithExtras(volume, withGatewayAt(PROXY_URL, command), signal, { ...bridgedTo(socket), toolset }),
      );
    }
    if (!command.network) return runWithExtras(volume, command, signal, { toolset });
    return (toolset?.egress ?? egress).overSocket({ proxyUrl: PROXY_URL, provisions: PROVISIONS }, (socket, env) =>
      runWithExtras(volume, command, signal, { ...bridgedTo(socket), env, toolset }),
    );
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', '--reflink=auto', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return runWithExtras(volume, command, signal, { options: ['--bind', target, COPY_TARGET] });
  }

  return { kind: 'bubblewrap', overlays: false, owner: setup.owner, mountPoint: () => VOLUME, run, copy };
}

/** Mounts the socket, and starts the bridge to it in the background before the command. */
function bridgedTo(socket: string): CommandExtras {
  const wrapper = ['/bin/sh', '-c', START_BRIDGE, 'bridge', process.execPath, BRIDGE_SCRIPT];
  return { options: ['--ro-bind', socket, PROXY_SOCKET], wrapper };
}

function launch(bwrap: string, options: readonly string[], argv: readonly string[]): Launched {
  const lifetimeOptions = ['--as-pid-1', '--die-with-parent', '--new-session', '--info-fd', String(INFO_FD)];
  const child = spawn(bwrap, [...lifetimeOptions, ...options, '--', ...INIT, ...argv], {
    // Pass no environment: with --clearenv, Redgreen's variables would still be readable in /proc.
    env: {},
    cwd: '/',
    // Detach, so that only Redgreen gets Ctrl-C. In bubblewrap it would look like a failed command.
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const initPid = readInitPid(child.stdio?.[INFO_FD]);
  child.stdio?.[STARTED_FD]?.once('data', () => initPid.then(lowerSessionPriority));

  // Kill the sandbox's process 1, because killing bubblewrap while it starts leaves that child alive.
  const kill = (): void => {
    void initPid.then((pid) => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      if (pid === null) child.kill('SIGKILL');
      else killIfAlive(pid);
    });
  };
  return { child, kill, countProcesses: () => initPid.then((pid) => (pid === null ? 0 : countThreads(pid))) };
}

/**
 * Where Linux shares the CPU between sessions, a niceness counts only inside the sandbox's own. This fails harmlessly on
 * other kernels, after a quick command, and for an ordinary user more than ten times a second.
 */
async function lowerSessionPriority(initPid: number | null): Promise<void> {
  if (initPid !== null) await writeFile(`/proc/${initPid}/autogroup`, NICENESS).catch(() => {});
}

/** Reads the sandbox's own /proc. A `task` folder has a link for each thread, besides the two that every folder has. */
async function countThreads(initPid: number): Promise<number> {
  const proc = `/proc/${initPid}/root/proc`;
  const pids = (await readdir(proc)).filter((name) => /^\d+$/.test(name));
  const threadsOf = (pid: string): Promise<number> =>
    stat(`${proc}/${pid}/task`).then(
      ({ nlink }) => nlink - 2,
      () => 1,
    );
  return (await Promise.all(pids.map(threadsOf))).reduce((sum, threads) => sum + threads, 0);
}

/** Null when bubblewrap failed before it made the sandbox. */
async function readInitPid(info: unknown): Promise<number | null> {
  if (!(info instanceof Readable)) return null;
  return infoSchema.safeParse(await json(info).catch(() => null)).data?.['child-pid'] ?? null;
}
