import { chmod, mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Sandbox } from '../domain/sandbox.ts';
import { UsageError } from '../domain/usage-error.ts';
import { createSandbox } from './boxes.ts';
import { DEFAULT_LIMITS, type Limits } from './bubblewrap/limits.ts';
import { openBubblewrap } from './bubblewrap/open.ts';
import { Egress } from './egress/egress.ts';
import { makeReadableFolder } from './host-files.ts';
import type { Isolation } from './isolation.ts';
import { takeLease } from './lease.ts';
import { provideToolchains } from './toolchains.ts';
import { unisolated } from './unisolated.ts';
import { Volumes } from './volumes.ts';

export interface SandboxOptions {
  readonly kind: 'auto' | Sandbox['kind'];
  /** The sandbox's own folder, for boxes and snapshots. Several processes may share it. */
  readonly dir: string;
  /** Files and folders that commands must never see. They need not exist yet. */
  readonly secretPaths: readonly string[];
  /** What installs may reach besides the registries: `host`, `host:port` or `*.domain`. */
  readonly egressAllow: readonly string[];
  /** Read only to find programs, certificates, registries and the operator's proxy. Commands never get it. */
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly warn: (message: string) => void;
  readonly limits?: Partial<Limits>;
  /** Thaw by copying even where overlays work. */
  readonly copySnapshots?: boolean;
}

/** Throws a `UsageError` unless the kind asked for works on this machine. `auto` never means `none`. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  if (options.kind === 'container') {
    throw new UsageError('This version has no container sandbox: set AGENT_SANDBOX=bubblewrap.');
  }
  const dir = await privateFolder(options.dir);
  const lease = await takeLease(path.join(dir, 'boxes'), options.warn);
  try {
    const isolation = await openIsolation(options, dir, lease.folder);
    return createSandbox(isolation, new Volumes(isolation, lease.folder, path.join(dir, 'snapshots')), lease);
  } catch (error) {
    await lease.release();
    throw error;
  }
}

async function privateFolder(dir: string): Promise<string> {
  try {
    await mkdir(dir, { recursive: true });
    await chmod(dir, 0o700);
    return await realpath(dir);
  } catch (cause) {
    throw new UsageError(`Cannot keep sandboxes in ${dir}: set AGENT_DATA_DIR to a folder that you own.`, { cause });
  }
}

async function openIsolation(options: SandboxOptions, dir: string, scratch: string): Promise<Isolation> {
  const { hostEnv, warn } = options;
  // What Redgreen hands to every command, to read: programs, certificates and registry settings.
  const provisions = path.join(scratch, 'provisions');
  await makeReadableFolder(provisions);
  const egress = new Egress({ provisions, scratch, allow: options.egressAllow, hostEnv, warn });
  const toolchainPaths = await provideToolchains(path.join(provisions, 'bin'), hostEnv);

  if (options.kind === 'none') {
    warn("AGENT_SANDBOX=none: a repository's code and a model's commands run with your rights, files and network.");
    return unisolated(provisions, egress, hostEnv);
  }
  return openBubblewrap({
    scratch,
    provisions,
    toolchainPaths,
    egress,
    hostEnv,
    secretPaths: [dir, ...options.secretPaths],
    limits: { ...DEFAULT_LIMITS, ...options.limits },
    tryOverlays: !options.copySnapshots,
  });
}
