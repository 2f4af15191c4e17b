import { once } from 'node:events';
import { request } from 'node:http';
import { Hono } from 'hono';
import { pino } from 'pino';
import { UsageError } from '../../src/lib/usage-error.ts';
import { requireAdminToken } from '../../src/web/auth/admin-token.ts';
import { hashAdminToken } from '../../src/web/auth/secrets.ts';
import type { WebhookDelivery, WebhookResult } from '../../src/web/ports.ts';
import { limitBody, startWebServer, streamBody, type WebServer } from '../../src/web/server.ts';
import { MAX_WEBHOOK_BYTES, webhookRoute } from '../../src/web/webhook-route.ts';

const TOKEN = 'a token with spaces, and marks!';

let logged: string[];
const log = pino({}, { write: (line) => logged.push(line) });
const routes = [
  new Hono()
    .post('/echo', limitBody(10), async (c) => c.text(await c.req.text()))
    .get('/hello', (c) => c.text(`héllo ${new URL(c.req.url).search}`))
    .get('/broken', () => Promise.reject(new Error('the database is down')))
    .get(
      '/private',
      requireAdminToken(async () => hashAdminToken(TOKEN)),
      (c) => c.text('welcome'),
    )
    .get('/things/:id', (c) => c.text(c.req.param('id'))),
];

let server: WebServer;
beforeAll(async () => {
  server = await startWebServer({ host: '127.0.0.1', port: 0, log, routes });
});
beforeEach(() => {
  logged = [];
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

test('a body of undeclared length is read whole', async () => {
  const body = ReadableStream.from([Buffer.from('01234'), Buffer.from('56789')]);
  expect(await (await fetch(`${server.url}/echo`, { method: 'POST', body, duplex: 'half' })).text()).toBe('0123456789');
});

test.each([{ 'content-length': '9' }, { 'transfer-encoding': 'chunked' }])(
  'an upload with %j that the client abandons is not logged as an error',
  async (headers) => {
    const [arrived, ended] = [Promise.withResolvers(), Promise.withResolvers()];
    const path = `/upload-${Object.keys(headers)}`;
    const watch = (_, next) => {
      arrived.resolve();
      return next().finally(ended.resolve);
    };
    server.add(new Hono().post(path, watch, limitBody(10), async (c) => c.text(await c.req.text())));
    const upload = request(server.url + path, { method: 'POST', headers }).on('error', () => {});
    upload.write('x');
    await arrived.promise;
    upload.destroy();
    await ended.promise;
    expect(logged).toEqual([]);
  },
);

test.each(['/hello', '/nowhere', '/broken'])('the response to %s is neither cached nor sniffed', async (path) => {
  const { headers } = await fetch(server.url + path);
  expect([headers.get('cache-control'), headers.get('x-content-type-options')]).toEqual(['no-store', 'nosniff']);
});

test('the admin token is accepted as a bearer token, whatever its characters', async () => {
  const statusWith = async (headers) => (await fetch(`${server.url}/private`, { headers })).status;
  const attempts = [{}, { authorization: 'Bearer no' }, { authorization: `bearer ${TOKEN}` }];
  expect(await Promise.all(attempts.map(statusWith))).toEqual([401, 401, 200]);
});

test('an error is logged without the query, and the client is told nothing', async () => {
  const response = await fetch(`${server.url}/broken?token=hush`);
  expect([response.status, await response.text()]).toEqual([500, '']);
  expect(logged).toEqual([expect.stringContaining('the database is down')]);
  expect(logged.join()).not.toContain('hush');
});

test('a port in use is reported as a usage error', async () => {
  const second = startWebServer({ host: '127.0.0.1', port: Number(new URL(server.url).port), log, routes });
  await expect(second).rejects.toThrow(UsageError);
  await expect(second).rejects.toThrow('set PORT');
});

test('a parameter takes one segment, and never contains a NUL', async () => {
  const open = (path) => fetch(`${server.url}/things/${path}`);
  expect(await (await open('a%2Fb%20c/')).text()).toBe('a/b c');
  for (const path of ['', 'a/b', 'a%00']) expect((await open(path)).status).toBe(404);
});

describe('a streamed body', () => {
  function serve(path, generate) {
    server.add(new Hono().get(path, (c) => c.body(streamBody(c.env, generate(), log))));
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

  test('that fails cannot be mistaken for a complete one', async () => {
    const seen = Promise.withResolvers();
    const response = await serve('/failing', async function* () {
      yield 'the first line\n';
      await seen.promise;
      throw new Error('the database is down');
    });
    seen.resolve();
    await expect(response.text()).rejects.toThrow('terminated');
    expect(logged).toEqual([expect.stringContaining('the database is down')]);
  });
});

describe('the webhook route', () => {
  const HEADERS = { 'x-github-delivery': 'a-1', 'x-github-event': 'issues', 'x-hub-signature-256': 'sha256=0' };

  let received: WebhookDelivery[];
  let receipt: WebhookResult = 'accepted';

  beforeAll(() => {
    const receive = async (delivery: WebhookDelivery) => {
      received.push(delivery);
      return receipt;
    };
    server.add(webhookRoute(receive));
  });
  beforeEach(() => {
    received = [];
  });

  async function deliver(body: Buffer, headers: Record<string, string> = HEADERS) {
    const response = await fetch(`${server.url}/api/github/webhooks`, { method: 'POST', headers, body });
    return [response.status, await response.text()];
  }

  test.each([
    ['accepted', 202],
    ['bad-signature', 401],
    ['malformed', 400],
    ['not-ready', 503],
  ] as const)('%s is a bare %i', async (given, status) => {
    receipt = given;
    const body = Buffer.from([0x7b, 0xff, 0x7d]);
    expect(await deliver(body)).toEqual([status, '']);
    expect(received).toEqual([{ id: 'a-1', event: 'issues', signature: 'sha256=0', body }]);
  });

  test('a delivery over 25 MB, or without a valid id and event, goes no further', async () => {
    expect(await deliver(Buffer.alloc(MAX_WEBHOOK_BYTES + 1))).toEqual([413, '']);
    expect(await deliver(Buffer.from('{}'), {})).toEqual([400, '']);
    expect(await deliver(Buffer.from('{}'), { ...HEADERS, 'x-github-delivery': 'x'.repeat(200) })).toEqual([400, '']);
    expect(received).toEqual([]);
  });
});
