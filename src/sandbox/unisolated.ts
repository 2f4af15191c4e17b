import { spawn } from 'node:child_process';
import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { freshEnvironment, launchArgv, withGatewayAt } from './command.ts';
import type { Egress } from './egress/egress.ts';
import { removeTree } from './host-files.ts';
import { CHECKOUT, COPY_TIMEOUT_MS, HOME, type Isolation, type Volume } from './isolation.ts';
import type { Limits } from './limits.ts';
import { searchPathOf } from './programs.ts';
import { serveOnLoopback } from './sockets.ts';
import { killIfAlive, type Launched, supervise } from './supervise.ts';
import type { Toolset } from './toolsets.ts';
import type { Command, CommandResult } from './types.ts';

const COPY_FLAGS = process.platform === 'linux' ? ['-a', '--reflink=auto'] : ['-a'];

/** Runs commands as this process's user, with a fresh environment and the proxy's address. Nothing confines them. */
export function unisolated(provisions: string, egress: Egress, hostEnv: NodeJS.ProcessEnv, limits: Limits): Isolation {
  const searchPath = [path.join(provisions, 'bin'), ...searchPathOf(hostEnv)];

  async function execute(
    volume: Volume,
    command: Command,
    signal: AbortSignal,
    toolset?: Toolset,
  ): Promise<CommandResult> {
    const tools = (toolset?.bins ?? []).map((bin) => path.join(provisions, bin));
    const env = { ...freshEnvironment(path.join(volume.files, HOME), tools, searchPath), ...command.env };
    const argv = launchArgv(path.join(volume.files, CHECKOUT), command);
    return supervise(() => launch(argv, env), command, limits, signal);
  }

  async function run(volume: Volume, command: Command, signal: AbortSignal, toolset?: Toolset): Promise<CommandResult> {
    // Use /tmp, because the data folder's path may be too long for the sockets that test runners put in TMPDIR.
    const tmpDir = await mkdtemp('/tmp/redgreen-');
    const executeWith = (env: Record<string, string>, finalCommand: Command = command): Promise<CommandResult> =>
      execute(volume, { ...finalCommand, env: { TMPDIR: tmpDir, ...env, ...finalCommand.env } }, signal, toolset);
    try {
      if (command.gateway) {
        return await serveOnLoopback(command.gateway, (url) => executeWith({}, withGatewayAt(url, command)));
      }
      return await (command.network ? (toolset?.egress ?? egress).overLoopback(executeWith) : executeWith({}));
    } finally {
      await removeTree(tmpDir);
    }
  }

  return {
    kind: 'none',
    overlays: false,
    owner: null,
    mountPoint: (volume) => volume.files,
    run,
    copy: (volume, target, signal) =>
      execute(volume, { argv: ['cp', ...COPY_FLAGS, `${volume.files}/.`, target], timeoutMs: COPY_TIMEOUT_MS }, signal),
  };
}

function launch([program, ...args]: [string, ...string[]], env: Record<string, string>): Launched {
  const child = spawn(program, args, { env, cwd: '/', detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  const kill = (): void => {
    if (child.pid !== undefined) killIfAlive(-child.pid);
  };
  child.once('exit', kill);
  return { child, kill };
}
