import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Egress } from '../egress/egress.ts';
import { HOME, type Isolation, PROVISIONS, VOLUME, type Volume } from '../isolation.ts';
import type { Limits } from '../limits.ts';
import { findProvided } from '../operator-programs.ts';
import { findProgram, installationOf, searchPathOf } from '../programs.ts';
import { Volumes } from '../volumes.ts';
import { bubblewrapIsolation, type Setup } from './isolation.ts';
import { prlimitOptions } from './limits.ts';
import { providedMounts, readOnlyMounts } from './mounts.ts';
import { brokenBubblewrap, missingBubblewrap } from './remedies.ts';
import { confinement, provideIdentity } from './user.ts';

const PROBE_TIMEOUT_MS = 60_000;

export interface BubblewrapOptions {
  readonly scratch: string;
  readonly provisions: string;
  readonly toolchainPaths: readonly string[];
  readonly secretPaths: readonly string[];
  readonly egress: Egress;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly limits: Limits;
  readonly tryOverlays: boolean;
}

/** Finds bubblewrap, and learns by running it whether it works here and whether overlays do. */
export async function openBubblewrap(options: BubblewrapOptions): Promise<Isolation> {
  const isolation = bubblewrapIsolation(await findSetup(options), options.egress);
  const volumes = new Volumes(isolation, options.scratch, options.scratch);
  const signal = new AbortController().signal;
  const plain = await volumes.create();
  const layered = await volumes.overlay(plain.files);
  const probe = (volume: Volume, script: string): Promise<string | null> =>
    isolation.run(volume, { argv: ['sh', '-c', script], timeoutMs: PROBE_TIMEOUT_MS }, signal).then(
      ({ exitCode, stderr }) => (exitCode === 0 ? null : stderr.toString() || 'a trial command failed'),
      (error: Error) => error.message,
    );

  try {
    const fault = await probe(plain, 'mkdir folder && touch file folder/file');
    if (fault !== null) throw brokenBubblewrap(fault);
    // Some file systems take the mount and then fail to copy a file up, or to replace a folder.
    const exercise = 'echo >>file && rm -r folder && mkdir folder && test ! -e folder/file';
    return { ...isolation, overlays: options.tryOverlays && (await probe(layered, exercise)) === null };
  } finally {
    await Promise.all([volumes.remove(layered), volumes.remove(plain)]);
  }
}

async function findSetup(options: BubblewrapOptions): Promise<Setup> {
  const { limits, provisions } = options;
  const bwrap = await findProgram('bwrap', searchPathOf(options.hostEnv));
  if (!bwrap) throw await missingBubblewrap(options.hostEnv);
  const help = await promisify(execFile)(bwrap, ['--help'], { env: {}, timeout: PROBE_TIMEOUT_MS }).catch(
    (error: Error) => Promise.reject(brokenBubblewrap(error.message)),
  );
  const supports = (option: string): boolean => help.stdout.includes(`${option} `);
  const user = confinement(supports);
  const size = supports('--size') ? ['--size', String(limits.temporaryBytes)] : [];
  // This process's Node runs the bridge to the proxy.
  const programs = [...options.toolchainPaths, ...installationOf(process.execPath)];

  return {
    bwrap,
    limits,
    scratch: options.scratch,
    provide: async (entries) =>
      providedMounts(await findProvided(entries, options.hostEnv), programs, options.secretPaths),
    owner: user.owner,
    wrapper: [...user.wrapper, 'prlimit', ...(await prlimitOptions(limits)), '--'],
    options: [
      ...user.options,
      ...['--proc', '/proc', '--dev', '/dev'],
      ...['/tmp', '/dev/shm'].flatMap((folder) => ['--perms', '1777', ...size, '--tmpfs', folder]),
      ...['--remount-ro', '/dev'],
      ...(await readOnlyMounts(programs, options.secretPaths)),
      ...(await provideIdentity(options.scratch, path.join(VOLUME, HOME))),
      ...['--ro-bind', provisions, PROVISIONS],
    ],
  };
}
