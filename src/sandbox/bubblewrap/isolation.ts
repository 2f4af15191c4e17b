import { spawn } from 'node:child_process';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { assignments, freshEnvironment, launchArgv, withGatewayAt } from '../command.ts';
import type { Egress } from '../egress/egress.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, PROVISIONS, VOLUME, type Volume } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { PROXY_PORT, PROXY_URL, serveOnSocket } from '../sockets.ts';
import { killIfAlive, type Launched, supervise } from '../supervise.ts';
import type { Command, CommandResult } from '../types.ts';
import { OPERATOR_BIN, PROXY_SOCKET, volumeMount } from './mounts.ts';

const SEARCH_PATH = [path.join(PROVISIONS, 'bin'), '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const COPY_TARGET = '/copy';
const INFO_FD = 4;
const infoSchema = z.object({ 'child-pid': z.int().min(2) });

/**
 * A shell is process 1. When it ends the kernel kills the rest of the namespace, and only then does bubblewrap exit.
 * (bubblewrap's own process 1 outlives it for a moment.) The `exit` keeps the shell from replacing itself.
 */
const INIT = ['/bin/sh', '-c', '"$@"; exit $?', 'init'];

/** Package managers support only TCP proxies, and a unix socket is the only way out of the network namespace. */
const BRIDGE = `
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

/** The substitution returns when the bridge closes its output, so the command never finds the port closed. */
const START_BRIDGE = '[ "$("$1" -e "$2" </dev/null &)" = listening ] && shift 2 && exec "$@"';

/** What every command on this machine is started with. */
export interface Setup {
  readonly bwrap: string;
  readonly options: readonly string[];
  /** Goes before the command, to drop its privileges and set its limits. */
  readonly wrapper: readonly string[];
  readonly owner: number | null;
  readonly limits: Limits;
  /** A private folder for sockets. */
  readonly scratch: string;
  /** Returns the options that mount a command's `provided`. */
  provide(entries: readonly string[]): Promise<string[]>;
}

/** What one command gets beyond the setup. */
interface Extras {
  readonly options?: readonly string[];
  readonly wrapper?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export function bubblewrapIsolation(setup: Setup, egress: Egress): Isolation {
  async function execute(
    volume: Volume,
    command: Command,
    signal: AbortSignal,
    extras: Extras,
  ): Promise<CommandResult> {
    const provided = command.provided ? await setup.provide(command.provided) : [];
    const searchPath = command.provided ? [OPERATOR_BIN, ...SEARCH_PATH] : SEARCH_PATH;
    const mounts = [...provided, ...volumeMount(volume), ...(extras.options ?? [])];
    const options = [...setup.options, ...mounts, '--remount-ro', '/'];
    const env = { ...freshEnvironment(path.join(VOLUME, HOME), searchPath), ...extras.env, ...command.env };
    const argv = [
      ...setup.wrapper,
      ...(extras.wrapper ?? []),
      // Set last: a variable such as LD_PRELOAD must not reach the programs that still have privileges to drop.
      ...['env', '-i', ...assignments(env)],
      ...launchArgv(path.join(VOLUME, CHECKOUT), command),
    ];
    return supervise(() => launch(setup.bwrap, options, argv), command, setup.limits, signal);
  }

  function run(volume: Volume, command: Command, signal: AbortSignal): Promise<CommandResult> {
    if (command.gateway) {
      return serveOnSocket(setup.scratch, command.gateway, (socket) =>
        execute(volume, withGatewayAt(PROXY_URL, command), signal, bridgedTo(socket)),
      );
    }
    if (!command.network) return execute(volume, command, signal, {});
    return egress.overSocket({ proxyUrl: PROXY_URL, provisions: PROVISIONS }, (socket, env) =>
      execute(volume, command, signal, { ...bridgedTo(socket), env }),
    );
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', '--reflink=auto', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return execute(volume, command, signal, { options: ['--bind', target, COPY_TARGET] });
  }

  return { kind: 'bubblewrap', overlays: false, owner: setup.owner, mountPoint: () => VOLUME, run, copy };
}

/** Mounts the socket, and starts the bridge to it in the background before the command. */
function bridgedTo(socket: string): Extras {
  const wrapper = ['/bin/sh', '-c', START_BRIDGE, 'bridge', process.execPath, BRIDGE];
  return { options: ['--ro-bind', socket, PROXY_SOCKET], wrapper };
}

function launch(bwrap: string, options: readonly string[], argv: readonly string[]): Launched {
  const lifetime = ['--as-pid-1', '--die-with-parent', '--new-session', '--info-fd', String(INFO_FD)];
  const child = spawn(bwrap, [...lifetime, ...options, '--', ...INIT, ...argv], {
    // --clearenv would leave this process's environment to be read from /proc.
    env: {},
    cwd: '/',
    // Redgreen handles Ctrl-C itself. If it reached bubblewrap, it would look like a failed command.
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const initPid = readInitPid(child.stdio?.[INFO_FD]);

  // Killing bubblewrap itself while it starts leaves its child alive.
  const kill = (): void => {
    void initPid.then((pid) => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      if (pid === null) child.kill('SIGKILL');
      else killIfAlive(pid);
    });
  };
  return { child, kill, countProcesses: () => initPid.then((pid) => (pid === null ? 0 : countThreads(pid))) };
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
