import { existsSync } from 'node:fs';
import { readlink, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

/** Programs of the host that commands may run. */
export interface Toolchain {
  /** Real paths, by the name that a command calls them. */
  readonly programs: Readonly<Record<string, string>>;
  /** What they need, each to be mounted read-only at its own path. Some may not exist. */
  readonly paths: readonly string[];
}

/** Absolute folders only: a relative one would find programs in whatever project Redgreen was started in. */
export function searchPathOf(hostEnv: NodeJS.ProcessEnv): string[] {
  return (hostEnv.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(path.delimiter).filter(path.isAbsolute);
}

export async function findProgram(name: string, folders: readonly string[]): Promise<string | null> {
  // In both cases `which` would search the current folder.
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
  pathsOf: (realPath: string) => Promise<string[]> = pathsOfProgram,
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

async function pathsOfProgram(real: string): Promise<string[]> {
  // A package's dependencies, its native build among them, may lie anywhere in the outermost node_modules.
  const parts = real.split(path.sep);
  const modules = parts.indexOf('node_modules');
  if (modules !== -1) return [parts.slice(0, modules + 1).join(path.sep)];
  return [...installationOf(real), ...(await interpreterOf(path.resolve(real, '../..')))];
}

/** pipx and uv install a program in a virtual environment, whose Python is a link to one elsewhere. */
async function interpreterOf(prefix: string): Promise<string[]> {
  const [settings, python] = [path.join(prefix, 'pyvenv.cfg'), path.join(prefix, 'bin/python')];
  if (!existsSync(settings) || !existsSync(python)) return [];
  const linked = path.resolve(prefix, 'bin', await readlink(python).catch(() => 'python'));
  return [settings, ...installationOf(linked), ...installationOf(await realpath(python))];
}
