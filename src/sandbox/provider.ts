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
    const either = AbortSignal.any([signal, lifetime.signal]);
    either.throwIfAborted();
    const result = work(either);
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
      whileOpen(signal, async (either) => {
        const volume = await volumes.restore(key, either, image);
        return volume && adopt(volume, signal);
      }),
    forget: (repositoryId) => whileOpen(lifetime.signal, () => volumes.forget(repositoryId)),
    close: () => (closing ??= close()),
  };
}

function createSandbox(deps: SandboxDeps, first: Volume, outer: AbortSignal): Sandbox {
  const { isolation, volumes, diskBytes, env, onClosed } = deps;
  const lifetime = new AbortController();
  const signal = AbortSignal.any([outer, lifetime.signal]);
  const background = new Set<Running>();
  const lock = pLimit(1);
  let volume = first;
  let quota = new DiskQuota(volume.files, diskBytes);
  let closing: Promise<void> | undefined;

  /** Each command mounts the volume again, and two overlay mounts of one folder at once would corrupt it. */
  function exclusively<T>(work: () => Promise<T>): Promise<T> {
    return lock(() => {
      signal.throwIfAborted();
      return work();
    });
  }

  function abort(): void {
    lifetime.abort(new Error('The sandbox is closed'));
  }

  async function execute(command: Command, until: AbortSignal): Promise<CommandResult> {
    const full = { ...command, env: { ...env, ...command.env } };
    return rejectInvalid(full) ?? quota.guard(until, (guarded) => isolation.run(volume, full, guarded));
  }

  async function run(command: Command): Promise<CommandResult> {
    const stream = command.stdin instanceof Readable ? command.stdin : undefined;
    // A stream that fails while the command waits is reported when its turn comes.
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
      const until = AbortSignal.any([signal, stopped.signal]);
      const ended = execute(command, until).catch((error: unknown) => (until.aborted ? null : Promise.reject(error)));
      const running = { ended, stop: (): void => stopped.abort() };
      background.add(running);
      void Promise.allSettled([ended]).then(() => background.delete(running));
      return running;
    });
  }

  async function stopAll(): Promise<void> {
    for (const running of background) running.stop();
    await Promise.allSettled([...background].map(({ ended }) => ended));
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
