import type { Logger } from 'pino';
import { SmeeClient } from 'smee-client';

/** Relays webhooks from a smee channel to this process, for a machine that GitHub cannot reach. */
export function forwardWebhooks(source: string, target: string, log: Logger): AsyncDisposable {
  // The channel's address is as good as a password for reading its webhooks, so it stays out of the log.
  const logger = {
    info: (): void => {},
    error: (): void => log.warn('The webhook proxy in WEBHOOK_PROXY_URL is not answering'),
  };
  const client = new SmeeClient({ source, target, logger });
  client.start().then(() => log.info('Webhooks are forwarded from WEBHOOK_PROXY_URL'), logger.error);
  return { [Symbol.asyncDispose]: () => client.stop() };
}
