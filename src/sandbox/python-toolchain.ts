import { execFile } from 'node:child_process';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram, installationOf, searchPathOf, type Toolchain } from './programs.ts';

const ASK_PYTHON_TIMEOUT_MS = 60_000;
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
  const env = {
    ...Object.fromEntries(Object.entries(hostEnv).filter(([name]) => PYTHON_VARIABLE.test(name))),
    PATH: searchPathOf(hostEnv).join(path.delimiter),
  };
  // Asked in the root folder, so that no project's .python-version has a say.
  return promisify(execFile)(python, ['-I', '-c', script], { env, cwd: '/', timeout: ASK_PYTHON_TIMEOUT_MS }).then(
    ({ stdout }) => stdout.trim(),
    () => null,
  );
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
