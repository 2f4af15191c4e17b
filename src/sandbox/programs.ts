import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

/** Returns PATH's absolute folders. A relative one would find programs in the project that Redgreen was started in. */
export function searchPathOf(hostEnv: NodeJS.ProcessEnv): string[] {
  return (hostEnv.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(path.delimiter).filter(path.isAbsolute);
}

export async function findProgram(name: string, folders: readonly string[]): Promise<string | null> {
  // Refuse a path and an empty folder list, since `which` would then search the current folder.
  if (name.includes(path.sep) || folders.length === 0) return null;
  return which(name, { path: folders.join(path.delimiter), nothrow: true });
}

/** A program with the parts of its prefix that hold code. `etc` and `share` are left out: credentials live there. */
export function installationOf(program: string): string[] {
  const bin = path.dirname(program);
  const prefix = path.dirname(bin);
  if (path.basename(bin) !== 'bin' || prefix === homedir()) return [program];
  return ['bin', 'lib', 'lib64', 'libexec', 'include'].map((part) => path.join(prefix, part));
}

/** The `share` folder of a prefix, which CMake and the databases need. That of `~/.local` holds the user's own data. */
export function dataOf(program: string): string[] {
  const prefix = path.resolve(program, '../..');
  return installationOf(program).length > 1 && !path.basename(prefix).startsWith('.')
    ? [path.join(prefix, 'share')]
    : [];
}

/** A program, a file or a folder that the operator has named. */
export interface Provided {
  /** As it was named: a program's name, or an absolute path. */
  readonly entry: string;
  readonly real: string;
  /** What must be mounted, each at its own path, for it to work. Some may not exist. */
  readonly paths: readonly string[];
}

/** A missing entry is left out, so that the command fails as it would in a shell. */
export async function findProvided(
  entries: readonly string[],
  hostEnv: NodeJS.ProcessEnv,
  pathsOf: (realPath: string) => Promise<string[]>,
): Promise<Provided[]> {
  const found = await Promise.all(
    entries.map(async (entry): Promise<Provided[]> => {
      const file = path.isAbsolute(entry) ? entry : await findProgram(entry, searchPathOf(hostEnv));
      const real = file && (await realpath(file).catch(() => null));
      if (!real) return [];
      return [{ entry, real, paths: (await stat(real)).isDirectory() ? [real] : await pathsOf(real) }];
    }),
  );
  return found.flat();
}
