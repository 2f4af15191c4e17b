import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { askProgram, variablesNamed } from './ask-program.ts';
import { findProgram, installationOf, searchPathOf, type Toolchain } from './programs.ts';

const PYTHON_VARIABLE = /^(?:PIP_.+|PYENV_.+|ASDF_.+|MISE_.+|XDG_CONFIG_(?:HOME|DIRS)|HOME)$/;
/** The interpreter itself, behind any version manager's shim and outside any virtual environment. */
const REAL_PYTHON = 'import os, sys; print(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))';

export async function findPython(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const python = await askPython(REAL_PYTHON, hostEnv);
  if (!python) return { programs: {}, paths: [] };
  const all = [...(await newerReleases(python)), python];
  const uv = await findProgram('uv', searchPathOf(hostEnv)).then((found) => found && realpath(found));
  return {
    programs: { ...Object.fromEntries(all.map((it) => [path.basename(it), it])), python3: python, ...(uv && { uv }) },
    paths: [...all.flatMap(installationOf), ...(uv ? [uv] : [])],
  };
}

/** What the operator's `python3` prints for a script. Null when there is none, or the script fails. */
export async function askPython(script: string, hostEnv: NodeJS.ProcessEnv): Promise<string | null> {
  const python = await findProgram('python3', searchPathOf(hostEnv));
  if (!python) return null;
  const env = { ...variablesNamed(PYTHON_VARIABLE, hostEnv), PATH: searchPathOf(hostEnv).join(path.delimiter) };
  return askProgram(python, ['-I', '-c', script], env);
}

/** pyenv, asdf and mise keep releases side by side, in folders named by version. A project may need a newer one. */
async function newerReleases(python: string): Promise<string[]> {
  const minorOf = (folder: string): number => Number(/^3\.(\d+)\.\d+$/.exec(folder)?.[1]);
  const prefix = path.resolve(python, '../..');
  const names = await readdir(path.dirname(prefix)).catch(() => []);
  const newer = names.filter((name) => minorOf(name) > minorOf(path.basename(prefix)));
  const found = newer.map((name) => findProgram(`python3.${minorOf(name)}`, [path.join(prefix, '..', name, 'bin')]));
  return (await Promise.all(found)).filter((program) => program !== null);
}
