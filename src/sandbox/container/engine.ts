// How Docker, Docker Desktop and Podman differ, and what to do when one of them does not work.

import { z } from 'zod';
import { oneLine } from '../../lib/format.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { USER_ID } from '../isolation.ts';

export const engineSchema = z.looseObject({
  NCPU: z.number().positive(),
  SecurityOptions: z.array(z.string()).nullish(),
  Rootless: z.boolean().nullish(),
  CgroupVersion: z.string().nullish(),
  KernelVersion: z.string().nullish(),
});
export type Engine = z.infer<typeof engineSchema>;

/** Docker reports rootless mode as a security option, and Podman in the `Rootless` field. */
export function isRootless(engine: Engine): boolean {
  return engine.Rootless === true || hasOption(engine, 'rootless');
}

/**
 * Picks a user whose files this process can remove. A container's root is the operator on the host under a rootless
 * daemon, and in Docker Desktop's own virtual machine, where shared files may belong to root whoever asks. Under WSL,
 * Docker Desktop runs on another kernel, and owners are kept.
 */
export function chooseUser(engine: Engine): { uid: number; gid: number; owner: number | null } {
  if (isRootless(engine) || engine.KernelVersion?.includes('linuxkit')) return { uid: 0, gid: 0, owner: null };
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  return uid === 0 ? { uid: USER_ID, gid: USER_ID, owner: USER_ID } : { uid, gid, owner: null };
}

export function unreachableEngine(socket: string, cause: NodeJS.ErrnoException): UsageError {
  const remedy =
    cause.code === 'EACCES'
      ? "add this user to the socket's group, usually `docker`, and log in again"
      : 'start Docker or Podman, or correct AGENT_CONTAINER_SOCKET (`docker context ls` shows the socket of Docker Desktop)';
  return new UsageError(`No container daemon answers at ${socket} (${oneLine(cause.message)}): ${remedy}.`, { cause });
}

export function brokenContainer(engine: Engine, error: string): UsageError {
  return new UsageError(`A test container does not work (${error}): ${remedyFor(engine, error)}.`);
}

function remedyFor(engine: Engine, error: string): string {
  const isDenied = /permission denied/i.test(error);
  if (/mounts denied/i.test(error)) return "add AGENT_DATA_DIR to Docker Desktop's shared folders, under Resources";
  if (isDenied && hasOption(engine, 'userns')) return 'use a rootless daemon, or one without `userns-remap`';
  if (isDenied && hasOption(engine, 'selinux')) return 'run `chcon -R -t container_file_t` on AGENT_DATA_DIR';
  return 'the image needs sh, timeout, git and rg, and the daemon must see AGENT_DATA_DIR at the same path';
}

function hasOption({ SecurityOptions }: Engine, name: string): boolean {
  return (SecurityOptions ?? []).includes(`name=${name}`);
}
