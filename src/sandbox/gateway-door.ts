import { once } from 'node:events';
import { type AddressInfo, createServer, type ListenOptions, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { withSocketFile } from './socket-file.ts';
import { type Command, GATEWAY_URL } from './types.ts';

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
export function doorOnSocket<T>(scratch: string, accept: Accept, use: (socket: string) => Promise<T>): Promise<T> {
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
