import path from 'node:path';
import { freshEnvironment, launchArgv } from '../command.ts';
import type { Egress } from '../egress/egress.ts';
import { doorOnSocket, withGatewayAt } from '../gateway-door.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, PROVISIONS, VOLUME, type Volume } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { supervise } from '../supervise.ts';
import type { Command, CommandResult } from '../types.ts';
import { BRIDGE_URL, bridgeWrapper } from './bridge.ts';
import { launchBubblewrap } from './launch.ts';
import { OPERATOR_BIN, PROXY_SOCKET, volumeMount } from './mounts.ts';

const SEARCH_PATH = [path.join(PROVISIONS, 'bin'), '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const COPY_TARGET = '/copy';

/** What every command on this machine is started with. */
export interface Setup {
  readonly bwrap: string;
  readonly options: readonly string[];
  /** Goes before the command, to drop its rights and set its limits. */
  readonly wrapper: readonly string[];
  readonly owner: number | null;
  readonly limits: Limits;
  /** A private folder for sockets. */
  readonly scratch: string;
  /** The options that show a command's `provided`. */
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
    const options = [
      ...setup.options,
      ...provided,
      ...volumeMount(volume),
      ...(extras.options ?? []),
      '--remount-ro',
      '/',
    ];
    const env = { ...freshEnvironment(path.join(VOLUME, HOME), searchPath), ...extras.env, ...command.env };
    const argv = [
      ...setup.wrapper,
      ...(extras.wrapper ?? []),
      // Set last: a variable such as LD_PRELOAD must not reach the programs that still have rights to drop.
      ...['env', '-i', ...Object.entries(env).map((entry) => entry.join('='))],
      ...launchArgv(path.join(VOLUME, CHECKOUT), command),
    ];
    return supervise(() => launchBubblewrap(setup.bwrap, options, argv), command, setup.limits, signal);
  }

  function run(volume: Volume, command: Command, signal: AbortSignal): Promise<CommandResult> {
    if (command.gateway) {
      return doorOnSocket(setup.scratch, command.gateway, (socket) =>
        execute(volume, withGatewayAt(BRIDGE_URL, command), signal, bridgedTo(socket)),
      );
    }
    if (!command.network) return execute(volume, command, signal, {});
    return egress.overSocket({ proxyUrl: BRIDGE_URL, provisions: PROVISIONS }, (socket, env) =>
      execute(volume, command, signal, { ...bridgedTo(socket), env }),
    );
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', '--reflink=auto', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return execute(volume, command, signal, { options: ['--bind', target, COPY_TARGET] });
  }

  return { kind: 'bubblewrap', overlays: false, owner: setup.owner, mountPoint: () => VOLUME, run, copy };
}

function bridgedTo(socket: string): Extras {
  return { options: ['--ro-bind', socket, PROXY_SOCKET], wrapper: bridgeWrapper(process.execPath) };
}
