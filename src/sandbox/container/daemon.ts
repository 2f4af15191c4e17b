import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import { z } from 'zod';
import { type Listeners, splitFrames } from './frames.ts';

/** Its value is the folder that the container's maker holds for as long as it lives. */
const LEASE_LABEL = 'redgreen.lease';
const GONE = 404;
const Stats = z.object({ pids_stats: z.object({ current: z.number() }) });

export interface Running {
  readonly id: string;
  /** Ending it ends the container's standard input. */
  readonly stdin: Duplex;
  /** Settles once the container has stopped and all its output is read. */
  exited(): Promise<number>;
  /** With threads. */
  countProcesses(): Promise<number>;
  /** Settles once no process of it is left. Harmless to repeat. */
  remove(): Promise<void>;
}

/** Docker or Podman, as far as one process uses it. */
export class Daemon {
  readonly #docker: Docker;
  readonly #scratch: string;

  constructor(docker: Docker, scratch: string) {
    this.#docker = docker;
    this.#scratch = scratch;
  }

  async start(options: Docker.ContainerCreateOptions, listeners: Listeners): Promise<Running> {
    const container = await this.#docker.createContainer({
      ...options,
      ...{ AttachStdin: true, AttachStdout: true, AttachStderr: true, OpenStdin: true, StdinOnce: true },
      Labels: { [LEASE_LABEL]: this.#scratch },
    });
    let removing: Promise<void> | undefined;
    try {
      const stream = await attach(container);
      const drained = new Promise((resolve) => stream.once('end', resolve).once('close', resolve));
      // A container is free to exit without reading its input.
      stream.on('error', () => {}).on('data', splitFrames(listeners));
      await container.start().catch((error) => {
        stream.destroy();
        throw error;
      });
      return {
        id: container.id,
        stdin: stream,
        exited: () => drained.then(() => container.wait()).then(({ StatusCode }) => Number(StatusCode)),
        countProcesses: async () =>
          Stats.parse(await container.stats({ stream: false, 'one-shot': true })).pids_stats.current,
        remove: () => (removing ??= remove(container).finally(() => stream.destroy())),
      };
    } catch (error) {
      await remove(container);
      throw error;
    }
  }

  /** Removes the containers of processes that shared this data folder and have died. */
  async sweep(): Promise<void> {
    const listed = await this.#docker.listContainers({ all: true, filters: { label: [LEASE_LABEL] } });
    const abandoned = listed.flatMap(({ Id, Labels }) => {
      const lease = Labels[LEASE_LABEL] ?? '';
      const isAbandoned = path.dirname(lease) === path.dirname(this.#scratch) && !existsSync(lease);
      return isAbandoned ? [this.#docker.getContainer(Id)] : [];
    });
    // Podman keeps a relay until the container that shares its network is gone, so that takes a second round.
    await Promise.allSettled(abandoned.map(remove));
    await Promise.all(abandoned.map(remove));
  }
}

/** Through the modem, because dockerode's own `attach` sends its options as a body, which can become input. */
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
  // Podman's forced removal first waits for a polite stop. This fails if the container has stopped already.
  await container.kill().catch(() => {});
  await container.remove({ force: true, v: true }).catch((error: { statusCode?: number }) => {
    if (error.statusCode !== GONE) throw error;
  });
}
