// A company's proxy: it wants a password, and answers for each host with a certificate from a private authority.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import path from 'node:path';
import { createSecureContext, TLSSocket } from 'node:tls';
import { createAuthority } from '../../src/sandbox/egress/authority.ts';

export const PROXY_PASSWORD = 'canary@word';

/** `ports` maps names to plain loopback servers. The names resolve nowhere, so a call that skips the proxy fails. */
export async function startCompanyProxy(folder: string, ports: Record<string, number>) {
  const authority = await createAuthority();
  const caFile = path.join(folder, 'company-ca.pem');
  writeFileSync(caFile, authority.certificate);
  const sockets: Socket[] = [];
  /** Each CONNECT, as its status and its target. */
  const log: string[] = [];

  const server = http.createServer((_request, response) => response.writeHead(405).end());
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  server.on('connect', async ({ url = '', headers }, client: Socket) => {
    const [host = '', port] = url.split(':');
    const isKnown = headers['proxy-authorization'] === `Basic ${btoa(`me:${PROXY_PASSWORD}`)}`;
    const status = isKnown ? (ports[host] ? 200 : 403) : 407;
    log.push(`${status} ${url}`);
    const statusLine = `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n`;
    if (status !== 200) {
      client.resume().end(`${statusLine}Proxy-Authenticate: Basic realm="company"\r\nConnection: close\r\n\r\n`);
      return;
    }
    const secureContext = createSecureContext(await authority.issue(host));
    client.write(`${statusLine}\r\n`);
    const near = port === '443' ? new TLSSocket(client, { isServer: true, secureContext }) : client;
    const far = connect(ports[host] ?? 0, '127.0.0.1');
    for (const side of [near, far]) sockets.push(side.on('error', () => [near, far].map((each) => each.destroy())));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    caFile,
    log,
    url: `http://me:${encodeURIComponent(PROXY_PASSWORD)}@${address}`,
    wrongUrl: `http://me:wrong-canary@${address}`,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
