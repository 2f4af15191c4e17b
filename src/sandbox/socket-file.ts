import { randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { ListenOptions } from 'node:net';
import path from 'node:path';

/** Lends a new socket's path, and the options to listen on it. `folder` must be private: the socket is open to all. */
export async function withSocketFile<T>(
  folder: string,
  use: (socket: string, listen: ListenOptions) => Promise<T>,
): Promise<T> {
  const name = `${randomUUID()}.sock`;
  // A socket's path may have 107 bytes. Through a descriptor it is short however deep the folder lies.
  await using handle = await open(folder);
  const listen = { path: `/proc/self/fd/${handle.fd}/${name}`, readableAll: true, writableAll: true };
  return await use(path.join(folder, name), listen);
}
