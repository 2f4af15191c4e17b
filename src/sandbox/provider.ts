import path from 'node:path';
import { Readable } from 'node:stream';
import pLimit from 'p-limit';
import type { Cache } from '../lib/cache.ts';
import { rejectInvalid } from './command.ts';
import { CHECKOUT, HOME, type Isolation, type Volume } from './isolation.ts';
import type { Lease } from './lease.ts';
import { DiskQuota } from './limits.ts';
import type { Command, CommandResult, Running, Sandbox, SandboxProvider, SnapshotKey } from './types.ts';
import type { Volumes } from './volumes.ts';

export interface CachingSandboxProvider extends SandboxProvider {
  readonly snapshots: Cache;
}

interface SandboxDeps {
  readonly isolation: Isolation;
  readonly volumes: Volumes;
  readonly diskBytes: number;
  readonly env: Command['env'];
  onClosed(): void;
}

/** `env` is added to every command. Closing the provider closes its sandboxes and releases the lease. */
export function createSandboxProvider(
  isolation: Isolation,
  volumes: Volumes,
  lease: Lease,
  diskBytes: number,
  env: Command['env'],
): CachingSandboxProvider {
  const sandboxes = new Set<Sandbox>();
  const pending = new Set<Promise<unknown>>();
  const lifetime = new AbortController();
  let closing: Promise<void> | undefined;

  function adopt(volume: Volume, signal: AbortSignal): Sandbox {
    const onClosed = (): void => void sandboxes.delete(sandbox);
    const sandbox = createSandbox({ isolation, volumes, diskBytes, env, onClosed }, volume, signal);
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
    open: (signal, image) => whileOpen(signal, async () => adopt(await volumes.create(image), signal)),
    restore: (key, signal, image) =>
      whileOpen(signal, async (combinedSignal) => {
        const volume = await volumes.restore(key, combinedSignal, image);
        return volume && adopt(volume, signal);
      }),
    forget: (repositoryId) => whileOpen(lifetime.signal, () => volumes.forget(repositoryId)),
    close: () => (closing ??= close()),
  };
}

function createSandbox(deps: SandboxDeps, initialVolume: Volume, callerSignal: AbortSignal): Sandbox {
  const { isolation, volumes, diskBytes, env, onClosed } = deps;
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
    const withEnv = { ...command, env: { ...env, ...command.env } };
    return (
      rejectInvalid(withEnv) ?? quota.guard(stopSignal, (quotaSignal) => isolation.run(volume, withEnv, quotaSignal))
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

  function snapshot(key: SnapshotKey): Promise<void> {
    return exclusively(async () => {
      await stopAll();
      await volumes.snapshot(volume, key, signal).finally(abort);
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
