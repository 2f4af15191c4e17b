import { once } from 'node:events';
import { request } from 'node:http';
import { pino } from 'pino';
import { UsageError } from '../../src/lib/usage-error.ts';
import type { Route } from '../../src/web/route.ts';
import { startWebServer, type WebServer } from '../../src/web/server.ts';

const logged: string[] = [];
const log = pino({}, { write: (line) => logged.push(line) });
const routes: Route[] = [
  { method: 'POST', path: '/echo', handle: async ({ body }) => ({ status: 200, body: String(await body(10)) }) },
  { method: 'GET', path: '/hello', handle: async ({ url }) => ({ status: 200, body: `héllo ${url.search}` }) },
  { method: 'GET', path: '/broken', handle: () => Promise.reject(new Error('the database is down')) },
  { method: 'GET', path: '/things/:id', handle: async ({ params }) => ({ status: 200, body: params.id }) },
  { method: 'GET', path: '/things/all', handle: async () => ({ status: 200, body: 'every one' }) },
];

let server: WebServer;
beforeAll(async () => {
  server = await startWebServer({ host: '127.0.0.1', port: 0, log, routes });
});
afterAll(() => server.close());

test('requests are routed by method and path', async () => {
  expect(await (await fetch(`${server.url}/hello/?a=1`)).text()).toBe('héllo ?a=1');
  expect(await (await fetch(`${server.url}/echo`, { method: 'POST', body: '0123456789' })).text()).toBe('0123456789');
  expect((await fetch(`${server.url}/hello`, { method: 'HEAD' })).status).toBe(200);
  expect((await fetch(`${server.url}//other/hello`)).status).toBe(404);
  const wrongMethod = await fetch(`${server.url}/echo`);
  expect([wrongMethod.status, wrongMethod.headers.get('allow')]).toEqual([405, 'POST']);
});

test.each([
  ['declared', { 'content-length': '1000000' }, 'x'],
  ['streamed', { 'transfer-encoding': 'chunked' }, 'x'.repeat(11)],
])('a body %s as too large is refused before it ends', async (_, headers, start) => {
  const upload = request(`${server.url}/echo`, { method: 'POST', headers });
  upload.write(start);
  const [response] = await once(upload, 'response');
  upload.destroy();
  expect(response.statusCode).toBe(413);
});

test('an error is logged without the query, and the client is told nothing', async () => {
  const response = await fetch(`${server.url}/broken?token=hush`);
  expect([response.status, await response.text()]).toEqual([500, '']);
  expect(logged).toEqual([expect.stringContaining('the database is down')]);
  expect(logged.join()).not.toContain('hush');
});

test('a port in use is for the operator to mend', async () => {
  const second = startWebServer({ host: '127.0.0.1', port: Number(new URL(server.url).port), log, routes });
  await expect(second).rejects.toThrow(UsageError);
  await expect(second).rejects.toThrow('set PORT');
});

test('a parameter takes one segment, and yields to an exact path', async () => {
  const open = (path) => fetch(`${server.url}/things/${path}`);
  expect(await (await open('a%2Fb%20c/')).text()).toBe('a/b c');
  expect(await (await open('all')).text()).toBe('every one');
  for (const path of ['', 'a/b', '%ff', 'a%00']) expect((await open(path)).status).toBe(404);
});

describe('a streamed body', () => {
  function serve(path, generate) {
    server.add([{ method: 'GET', path, handle: async () => ({ status: 200, stream: generate() }) }]);
    return fetch(server.url + path);
  }

  test('is dropped when the client leaves', async () => {
    const ended = Promise.withResolvers();
    const response = await serve('/long', async function* () {
      let chunks = 0;
      try {
        for (; chunks < 10_000; chunks++) yield 'x'.repeat(65_536);
      } finally {
        ended.resolve(chunks);
      }
    });
    await response.body.cancel();
    expect(await ended.promise).toBeLessThan(10_000);
  });

  test('that fails cannot be taken for a whole one', async () => {
    const seen = Promise.withResolvers();
    const response = await serve('/failing', async function* () {
      yield 'the first line\n';
      await seen.promise;
      throw new Error('the database is down');
    });
    seen.resolve();
    await expect(response.text()).rejects.toThrow('terminated');
  });
});
