import path from 'node:path';
import { Readable } from 'node:stream';
import pLimit from 'p-limit';
import type { Cache } from '../lib/cache.ts';
import { rejectInvalid } from './command.ts';
import { identify } from './host-toolchains.ts';
import { CHECKOUT, HOME, type Isolation, PROBE_TIMEOUT_MS, type Volume } from './isolation.ts';
import type { Lease } from './lease.ts';
import { DiskQuota } from './limits.ts';
import type { Toolset, Toolsets } from './toolsets.ts';
import type {
  Command,
  CommandResult,
  HostPrograms,
  Installed,
  Running,
  Sandbox,
  SandboxProvider,
  SnapshotKey,
  Tools,
} from './types.ts';
import type { Volumes } from './volumes.ts';

export interface CachingSandboxProvider extends SandboxProvider {
  readonly snapshots: Cache;
}

export interface ProviderDeps extends Pick<SandboxProvider, 'conda'> {
  readonly isolation: Isolation;
  readonly toolsets: Toolsets;
  readonly volumes: Volumes;
  readonly lease: Lease;
  readonly diskBytes: number;
  /** Added to every command. */
  readonly env: Command['env'];
  /** Returns what a sandbox needs in order to run these programs, or null if the first is known to be missing. */
  findPrograms(names: readonly string[]): Promise<HostPrograms | null>;
}

interface SandboxDeps extends ProviderDeps {
  readonly tools: Tools;
  readonly toolset: Toolset;
  onClosed(): void;
}

const NO_TOOLS: Tools = { programs: {}, paths: [], env: {}, installEnv: {}, registryClients: [] };

/** Closing the provider closes its sandboxes and releases the lease. */
export function createSandboxProvider(deps: ProviderDeps): CachingSandboxProvider {
  const { isolation, volumes, lease } = deps;
  const sandboxes = new Set<Sandbox>();
  const answers = new Map<string, Promise<CommandResult>>();
  const pending = new Set<Promise<unknown>>();
  const lifetime = new AbortController();
  let closing: Promise<void> | undefined;

  function adopt(volume: Volume, signal: AbortSignal, tools: Tools, toolset: Toolset): Sandbox {
    const onClosed = (): void => void sandboxes.delete(sandbox);
    const sandbox = createSandbox({ ...deps, tools, toolset, onClosed }, volume, signal);
    sandboxes.add(sandbox);
    return sandbox;
  }

  async function whileOpen<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const combinedSignal = AbortSignal.any([signal, lifetime.signal]);
    combinedSignal.throwIfAborted();
    const result = work(combinedSignal);
    pending.add(result);
    return result.finally(() => pending.delete(result));
  }

  function open(signal: AbortSignal, image?: string | null, tools = NO_TOOLS): Promise<Sandbox> {
    return whileOpen(signal, async () => {
      const toolset = await deps.toolsets.of(tools);
      return adopt(await volumes.create(image), signal, tools, toolset);
    });
  }

  async function ask(script: string, programs: HostPrograms, image?: string | null): Promise<CommandResult> {
    const sandbox = await open(lifetime.signal, image, { ...NO_TOOLS, ...programs });
    return sandbox.run({ argv: ['sh', '-c', script], timeoutMs: PROBE_TIMEOUT_MS }).finally(sandbox.close);
  }

  async function findInstalled(
    names: readonly string[],
    script: string,
    image?: string | null,
  ): Promise<Installed | null> {
    const programs = await deps.findPrograms(names);
    if (!programs) return null;
    const key = JSON.stringify([await volumes.toolchainId(image), await identify(programs), script]);
    const answer = answers.get(key) ?? ask(script, programs, image);
    answers.set(key, answer);
    const { exitCode, stdout, stderr } = await answer.catch((error: unknown) => {
      answers.delete(key);
      throw error;
    });
    // A machine that was too busy to answer may answer the next time.
    if (exitCode === null) answers.delete(key);
    return exitCode === 0 ? { ...programs, printed: `${stdout}${stderr}` } : null;
  }

  async function close(): Promise<void> {
    lifetime.abort(new Error('The sandbox is closed'));
    await Promise.allSettled(pending);
    await Promise.allSettled([...sandboxes].map((sandbox) => sandbox.close()));
    await lease.release();
  }

  return {
    kind: isolation.kind,
    snapshots: volumes.cache,
    toolchainId: (image) => volumes.toolchainId(image),
    conda: deps.conda,
    findInstalled,
    open,
    noteOf: (key, image) => volumes.noteOf(key, image),
    restore: (key, signal, image, tools = NO_TOOLS) =>
      whileOpen(signal, async (combinedSignal) => {
        const toolset = await deps.toolsets.of(tools);
        const volume = await volumes.restore(key, combinedSignal, image);
        return volume && adopt(volume, signal, tools, toolset);
      }),
    forget: (repositoryId) => whileOpen(lifetime.signal, () => volumes.forget(repositoryId)),
    close: () => (closing ??= close()),
  };
}

