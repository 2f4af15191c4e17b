import { execFile } from 'node:child_process';
import { access, chmod, constants, copyFile, realpath, stat, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { makeReadableFolder } from './host-files.ts';
import { findPython } from './python-toolchain.ts';

const ASK_NODE_TIMEOUT_MS = 30_000;

/** Programs of the host that commands may run. */
export interface Toolchain {
  /** Real paths, by the name that a command calls them. */
  readonly programs: Readonly<Record<string, string>>;
  /** What they need, each to be seen read-only at its own path. Some may not exist. */
  readonly paths: readonly string[];
}

const FINDERS: readonly ((hostEnv: NodeJS.ProcessEnv) => Promise<Toolchain>)[] = [findGit, findNode, findPython];

/** Fills `bin` with the programs that lead a command's PATH, and returns the host's paths that they need. */
export async function provideToolchains(bin: string, hostEnv: NodeJS.ProcessEnv): Promise<string[]> {
  const toolchains = await Promise.all(FINDERS.map((find) => find(hostEnv)));
  await makeReadableFolder(bin);
  for (const [name, program] of toolchains.flatMap(({ programs }) => Object.entries(programs))) {
    await symlink(program, path.join(bin, name));
  }
  // A copy, so that nothing of Redgreen's own installation has to be shown.
  await copyFile(rgPath, path.join(bin, 'rg'), constants.COPYFILE_FICLONE);
  await chmod(path.join(bin, 'rg'), 0o755);
  return toolchains.flatMap(({ paths }) => paths);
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

async function findGit(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const found = await findProgram('git', searchPathOf(hostEnv));
  if (!found) return { programs: {}, paths: [] };
  const git = await realpath(found);
  return { programs: { git }, paths: installationOf(git) };
}

async function findNode(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const node = await realNode(hostEnv);
  const programs: Record<string, string> = { node };
  const paths = installationOf(node);
  for (const name of ['npm', 'npx']) {
    const found = await findProgram(name, [path.dirname(node), ...searchPathOf(hostEnv)]);
    if (!found) continue;
    const script = await realpath(found);
    programs[name] = script;
    paths.push(path.basename(script) === `${name}-cli.js` ? path.resolve(script, '../..') : script);
  }
  return { programs, paths };
}

/** The first `node` on PATH may be a version manager's shim, which only running it sees through. */
async function realNode(hostEnv: NodeJS.ProcessEnv): Promise<string> {
  const found = await findProgram('node', searchPathOf(hostEnv));
  if (!found || (await realpath(found)) === process.execPath) return process.execPath;
  const options = { env: { PATH: hostEnv.PATH, HOME: hostEnv.HOME }, cwd: '/', timeout: ASK_NODE_TIMEOUT_MS };
  return promisify(execFile)(found, ['-p', 'process.execPath'], options).then(
    ({ stdout }) => realpath(stdout.trim()),
    () => process.execPath,
  );
}
