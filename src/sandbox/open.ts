import { chmod, mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import { openBubblewrap } from './bubblewrap/open.ts';
import type { Conda } from './conda/types.ts';
import type { ContainerSettings } from './container/open.ts';
import { Egress } from './egress/egress.ts';
import { makeReadableFolder } from './host-files.ts';
import { findTogether, type HostToolchain, identify, pathsOfProgram, providePrograms } from './host-toolchains.ts';
import { takeLease } from './lease.ts';
import { DEFAULT_LIMITS, type Limits } from './limits.ts';
import { type CachingSandboxProvider, createSandboxProvider, type ProviderDeps } from './provider.ts';
import { Toolsets } from './toolsets.ts';
import type { HostPrograms, SandboxProvider } from './types.ts';
import { unisolated } from './unisolated.ts';
import { Volumes } from './volumes.ts';

export interface SandboxOptions {
  readonly kind: 'auto' | SandboxProvider['kind'];
  /** The sandbox's own folder, for sandboxes and snapshots. Several processes may share it. */
  readonly dir: string;
  /** Files and folders that commands must never see. They need not exist yet. */
  readonly secretPaths: readonly string[];
  /** What installs may reach besides the registries: `host`, `host:port` or `*.domain`. */
  readonly egressAllow: readonly string[];
  /** Read only to find programs, certificates, registries and the operator's proxy. Commands never get it. */
  readonly hostEnv: NodeJS.ProcessEnv;
  /** The languages whose programs and package registries commands may use. */
  readonly toolchains: readonly HostToolchain[];
  readonly warn: (message: string) => void;
  readonly container?: ContainerSettings | null;
  /** Opens the cache of fetched runtimes for programs that run on this system. Without it, none is fetched. */
  readonly openConda?: (system: NodeJS.Platform) => Conda | null;
  readonly limits?: Partial<Limits>;
  /** Restores snapshots by copying, even where overlays work. */
  readonly copySnapshots?: boolean;
}

type ResolvedOptions = SandboxOptions & { readonly limits: Limits };
type Isolated = Pick<ProviderDeps, 'isolation' | 'toolsets' | 'findPrograms'>;

/** Throws a `UsageError` unless the kind asked for works on this machine. `auto` never means `none`. */
export async function openSandboxProvider(options: SandboxOptions): Promise<CachingSandboxProvider> {
  const dir = await privateFolder(options.dir);
  const lease = await takeLease(path.join(dir, 'boxes'), options.warn);
  try {
    const limits = { ...DEFAULT_LIMITS, ...options.limits };
    const isolated = await chooseIsolation({ ...options, dir, limits }, lease.folder);
    const volumes = new Volumes(isolated.isolation, lease.folder, path.join(dir, 'snapshots'));
    const env = Object.fromEntries(options.toolchains.flatMap((toolchain) => Object.entries(toolchain.env ?? {})));
    const conda = options.openConda?.(isolated.isolation.kind === 'container' ? 'linux' : process.platform) ?? null;
    return createSandboxProvider({ ...isolated, volumes, lease, diskBytes: limits.diskBytes, env, conda });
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

async function chooseIsolation(options: ResolvedOptions, scratch: string): Promise<Isolated> {
  try {
    return await openIsolation(options, scratch);
  } catch (error) {
    if (options.kind !== 'auto' || !options.container || !(error instanceof UsageError)) throw error;
    if (process.platform === 'linux') options.warn(`Using containers. ${error.message}`);
    return openIsolation({ ...options, kind: 'container' }, scratch);
  }
}

async function openIsolation(options: ResolvedOptions, scratch: string): Promise<Isolated> {
  const { dir, limits, hostEnv, toolchains, warn } = options;
  // Every command can read this folder: programs, certificates and registry settings.
  const provisions = path.join(scratch, `provisions-${options.kind}`);
  await makeReadableFolder(provisions);
  const registryFinders = toolchains.flatMap((toolchain) => toolchain.registryFinders);
  const egress = new Egress({ provisions, scratch, allow: options.egressAllow, registryFinders, hostEnv, warn });
  const toolsets = new Toolsets(provisions, egress);
  if (options.kind === 'container') {
    if (!options.container) {
      throw new UsageError('The container sandbox needs AGENT_CONTAINER_SOCKET and AGENT_IMAGES: set both.');
    }
    // Import on demand: dockerode is slow to load, and most workers never need it.
    const { openContainers } = await import('./container/open.ts');
    const ignoredImageVariables = toolchains.flatMap((toolchain) => toolchain.ignoredImageVariables ?? []);
    const settings = { ...options.container, ignoredImageVariables, scratch, provisions, egress, limits, warn };
    // An image's programs need nothing from the host.
    return {
      isolation: await openContainers(settings),
      toolsets,
      findPrograms: async () => ({ programs: {}, paths: [] }),
    };
  }
  const programs = await providePrograms(path.join(provisions, 'bin'), toolchains, hostEnv);
  const hostToolchainId = (): Promise<string> => identify(programs);
  const findPrograms = (names: readonly string[]): Promise<HostPrograms | null> =>
    findTogether(names, programs, toolchains, hostEnv);

  if (options.kind === 'none') {
    warn("AGENT_SANDBOX=none: a repository's code and a model's commands run with your rights, files and network.");
    return {
      isolation: { ...unisolated(provisions, egress, hostEnv, limits), hostToolchainId },
      toolsets,
      findPrograms,
    };
  }
  const bubblewrap = await openBubblewrap({
    scratch,
    provisions,
    toolchainPaths: programs.paths,
    pathsOfProgram: (realPath) => pathsOfProgram(toolchains, realPath),
    egress,
    hostEnv,
    secretPaths: [dir, ...options.secretPaths],
    limits,
    tryOverlays: !options.copySnapshots,
  });
  return { isolation: { ...bubblewrap, hostToolchainId }, toolsets, findPrograms };
}