function createSandbox(deps: SandboxDeps, initialVolume: Volume, callerSignal: AbortSignal): Sandbox {
  const { isolation, volumes, diskBytes, env, tools, toolset, onClosed } = deps;
  const lifetime = new AbortController();
  const signal = AbortSignal.any([callerSignal, lifetime.signal]);
  const backgroundCommands = new Set<Running>();
  const lock = pLimit(1);
  let volume = initialVolume;
  let quota = new DiskQuota(volume.files, diskBytes);
  let closing: Promise<void> | undefined;

  /** Runs `work` alone, because each command mounts the volume, and two overlay mounts at once would corrupt it. */
  function exclusively<T>(work: () => Promise<T>): Promise<T> {
    return lock(() => {
      signal.throwIfAborted();
      return work();
    });
  }

  function abort(): void {
    lifetime.abort(new Error('The sandbox is closed'));
  }

  async function execute(command: Command, stopSignal: AbortSignal): Promise<CommandResult> {
    const withEnv = {
      ...command,
      env: { ...env, ...tools.env, ...(command.network && tools.installEnv), ...command.env },
    };
    return (
      rejectInvalid(withEnv) ??
      quota.guard(stopSignal, (quotaSignal) => isolation.run(volume, withEnv, quotaSignal, toolset))
    );
  }

  async function run(command: Command): Promise<CommandResult> {
    const stream = command.stdin instanceof Readable ? command.stdin : undefined;
    // Ignore the stream's errors while the command waits for the lock. They are reported once it runs.
    stream?.on('error', () => {});
    try {
      return await exclusively(() => execute(command, signal));
    } finally {
      stream?.destroy();
    }
  }

  function start(command: Command): Promise<Running> {
    return exclusively(async () => {
      volume = await volumes.flatten(volume, signal);
      quota = new DiskQuota(volume.files, diskBytes);
      const stopped = new AbortController();
      const stopSignal = AbortSignal.any([signal, stopped.signal]);
      const ended = execute(command, stopSignal).catch((error: unknown) =>
        stopSignal.aborted ? null : Promise.reject(error),
      );
      const running = { ended, stop: (): void => stopped.abort() };
      backgroundCommands.add(running);
      void Promise.allSettled([ended]).then(() => backgroundCommands.delete(running));
      return running;
    });
  }

  async function stopAll(): Promise<void> {
    for (const running of backgroundCommands) running.stop();
    await Promise.allSettled([...backgroundCommands].map(({ ended }) => ended));
  }

  function snapshot(key: SnapshotKey, note = ''): Promise<void> {
    return exclusively(async () => {
      await stopAll();
      await volumes.snapshot(volume, key, note, signal).finally(abort);
    }).finally(close);
  }

  function close(): Promise<void> {
    abort();
    closing ??= lock(stopAll)
      .then(() => volumes.remove(volume))
      .finally(onClosed);
    return closing;
  }

  const mountPoint = isolation.mountPoint(volume);
  return { root: path.join(mountPoint, CHECKOUT), home: path.join(mountPoint, HOME), run, start, snapshot, close };
}
