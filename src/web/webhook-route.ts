import { Hono } from 'hono';
import type { WebhookDelivery, WebhookResult } from './ports.ts';
import { limitBody } from './server.ts';

export const WEBHOOK_PATH = '/api/github/webhooks';
/** GitHub sends nothing larger. */
export const MAX_WEBHOOK_BYTES = 25 * 1024 * 1024;
/** The id and event headers must match this, since they are stored and logged but not covered by the signature. */
export const SAFE_HEADER = /^[\w.:-]{1,100}$/;

const STATUS = { accepted: 202, 'bad-signature': 401, malformed: 400, 'not-ready': 503 } as const;

/** Anyone can post here, so the response has only a status. */
export function webhookRoute(receive: (delivery: WebhookDelivery) => Promise<WebhookResult>): Hono {
  return new Hono().post(WEBHOOK_PATH, limitBody(MAX_WEBHOOK_BYTES), async (c) => {
    const id = c.req.header('x-github-delivery') ?? '';
    const event = c.req.header('x-github-event') ?? '';
    const body = Buffer.from(await c.req.arrayBuffer());
    if (!SAFE_HEADER.test(id) || !SAFE_HEADER.test(event)) return c.body(null, STATUS.malformed);
    const result = await receive({ id, event, signature: c.req.header('x-hub-signature-256'), body });
    return c.body(null, STATUS[result]);
  });
}
