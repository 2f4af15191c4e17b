import type { Logger } from 'pino';
import { SmeeClient } from 'smee-client';
import { z } from 'zod';
import { explainNetworkRefusal } from '../../../lib/network-refusal.ts';
import type { WebhookDelivery, WebhookResult } from '../../../web/ports.ts';
import { SAFE_HEADER } from '../../../web/webhook-route.ts';
import { parseJson } from './receive.ts';

const messageSchema = z.object({
  'x-github-delivery': z.string().regex(SAFE_HEADER),
  'x-github-event': z.string().regex(SAFE_HEADER),
  'x-hub-signature-256': z.string().optional(),
  body: z.unknown().nonoptional(),
});

/**
 * Receives webhooks from a smee channel, for a machine that GitHub cannot reach. smee passes on the parsed body and not
 * its bytes, so a genuine signature may not match. That webhook is refused like any other, and the reconciler reads it
 * from GitHub's delivery log.
 */
export function relayWebhooks(
  source: string,
  receive: (delivery: WebhookDelivery) => Promise<WebhookResult>,
  log: Logger,
): AsyncDisposable {
  async function relay(text: string): Promise<void> {
    const message = messageSchema.safeParse(parseJson(text)).data;
    if (!message) return;
    const { 'x-github-delivery': id, 'x-github-event': event, 'x-hub-signature-256': signature } = message;
    const result = await receive({ id, event, signature, body: Buffer.from(JSON.stringify(message.body)) });
    if (result === 'bad-signature')
      log.warn({ delivery: id }, "A relayed webhook's signature does not match. If all do so, check WEBHOOK_SECRET");
  }

  // Anyone with the channel's URL can read its webhooks, so the URL is never logged.
  const warn = (error?: unknown): void =>
    log.warn(`The webhook proxy in WEBHOOK_PROXY_URL is not answering. ${explainNetworkRefusal(error) ?? ''}`.trim());
  const client = new SmeeClient({
    source,
    // The client demands a target, although it sends nothing there while `forward` is off.
    target: source,
    forward: false,
    logger: { info: (): void => {}, error: (_: unknown, error?: unknown): void => warn(error) },
    // The client's own dispatcher does not know the operator's certificate authority.
    fetch: (url: string, init: object): Promise<Response> => fetch(url, { ...init, dispatcher: undefined }),
  });
  client.onmessage = ({ data }): Promise<void> =>
    relay(data).catch((error: unknown) => log.warn({ err: error }, 'A relayed webhook could not be stored'));
  client.start().then(() => log.info('Webhooks are forwarded from WEBHOOK_PROXY_URL'), warn);
  return { [Symbol.asyncDispose]: () => client.stop() };
}
