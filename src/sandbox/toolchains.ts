import { hash } from 'node:crypto';
import { chmod, constants, copyFile, realpath, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { askProgram } from './ask-program.ts';
import { findGo } from './go-toolchain.ts';
import { makeReadableFolder, nullOn } from './host-files.ts';
import { findJava } from './java-toolchain.ts';
import { findProgram, installationOf, searchPathOf, type Toolchain } from './programs.ts';
import { findPython } from './python-toolchain.ts';
import { findRust } from './rust-toolchain.ts';

const FINDERS: readonly ((hostEnv: NodeJS.ProcessEnv) => Promise<Toolchain>)[] = [
  findGit,
  findNode,
  findPython,
  findGo,
  findJava,
  findRust,
];

/** Fills `bin` with the programs that lead a command's PATH, and returns them with the host's paths that they need. */
export async function provideToolchains(bin: string, hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const toolchains = await Promise.all(FINDERS.map((find) => find(hostEnv)));
  await makeReadableFolder(bin);
  const programs = Object.fromEntries(toolchains.flatMap((toolchain) => Object.entries(toolchain.programs)));
  for (const [name, program] of Object.entries(programs)) await symlink(program, path.join(bin, name));
  // A copy, so that nothing of Redgreen's own installation has to be shown.
  await copyFile(rgPath, path.join(bin, 'rg'), constants.COPYFILE_FICLONE);
  await chmod(path.join(bin, 'rg'), 0o755);
  return { programs, paths: toolchains.flatMap(({ paths }) => paths) };
}

/** A new version has another path, size or modification time. So an upgrade is seen without a restart. */
export async function identify({ programs }: Toolchain): Promise<string> {
  const describe = async (program: string): Promise<string> => {
    const file = await stat(program).catch(nullOn('ENOENT'));
    return `${program} ${file?.size} ${file?.mtimeMs}`;
  };
  return hash('sha256', (await Promise.all(Object.values(programs).map(describe))).join('\n'));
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
  const node = await askProgram(found, ['-p', 'process.execPath'], { PATH: hostEnv.PATH, HOME: hostEnv.HOME });
  return node ? realpath(node).catch(() => process.execPath) : process.execPath;
}
