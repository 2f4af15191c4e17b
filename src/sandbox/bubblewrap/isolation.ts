import path from 'node:path';
import type { Command, CommandResult } from '../../domain/sandbox.ts';
import { freshEnvironment, launchArgv } from '../command.ts';
import type { Egress } from '../egress/egress.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, type Volume } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { supervise } from '../supervise.ts';
import { BRIDGE_URL, bridgeWrapper } from './bridge.ts';
import { launchBubblewrap } from './launch.ts';
import { PROVISIONS, PROXY_SOCKET, VOLUME, volumeMount } from './mounts.ts';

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
}

/** What one command gets beyond the setup. */
interface Extras {
  readonly options?: readonly string[];
  readonly wrapper?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export function bubblewrapIsolation(setup: Setup, egress: Egress): Isolation {
  function execute(volume: Volume, command: Command, signal: AbortSignal, extras: Extras): Promise<CommandResult> {
    const options = [...setup.options, ...volumeMount(volume), ...(extras.options ?? []), '--remount-ro', '/'];
    const env = { ...freshEnvironment(path.join(VOLUME, HOME), SEARCH_PATH), ...extras.env, ...command.env };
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
    if (!command.network) return execute(volume, command, signal, {});
    return egress.overSocket({ proxyUrl: BRIDGE_URL, provisions: PROVISIONS }, (socket, env) => {
      const options = ['--ro-bind', socket, PROXY_SOCKET];
      return execute(volume, command, signal, { options, wrapper: bridgeWrapper(process.execPath), env });
    });
  }

  function copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult> {
    const command = { argv: ['cp', '-a', '--reflink=auto', `${VOLUME}/.`, COPY_TARGET], timeoutMs: COPY_TIMEOUT_MS };
    return execute(volume, command, signal, { options: ['--bind', target, COPY_TARGET] });
  }

  return { kind: 'bubblewrap', overlays: false, owner: setup.owner, mountPoint: () => VOLUME, run, copy };
}
