import { pino } from 'pino';
import type { WebhookDelivery, WebhookResult } from '../../src/web/ports.ts';
import { startWebServer, type WebServer } from '../../src/web/server.ts';
import { MAX_WEBHOOK_BYTES, webhookRoute } from '../../src/web/webhook-route.ts';

const HEADERS = { 'x-github-delivery': 'a-1', 'x-github-event': 'issues', 'x-hub-signature-256': 'sha256=0' };

let server: WebServer;
let received: WebhookDelivery[];
let receipt: WebhookResult = 'accepted';

beforeAll(async () => {
  const receive = async (delivery: WebhookDelivery) => {
    received.push(delivery);
    return receipt;
  };
  const routes = [webhookRoute(receive)];
  server = await startWebServer({ host: '127.0.0.1', port: 0, log: pino({ enabled: false }), routes });
});
beforeEach(() => {
  received = [];
});
afterAll(() => server.close());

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

test('a delivery over 25 MB, or without a sound id and event, goes no further', async () => {
  expect(await deliver(Buffer.alloc(MAX_WEBHOOK_BYTES + 1))).toEqual([413, '']);
  expect(await deliver(Buffer.from('{}'), {})).toEqual([400, '']);
  expect(await deliver(Buffer.from('{}'), { ...HEADERS, 'x-github-delivery': 'x'.repeat(200) })).toEqual([400, '']);
  expect(received).toEqual([]);
});
