import path from 'node:path';
import { Readable } from 'node:stream';
import type { Cache } from '../lib/cache.ts';
import { refusal } from './command.ts';
import { DiskQuota } from './disk-quota.ts';
import { CHECKOUT, HOME, type Isolation, type Volume } from './isolation.ts';
import type { Lease } from './lease.ts';
import type { Command, CommandResult, Running, Sandbox, SandboxProvider, SnapshotKey } from './types.ts';
import type { Volumes } from './volumes.ts';

export interface CachingSandboxProvider extends SandboxProvider {
  readonly snapshots: Cache;
}

/** Hands out boxes, and on closing ends those still open and gives up the lease. */
export function createSandboxProvider(
  isolation: Isolation,
  volumes: Volumes,
  lease: Lease,
  diskBytes: number,
): CachingSandboxProvider {
  const boxes = new Set<Sandbox>();
  const arriving = new Set<Promise<unknown>>();
  const lifetime = new AbortController();
  let closing: Promise<void> | undefined;

  function adopt(volume: Volume, signal: AbortSignal): Sandbox {
    const sandbox = createBox(isolation, volumes, volume, diskBytes, signal, () => boxes.delete(sandbox));
    boxes.add(sandbox);
    return sandbox;
  }

  async function whileOpen<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const either = AbortSignal.any([signal, lifetime.signal]);
    either.throwIfAborted();
    const result = work(either);
    arriving.add(result);
    return result.finally(() => arriving.delete(result));
  }

  async function close(): Promise<void> {
    lifetime.abort(new Error('The sandbox is closed'));
    await Promise.allSettled(arriving);
    await Promise.allSettled([...boxes].map((sandbox) => sandbox.close()));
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

function createBox(
  isolation: Isolation,
  volumes: Volumes,
  first: Volume,
  diskBytes: number,
  outer: AbortSignal,
  onClosed: () => void,
): Sandbox {
  const lifetime = new AbortController();
  const signal = AbortSignal.any([outer, lifetime.signal]);
  const beside = new Set<Running>();
  let volume = first;
  let quota = new DiskQuota(volume.files, diskBytes);
  let queue: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  /** Each command mounts the volume anew, and two overlay mounts of one folder at once would corrupt it. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = queue.then(() => {
      signal.throwIfAborted();
      return work();
    });
    queue = result.catch(() => {});
    return result;
  }

  function retire(): void {
    lifetime.abort(new Error('The box is closed'));
  }

  async function execute(command: Command, until: AbortSignal): Promise<CommandResult> {
    return refusal(command) ?? quota.guard(until, (guarded) => isolation.run(volume, command, guarded));
  }

  async function run(command: Command): Promise<CommandResult> {
    const stream = command.stdin instanceof Readable ? command.stdin : undefined;
    // A stream that fails while the command waits is reported when its turn comes.
    stream?.on('error', () => {});
    try {
      return await inTurn(() => execute(command, signal));
    } finally {
      stream?.destroy();
    }
  }

  function start(command: Command): Promise<Running> {
    return inTurn(async () => {
      volume = await volumes.flatten(volume, signal);
      quota = new DiskQuota(volume.files, diskBytes);
      const stopped = new AbortController();
      const until = AbortSignal.any([signal, stopped.signal]);
      const ended = execute(command, until).catch((error: unknown) => (until.aborted ? null : Promise.reject(error)));
      const running = { ended, stop: (): void => stopped.abort() };
      beside.add(running);
      void Promise.allSettled([ended]).then(() => beside.delete(running));
      return running;
    });
  }

  async function stopAll(): Promise<void> {
    for (const running of beside) running.stop();
    await Promise.allSettled([...beside].map(({ ended }) => ended));
  }

  function freeze(key: SnapshotKey): Promise<void> {
    return inTurn(async () => {
      await stopAll();
      await volumes.snapshot(volume, key, signal).finally(retire);
    }).finally(close);
  }

  function close(): Promise<void> {
    retire();
    closing ??= queue
      .then(stopAll)
      .then(() => volumes.remove(volume))
      .finally(onClosed);
    return closing;
  }

  const mountPoint = isolation.mountPoint(volume);
  return {
    root: path.join(mountPoint, CHECKOUT),
    home: path.join(mountPoint, HOME),
    run,
    start,
    snapshot: freeze,
    close,
  };
}
