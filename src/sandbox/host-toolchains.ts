import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { chmod, constants, copyFile, realpath, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import type { RegistryFinder } from './egress/registry-settings.ts';
import { makeReadableFolder, nullOn } from './host-files.ts';
import { dataOf, findProgram, installationOf, searchPathOf } from './programs.ts';
import type { HostPrograms } from './types.ts';

const TIMEOUT_MS = 60_000;

export type { HostPrograms };

/** What the sandbox needs to know about one language's tools on the operator's machine. */
export interface HostToolchain {
  findPrograms(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms>;
  /** One for each package manager. */
  readonly registryFinders: readonly RegistryFinder[];
  /** Variables for every command. */
  readonly env?: Readonly<Record<string, string>>;
  /** Variables of a container image that are dropped, because they name folders that commands cannot write to. */
  readonly ignoredImageVariables?: readonly string[];
  /** Returns the paths that an operator's program needs if this language's tools installed it, or else null. */
  pathsOfProgram?(realPath: string): Promise<string[] | null>;
}

/** Fills `bin` with the programs that lead a command's PATH, and returns them with the host's paths that they need. */
export async function providePrograms(
  bin: string,
  toolchains: readonly HostToolchain[],
  hostEnv: NodeJS.ProcessEnv,
): Promise<HostPrograms> {
  const found = await Promise.all([findGit(hostEnv), ...toolchains.map((it) => it.findPrograms(hostEnv))]);
  await makeReadableFolder(bin);
  const programs = Object.fromEntries(found.flatMap((it) => Object.entries(it.programs)));
  for (const [name, program] of Object.entries(programs)) await symlink(program, path.join(bin, name));
  // Copy ripgrep instead of linking it, so that no part of Redgreen's installation has to be mounted.
  await copyFile(rgPath, path.join(bin, 'rg'), constants.COPYFILE_FICLONE);
  await chmod(path.join(bin, 'rg'), 0o755);
  return { programs, paths: found.flatMap(({ paths }) => paths) };
}

/** Hashes each program's path, size and modification time, so that an upgrade is noticed without a restart. */
export async function identify({ programs }: HostPrograms): Promise<string> {
  const describe = async (program: string): Promise<string> => {
    const file = await stat(program).catch(nullOn('ENOENT'));
    return `${program} ${file?.size} ${file?.mtimeMs}`;
  };
  return hash('sha256', (await Promise.all(Object.values(programs).map(describe))).join('\n'));
}

/** Returns the paths that must be mounted for one of the operator's programs to run. */
export async function pathsOfProgram(toolchains: readonly HostToolchain[], realPath: string): Promise<string[]> {
  for (const toolchain of toolchains) {
    const paths = await toolchain.pathsOfProgram?.(realPath);
    if (paths) return paths;
  }
  return installationOf(realPath);
}

/**
 * Finds programs that are installed together, each beside the first or else on the operator's PATH. Returns null if the
 * first is missing, and nothing to add if `provided` has it.
 */
export async function findTogether(
  [first = '', ...others]: readonly string[],
  provided: HostPrograms,
  toolchains: readonly HostToolchain[],
  hostEnv: NodeJS.ProcessEnv,
): Promise<HostPrograms | null> {
  if (Object.hasOwn(provided.programs, first)) return { programs: {}, paths: [] };
  const found = await findProgram(first, searchPathOf(hostEnv));
  if (!found) return null;
  const main = await realpath(found);
  const programs: Record<string, string> = { [first]: main };
  for (const name of others) {
    const other = await findProgram(name, [path.dirname(main), ...searchPathOf(hostEnv)]);
    if (other) programs[name] = await realpath(other);
  }
  const paths = await Promise.all(Object.values(programs).map((program) => pathsOfProgram(toolchains, program)));
  return { programs, paths: [...paths.flat(), ...dataOf(main)] };
}

async function findGit(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const found = await findProgram('git', searchPathOf(hostEnv));
  if (!found) return { programs: {}, paths: [] };
  const git = await realpath(found);
  return { programs: { git }, paths: installationOf(git) };
}

/**
 * Returns what one of the operator's programs prints, or null if it fails. It runs in the root folder, so that no
 * project's settings files affect it.
 */
export function askProgram(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  return promisify(execFile)(program, args, { env, cwd: '/', timeout: TIMEOUT_MS }).then(
    ({ stdout }) => stdout.trim(),
    () => null,
  );
}

/** Picks the variables that configure a program, so that it gets none of Redgreen's secrets. */
export function variablesNamed(pattern: RegExp, hostEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(hostEnv).filter(([name]) => pattern.test(name)));
}
