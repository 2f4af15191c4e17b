import path from 'node:path';
import { type Command, type CommandResult, GATEWAY_URL, MACHINE_PATH } from './types.ts';

/** The launch script writes to this descriptor, which distinguishes a failing command from a sandbox that never started. */
export const STARTED_FD = 3;

const LAUNCH_SCRIPT = `echo >&${STARTED_FD}; exec ${STARTED_FD}>&-; cd "$1" || exit 126; unset OLDPWD; shift; exec "$@"`;

/** Linux refuses one argument of 128 KiB; macOS refuses 1 MiB in all. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;
const MAX_COMMAND_BYTES = 768 * 1024;
const BYTES_PER_POINTER = 8;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** Wraps the command so that its folder and its program are resolved by the sandbox's user, never by the host. */
export function launchArgv(root: string, command: Command): [string, ...string[]] {
  return ['/bin/sh', '-c', LAUNCH_SCRIPT, 'sandbox', path.join(root, command.cwd ?? '.'), ...command.argv];
}

export function freshEnvironment(
  home: string,
  tools: readonly string[],
  machine: readonly string[],
): Record<string, string> {
  const env = { PATH: [...tools, ...machine].join(path.delimiter), HOME: home, USER: 'sandbox', LANG: 'C.UTF-8' };
  return tools.length > 0 ? { ...env, [MACHINE_PATH]: machine.join(path.delimiter) } : env;
}

/** The variables as arguments of `env`. */
export function assignments(env: Readonly<Record<string, string>>): string[] {
  return Object.entries(env).map((entry) => entry.join('='));
}

/** Returns the command with its gateway's URL filled in. */
export function withGatewayAt(url: string, command: Command): Command {
  const fill = (text: string): string => text.replaceAll(GATEWAY_URL, url);
  const variables = Object.entries(command.env ?? {}).map(([name, value]) => [name, fill(value)]);
  return { ...command, argv: command.argv.map(fill), env: Object.fromEntries(variables) };
}

/** The result of a command that the sandbox itself refused or killed. */
export function sandboxFailure(exitCode: number, reason: string): CommandResult {
  const stderr = Buffer.from(`sandbox: ${reason}\n`);
  return { exitCode, stdout: Buffer.alloc(0), stderr, truncated: false, refusedHosts: [] };
}

/** A model may have written the command, so an invalid one fails as it would in a shell instead of throwing. */
export function rejectInvalid(command: Command): CommandResult | null {
  const problem = findProblem(command);
  return problem === null ? null : sandboxFailure(126, problem);
}

function findProblem({ argv, cwd = '.', env = {} }: Command): string | null {
  if (!argv[0]) return 'the command names no program';
  if (path.isAbsolute(cwd) || path.normalize(cwd).split(path.sep)[0] === '..') {
    return 'the working folder must be a relative path inside the checkout';
  }
  if (!Object.keys(env).every((name) => VARIABLE_NAME.test(name))) {
    return "a variable's name may hold only letters, digits and underscores";
  }
  const words = [...argv, cwd, ...assignments(env)];
  if (words.some((word) => word.includes('\0'))) return 'the command holds a NUL byte';
  const sizes = words.map((word) => Buffer.byteLength(word));
  const total = sizes.reduce((sum, size) => sum + size + BYTES_PER_POINTER, 0);
  if (total > MAX_COMMAND_BYTES || sizes.some((size) => size > MAX_ARGUMENT_BYTES)) {
    return 'the command is too long; pass long text in a file or on standard input';
  }
  return null;
}
