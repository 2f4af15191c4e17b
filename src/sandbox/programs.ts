import { access, constants, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

/** Programs of the host that commands may run. */
export interface Toolchain {
  /** Real paths, by the name that a command calls them. */
  readonly programs: Readonly<Record<string, string>>;
  /** What they need, each to be seen read-only at its own path. Some may not exist. */
  readonly paths: readonly string[];
}

/** Absolute folders only: a relative one would find programs in whatever project Redgreen was started in. */
export function searchPathOf(hostEnv: NodeJS.ProcessEnv): string[] {
  return (hostEnv.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(path.delimiter).filter(path.isAbsolute);
}

export async function findProgram(name: string, folders: readonly string[]): Promise<string | null> {
  for (const folder of folders) {
    const file = path.join(folder, name);
    try {
      await access(file, constants.X_OK);
      if ((await stat(file)).isFile()) return file;
    } catch {
      // Not in this folder.
    }
  }
  return null;
}

/** A program with the parts of its prefix that hold code. `etc` and `share` are left out: credentials live there. */
export function installationOf(program: string): string[] {
  const bin = path.dirname(program);
  const prefix = path.dirname(bin);
  if (path.basename(bin) !== 'bin' || prefix === homedir()) return [program];
  return ['bin', 'lib', 'lib64', 'libexec', 'include'].map((part) => path.join(prefix, part));
}
