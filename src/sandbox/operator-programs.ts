import { existsSync } from 'node:fs';
import { readlink, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { findProgram, installationOf, searchPathOf } from './programs.ts';

/** A program, a file or a folder that the operator has named. */
export interface Provided {
  /** As it was named: a program's name, or an absolute path. */
  readonly entry: string;
  readonly real: string;
  /** What must be seen, each at its own path, for it to work. Some may not exist. */
  readonly paths: readonly string[];
}

/** What is not there is left out, so that the command fails as it would in a shell. */
export async function findProvided(entries: readonly string[], hostEnv: NodeJS.ProcessEnv): Promise<Provided[]> {
  const found = await Promise.all(
    entries.map(async (entry): Promise<Provided[]> => {
      const file = path.isAbsolute(entry) ? entry : await findProgram(entry, searchPathOf(hostEnv));
      const real = file && (await realpath(file).catch(() => null));
      return real ? [{ entry, real, paths: await needsOf(real) }] : [];
    }),
  );
  return found.flat();
}

async function needsOf(real: string): Promise<string[]> {
  if ((await stat(real)).isDirectory()) return [real];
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
