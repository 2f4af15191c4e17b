import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { chmod, constants, copyFile, realpath, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import type { RegistryFinder } from './egress/registry-settings.ts';
import { makeReadableFolder, nullOn } from './host-files.ts';
import { findProgram, installationOf, searchPathOf } from './programs.ts';

const TIMEOUT_MS = 60_000;

/** Programs of the host that commands may run. */
export interface HostPrograms {
  /** Real paths, by the name that a command calls them. */
  readonly programs: Readonly<Record<string, string>>;
  /** The paths that the programs need. Each is mounted read-only where it is, and some may not exist. */
  readonly paths: readonly string[];
}

/** What the sandbox needs to know about one language's tools on the operator's machine. */
export interface HostToolchain {
  findPrograms(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms>;
  /** One for each package manager. */
  readonly registryFinders: readonly RegistryFinder[];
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
  // A copy, so that nothing of Redgreen's own installation has to be shown.
  await copyFile(rgPath, path.join(bin, 'rg'), constants.COPYFILE_FICLONE);
  await chmod(path.join(bin, 'rg'), 0o755);
  return { programs, paths: found.flatMap(({ paths }) => paths) };
}

/** A new version has another path, size or modification time. So an upgrade is seen without a restart. */
export async function identify({ programs }: HostPrograms): Promise<string> {
  const describe = async (program: string): Promise<string> => {
    const file = await stat(program).catch(nullOn('ENOENT'));
    return `${program} ${file?.size} ${file?.mtimeMs}`;
  };
  return hash('sha256', (await Promise.all(Object.values(programs).map(describe))).join('\n'));
}

async function findGit(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const found = await findProgram('git', searchPathOf(hostEnv));
  if (!found) return { programs: {}, paths: [] };
  const git = await realpath(found);
  return { programs: { git }, paths: installationOf(git) };
}

/**
 * What one of the operator's programs prints, or null if it fails. It runs in the root folder, so that no project's
 * `.npmrc` or `.python-version` has a say.
 */
export function askProgram(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  return promisify(execFile)(program, args, { env, cwd: '/', timeout: TIMEOUT_MS }).then(
    ({ stdout }) => stdout.trim(),
    () => null,
  );
}

/** A program gets the variables that it is set by, and none of Redgreen's secrets. */
export function variablesNamed(pattern: RegExp, hostEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(hostEnv).filter(([name]) => pattern.test(name)));
}
