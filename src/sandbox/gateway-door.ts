import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { type AddressInfo, createServer, type ListenOptions, type Server } from 'node:net';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { type Command, GATEWAY_URL } from '../domain/sandbox.ts';

type Accept = (client: Duplex) => void;

/** The same command, told where its gateway is. */
export function withGatewayAt(url: string, command: Command): Command {
  const fill = (text: string): string => text.replaceAll(GATEWAY_URL, url);
  const variables = Object.entries(command.env ?? {}).map(([name, value]) => [name, fill(value)]);
  return { ...command, argv: command.argv.map(fill), env: Object.fromEntries(variables) };
}

export function doorOnLoopback<T>(accept: Accept, use: (url: string) => Promise<T>): Promise<T> {
  return whileListening({ host: '127.0.0.1', port: 0 }, accept, (server) =>
    use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
}

/** `scratch` must be a private folder, since the socket itself is open to any user. */
export async function doorOnSocket<T>(
  scratch: string,
  accept: Accept,
  use: (socket: string) => Promise<T>,
): Promise<T> {
  const name = `${randomUUID()}.sock`;
  // A socket's path may have 107 bytes. Through a descriptor it is short however deep the folder lies.
  await using folder = await open(scratch);
  const listen = { path: `/proc/self/fd/${folder.fd}/${name}`, readableAll: true, writableAll: true };
  return await whileListening(listen, accept, () => use(path.join(scratch, name)));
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
