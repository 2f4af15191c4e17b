import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../../lib/usage-error.ts';
import { isWithin } from '../host-files.ts';
import { PROVISIONS, VOLUME, type Volume } from '../isolation.ts';
import type { Provided } from '../programs.ts';

export const PROXY_SOCKET = '/run/egress.sock';
/** Links to the programs that the operator provides by name. */
export const OPERATOR_BIN = '/run/operator';

const CODE_FOLDERS = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'include', 'share'];
const PUBLIC_SETTINGS = [
  ...['alternatives', 'ld.so.cache', 'os-release', 'protocols', 'services', 'fonts'],
  ...['ssl/certs', 'ssl/openssl.cnf', 'pki/tls/certs', 'pki/ca-trust', 'crypto-policies'],
];

/**
 * The system's paths that commands can read. /usr is not mounted whole, because /usr/etc and /usr/local/etc can hold
 * credentials, and /usr/src applications.
 */
const SYSTEM_PATHS = [
  ...['/', '/usr', '/usr/local'].flatMap((prefix) => CODE_FOLDERS.map((folder) => path.join(prefix, folder))),
  ...PUBLIC_SETTINGS.map((name) => path.join('/etc', name)),
  // MongoDB's memory allocator aborts unless it can read how many CPUs there may be.
  '/sys/devices/system/cpu/possible',
];

/** Returns the options that mount the system and the toolchains read-only. Throws if a secret is among them. */
export async function readOnlyMounts(toolchains: readonly string[], secrets: readonly string[]): Promise<string[]> {
  const mounted = outermost([...SYSTEM_PATHS, ...toolchains]);
  await refuseSecrets(mounted, secrets);
  return [...makeParents([...mounted, PROVISIONS]), ...mounted.flatMap((file) => ['--ro-bind', file, file])];
}

/** Returns the options that mount what one command is given, in addition to `readOnlyMounts`. */
export async function providedMounts(
  provided: readonly Provided[],
  toolPaths: readonly string[],
  toolchains: readonly string[],
  secrets: readonly string[],
): Promise<string[]> {
  const alwaysMounted = [...SYSTEM_PATHS, ...toolchains];
  const isIn = (folders: readonly string[], file: string): boolean => folders.some((folder) => isWithin(folder, file));
  const wanted = [...provided.flatMap(({ paths }) => paths), ...toolPaths];
  const mounted = outermost(wanted).filter((file) => !isIn(alwaysMounted, file));
  await refuseSecrets(mounted, secrets);
  const links = new Map(provided.map(({ entry, real }) => [path.resolve(OPERATOR_BIN, entry), real]));
  const missingLinks = [...links].filter(([link]) => !isIn([...alwaysMounted, ...mounted], link));
  return [
    ...makeParents([...mounted, ...missingLinks.map(([link]) => link)]),
    ...mounted.flatMap((file) => ['--ro-bind', file, file]),
    ...missingLinks.flatMap(([link, real]) => ['--symlink', real, link]),
  ];
}

function outermost(files: readonly string[]): string[] {
  const existingPaths = [...new Set(files)].filter((file) => existsSync(file));
  return existingPaths.filter((file) => !existingPaths.some((other) => other !== file && isWithin(other, file)));
}

/**
 * Returns options that create the parent folders with mode 0755. bubblewrap's default mode would lock out other users.
 */
function makeParents(files: readonly string[]): string[] {
  return [...new Set(files.flatMap(parentsOf))].flatMap((parent) => ['--perms', '0755', '--dir', parent]);
}

export function volumeMount({ files, overlay }: Volume): string[] {
  if (!overlay) return ['--bind', files, VOLUME];
  return ['--overlay-src', overlay.snapshot, '--overlay', files, overlay.work, VOLUME];
}

async function refuseSecrets(mounted: readonly string[], secrets: readonly string[]): Promise<void> {
  const folders = await Promise.all(mounted.map((file) => realpath(file)));
  for (const secret of secrets) {
    const real = await eventualRealPath(path.resolve(secret));
    const folder = folders.find((candidate) => isWithin(candidate, real));
    if (folder)
      throw new UsageError(`${secret} lies in ${folder}, which sandboxed commands can read: move it elsewhere.`);
  }
}

/** The real path that a file has, or will have once it is made. */
async function eventualRealPath(file: string): Promise<string> {
  return realpath(file).catch(async () => path.join(await eventualRealPath(path.dirname(file)), path.basename(file)));
}

/** Outermost first, without the root. */
function parentsOf(file: string): string[] {
  const parent = path.dirname(file);
  return parent === '/' ? [] : [...parentsOf(parent), parent];
}
