// Short-lived servers through which one command reaches its gateway or the egress proxy.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { type AddressInfo, createServer, type ListenOptions, type Server } from 'node:net';
import path from 'node:path';
import type { Duplex } from 'node:stream';

type Accept = (client: Duplex) => void;

/** The loopback port inside a sandbox that leads out. The kernel assigns only lower ones, so it is never in use. */
export const PROXY_PORT = 63_128;
export const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;

export function serveOnLoopback<T>(accept: Accept, use: (url: string) => Promise<T>): Promise<T> {
  return whileListening({ host: '127.0.0.1', port: 0 }, accept, (server) =>
    use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
}

/** `scratch` must be a private folder, since the socket itself is open to any user. */
export function serveOnSocket<T>(scratch: string, accept: Accept, use: (socket: string) => Promise<T>): Promise<T> {
  return withSocketFile(scratch, (socket, listen) => whileListening(listen, accept, () => use(socket)));
}

async function whileListening<T>(
  where: ListenOptions,
  accept: Accept,
  use: (server: Server) => Promise<T>,
): Promise<T> {
  const server = createServer(accept).listen(where);
  await once(server, 'listening');
  try {
    return await use(server);
  } finally {
    server.close();
  }
}

/** Passes `use` a new socket's path and the options to listen on it. `folder` must be private: any user may connect. */
export async function withSocketFile<T>(
  folder: string,
  use: (socket: string, listen: ListenOptions) => Promise<T>,
): Promise<T> {
  const name = `${randomUUID()}.sock`;
  // A socket's path may have 107 bytes. Through a descriptor it is short however deep the folder is.
  await using handle = await open(folder);
  const listen = { path: `/proc/self/fd/${handle.fd}/${name}`, readableAll: true, writableAll: true };
  return await use(path.join(folder, name), listen);
}
