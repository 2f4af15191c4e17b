import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import { z } from 'zod';

/** Its value is the leased folder of the process that created the container. */
const LEASE_LABEL = 'redgreen.lease';
const NOT_FOUND = 404;
const HEADER_BYTES = 8;
const SIZE_OFFSET = 4;
const STDOUT_FRAME_TYPE = 1;
const statsSchema = z.object({ pids_stats: z.object({ current: z.number() }) });

type OnOutput = (stream: 'stdout' | 'stderr', chunk: Buffer) => void;

export interface Container {
  readonly id: string;
  /** Writes to the container's standard input. Ending the stream closes that input. */
  readonly stdin: Duplex;
  /** Settles once the container has stopped and all its output is read. */
  exited(): Promise<number>;
  /** Includes threads. */
  countProcesses(): Promise<number>;
  /** Kills and removes the container, and settles once none of its processes is left. It is safe to call twice. */
  remove(): Promise<void>;
}

/** Starts and removes this process's containers in Docker or Podman. */
export class Daemon {
  readonly #docker: Docker;
  readonly #scratch: string;

  constructor(docker: Docker, scratch: string) {
    this.#docker = docker;
    this.#scratch = scratch;
  }

  async start(options: Docker.ContainerCreateOptions, onOutput: OnOutput): Promise<Container> {
    const container = await this.#docker.createContainer({
      ...options,
      ...{ AttachStdin: true, AttachStdout: true, AttachStderr: true, OpenStdin: true, StdinOnce: true },
      Labels: { [LEASE_LABEL]: this.#scratch },
    });
    let removing: Promise<void> | undefined;
    try {
      const stream = await attach(container);
      const drained = new Promise((resolve) => stream.once('end', resolve).once('close', resolve));
      // Ignore write errors, because a container may exit without reading its input.
      stream.on('error', () => {}).on('data', splitFrames(onOutput));
      await container.start().catch((error) => {
        stream.destroy();
        throw error;
      });
      return {
        id: container.id,
        stdin: stream,
        exited: () => drained.then(() => container.wait()).then(({ StatusCode }) => Number(StatusCode)),
        countProcesses: async () =>
          statsSchema.parse(await container.stats({ stream: false, 'one-shot': true })).pids_stats.current,
        remove: () => (removing ??= remove(container).finally(() => stream.destroy())),
      };
    } catch (error) {
      await remove(container);
      throw error;
    }
  }

  /** Removes the containers of processes that shared this data folder and have died. */
  async sweep(): Promise<void> {
    const containers = await this.#docker.listContainers({ all: true, filters: { label: [LEASE_LABEL] } });
    const abandoned = containers.flatMap(({ Id, Labels }) => {
      const lease = Labels[LEASE_LABEL] ?? '';
      const isAbandoned = path.dirname(lease) === path.dirname(this.#scratch) && !existsSync(lease);
      return isAbandoned ? [this.#docker.getContainer(Id)] : [];
    });
    // Remove twice, because Podman cannot remove a relay until the container that shares its network is gone.
    await Promise.allSettled(abandoned.map(remove));
    // Docker refuses to remove a container that another starting process is already removing.
    const unlessUnderWay = (error: Error): unknown =>
      /already in progress/.test(error.message) || Promise.reject(error);
    await Promise.all(abandoned.map((container) => remove(container).catch(unlessUnderWay)));
  }
}

/** This uses the modem, because dockerode's own `attach` sends its options as a body, which can become input. */
function attach({ id, modem }: Docker.Container): Promise<Duplex> {
  const request = {
    path: `/containers/${id}/attach?`,
    method: 'POST',
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    isStream: true,
    hijack: true,
    statusCodes: { 200: true },
  };
  return new Promise((resolve, reject) => {
    modem.dial(request, (error: Error | null, stream: unknown) => (error ? reject(error) : resolve(stream as Duplex)));
  });
}

async function remove(container: Docker.Container): Promise<void> {
  // Kill first, or Podman waits for a graceful stop. Killing a stopped container fails, which is harmless.
  await container.kill().catch(() => {});
  await container.remove({ force: true, v: true }).catch((error: { statusCode?: number }) => {
    if (error.statusCode !== NOT_FOUND) throw error;
  });
}

/** Splits a container's multiplexed stream into its two outputs, without buffering a frame. */
export function splitFrames(onOutput: OnOutput): (chunk: Buffer) => void {
  const header = Buffer.alloc(HEADER_BYTES);
  let filled = 0;
  let remaining = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      if (remaining > 0) {
        const part = chunk.subarray(at, at + remaining);
        onOutput(header[0] === STDOUT_FRAME_TYPE ? 'stdout' : 'stderr', part);
        at += part.length;
        remaining -= part.length;
        continue;
      }
      const copied = chunk.copy(header, filled, at);
      at += copied;
      filled = (filled + copied) % HEADER_BYTES;
      if (filled === 0) remaining = header.readUInt32BE(SIZE_OFFSET);
    }
  };
}
