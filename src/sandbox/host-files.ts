import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { turnToSpawn } from '../lib/turn-to-spawn.ts';

const run = promisify(execFile);
const SYSTEM_TOOLS = { env: { PATH: '/usr/bin:/bin' } };

/**
 * Removes a tree that commands have written. Unlike `fs.rm`, these programs cope with unreadable folders and with
 * nesting deeper than the longest path. Neither follows a symbolic link that it meets.
 */
export async function removeTree(folder: string): Promise<void> {
  await turnToSpawn();
  try {
    await run('rm', ['-rf', folder], SYSTEM_TOOLS);
  } catch {
    await run('chmod', ['-Rf', 'u+rwX', folder], SYSTEM_TOOLS).catch(() => {});
    await run('rm', ['-rf', folder], SYSTEM_TOOLS);
  }
}

/** Writes all that is pending on a folder's file system to disk. */
export async function syncTree(folder: string): Promise<void> {
  await turnToSpawn();
  await run('sync', ['-f', folder], SYSTEM_TOOLS);
}

/** The bytes that a tree takes on disk. `du` follows no link and opens no file, and leaves out what it cannot enter. */
export async function sizeOfTree(folder: string): Promise<number> {
  await turnToSpawn();
  const du = spawn('du', ['-sk', folder], { ...SYSTEM_TOOLS, stdio: ['ignore', 'pipe', 'ignore'] });
  const [output] = await Promise.all([text(du.stdout), once(du, 'close')]);
  return (Number.parseInt(output, 10) || 0) * 1024;
}

/** Creates a folder that the sandbox's user can enter, whatever this process's umask is. */
export async function makeReadableFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o755);
}

/** Writes a file that the sandbox's user can read, whatever this process's umask is. */
export async function writeReadableFile(file: string, content: string | Buffer): Promise<void> {
  await writeFile(file, content);
  await chmod(file, 0o644);
}

export function isWithin(folder: string, file: string): boolean {
  return path.relative(folder, file).split(path.sep)[0] !== '..';
}

/** A rejection handler that turns the named system errors into null. */
export function nullOn(...codes: string[]): (error: NodeJS.ErrnoException) => null {
  return (error) => {
    if (codes.includes(error.code ?? '')) return null;
    throw error;
  };
}
