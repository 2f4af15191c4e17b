import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { readProxies } from '../../../src/lib/proxy.ts';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import type { Route } from '../../../src/sandbox/egress/dial.ts';
import { Keyring } from '../../../src/sandbox/egress/keyring.ts';
import { PathTokens } from '../../../src/sandbox/egress/path-tokens.ts';
import { parseAllowRule } from '../../../src/sandbox/egress/policy.ts';
import { type RunningProxy, startProxy } from '../../../src/sandbox/egress/proxy.ts';
import { useServers } from '../fixtures.ts';

const serve = useServers();
const proxies: RunningProxy[] = [];
afterEach(() => Promise.all(proxies.splice(0).map((proxy) => proxy.close())));

const get = (target: string) => `GET ${target} HTTP/1.1\r\nHost: elsewhere.test\r\nConnection: close\r\n\r\n`;
const tunnelTo = (authority: string) => `CONNECT ${authority} HTTP/1.1\r\n\r\n${get('/')}`;

/** Every name resolves to loopback, where the test's own server listens on `port`. */
async function proxyFor(port: number, overrides: Partial<Route> = {}) {
  const lookedUp: string[] = [];
  const route: Route = {
    policy: { registries: [{ host: 'registry.test', port }], allowed: [parseAllowRule(`files.test:${port}`)] },
    upstreams: readProxies({}),
    resolve: async (host) => {
      lookedUp.push(host);
      return [{ address: '127.0.0.1', family: 4 }];
    },
    ...overrides,
  };
  const proxy = await startProxy(route, { host: '127.0.0.1', port: 0 });
  proxies.push(proxy);
  const open = () => connect((proxy.address as AddressInfo).port, '127.0.0.1');
  const send = (request: string) => {
    const socket = open();
    socket.write(request);
    return text(socket);
  };
  return { proxy, lookedUp, open, send };
}

test('tunnels to a registry, and forwards plain requests under the name that was judged', async () => {
  const { port, requests } = await serve();
  const { proxy, send } = await proxyFor(port);
  expect(await send(tunnelTo(`Registry.Test.:${port}`))).toMatch(/^HTTP\/1.1 200 .*hello$/s);
  expect(await send(get(`http://registry.test:${port}/a%2fb?c`))).toMatch(/^HTTP\/1.1 200 .*hello$/s);
  expect(requests[1]).toMatchObject({ url: '/a%2fb?c', headers: { host: `registry.test:${port}` } });
  expect([...proxy.refusedHosts]).toEqual([]);
});

test('refuses other hosts and ports without looking them up, and names each once', async () => {
  const [registry, other] = [await serve(), await serve()];
  const { proxy, lookedUp, send } = await proxyFor(registry.port);
  const refused = [`other.test:${other.port}`, `registry.test:${other.port}`];
  for (const request of refused.flatMap((authority) => [tunnelTo(authority), get(`http://${authority}/`)])) {
    expect(await send(request)).toMatch(/^HTTP\/1.1 403/);
  }
  expect([...proxy.refusedHosts]).toEqual(refused);
  expect([...lookedUp, ...other.requests]).toEqual([]);
});

test('refuses an allowed name that resolves to an internal address', async () => {
  const { port, requests } = await serve();
  const { proxy, send } = await proxyFor(port);
  expect(await send(tunnelTo(`files.test:${port}`))).toMatch(/^HTTP\/1.1 403/);
  expect([...proxy.refusedHosts]).toEqual([`files.test:${port}`]);
  expect(requests).toEqual([]);
});

test.each([get('/'), get('ftp://registry.test/'), tunnelTo('registry.test'), tunnelTo('a@b:1'), 'nonsense\r\n\r\n'])(
  'answers 400 to a malformed request (%#)',
  async (request) => {
    const { send } = await proxyFor((await serve()).port);
    expect(await send(request)).toMatch(/^HTTP\/1.1 400/);
  },
);

test('a registry that is down is a 502 and no refusal', async () => {
  const { port } = await serve();
  const { proxy, send } = await proxyFor(port, { resolve: () => Promise.reject(new Error('no such name')) });
  expect(await send(tunnelTo(`registry.test:${port}`))).toMatch(/^HTTP\/1.1 502/);
  expect([...proxy.refusedHosts]).toEqual([]);
});

test('outlives a registry that answers nonsense', async () => {
  const { port } = await serve((request) => request.socket.end('HTTP/1.1 000 Odd\r\n\r\n'));
  const { send } = await proxyFor(port);
  expect(await send(get(`http://registry.test:${port}/`))).toBe('');
  expect(await send(get('/'))).toMatch(/^HTTP\/1.1 400/);
});

test('cuts open tunnels when it closes', async () => {
  const { port } = await serve();
  const { open } = await proxyFor(port);
  const socket = open();
  socket.write(`CONNECT registry.test:${port} HTTP/1.1\r\n\r\n`);
  await once(socket, 'data');
  await Promise.all([proxies.pop()?.close(), once(socket, 'close')]);
  expect(socket.destroyed).toBe(true);
});

test("goes through the operator's own proxy, with its credential", async () => {
  const corporate = await serve();
  corporate.server.on('connect', (request, socket) => {
    socket.resume().end(`HTTP/1.1 200 OK\r\n\r\n${request.url} ${request.headers['proxy-authorization']}`);
  });
  const upstreams = readProxies({ HTTPS_PROXY: `http://me:p%40ss@${corporate.authority}` });
  const { send } = await proxyFor(corporate.port, { upstreams });
  const authority = `registry.test:${corporate.port}`;
  expect(await send(`CONNECT ${authority} HTTP/1.1\r\n\r\n`)).toContain(`${authority} Basic ${btoa('me:p@ss')}`);
});

test('an answer that may hold a path token is read whole, and is withheld if its encoding is unknown', async () => {
  const { port, requests } = await serve(({ url = '' }, response) =>
    response.writeHead(200, { 'content-encoding': url.split('/')[2] }).end(url),
  );
  const pathTokens = new PathTokens([new URL(`http://registry.test:${port}/x7Kq2mVb/`)]);
  const { send } = await proxyFor(port, { keyring: new Keyring([], pathTokens, await createAuthority(), '') });
  const ask = (encoding: string) =>
    send(get(`http://registry.test:${port}/token1xx/${encoding}`).replace('Host', 'Range: bytes=0-4\r\nHost'));

  expect(await ask('identity')).toContain('/token1xx/identity');
  expect([requests[0].url, requests[0].headers.range]).toEqual(['/x7Kq2mVb/identity', undefined]);
  expect(await ask('unknown')).toBe('');
});
