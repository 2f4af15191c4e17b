import type { Logger } from 'pino';
import { Probot } from 'probot';
import { z } from 'zod';
import type { AppCredentials } from '../config/app-credentials.ts';
import type { Receipt, WebhookDelivery } from '../domain/webhook.ts';
import type { Queue } from '../store/queue.ts';
import type { Store } from '../store/store.ts';
import { findCommand } from './intake/command-line.ts';
import { EVENTS, jobFor } from './intake/intake.ts';
import { accountSchema, isBot } from './intake/payloads.ts';

const ownerSchema = z.object({ login: z.string() }).nullish();
const glanceSchema = z.object({
  action: z.string().optional(),
  sender: accountSchema,
  installation: z.object({ id: z.number() }).optional(),
  repository: z.object({ owner: ownerSchema }).nullish(),
  issue: z.object({ labels: z.array(z.unknown()).optional() }).optional(),
  comment: z.object({ body: z.string().nullish() }).optional(),
  workflow_run: z.object({ conclusion: z.string().nullable() }).optional(),
});

export interface InboundParts {
  readonly credentials: AppCredentials;
  readonly apiUrl: string;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: readonly string[];
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
}

/** Checks a webhook, and stores and queues it in one transaction. It calls no API, and rejects if the store is down. */
export async function createInbound(parts: InboundParts): Promise<(delivery: WebhookDelivery) => Promise<Receipt>> {
  const { credentials, store, queue } = parts;
  const { id: appId, privateKey, webhookSecret: secret } = credentials;
  // Probot's own log would repeat whole payloads.
  const probot = new Probot({
    appId,
    privateKey,
    secret,
    baseUrl: parts.apiUrl,
    log: parts.log.child({}, { level: 'silent' }),
  });
  await probot.ready();

  probot.on([...EVENTS], async ({ id, name, payload }) => {
    if (!isForUs(name, payload, parts.allowedOwners)) return;
    await store.transaction(async ({ inbox, db }) => {
      if (await inbox.addDelivery({ id, event: name, payload: JSON.stringify(payload) }))
        await queue.send('intake', jobFor(id, payload), db);
    });
    queue.nudge();
  });

  return async ({ id, event, signature, body }) => {
    const text = body.toString();
    const isSigned = signature && text && (await probot.webhooks.verify(text, signature).catch(() => false));
    if (!isSigned) return 'bad-signature';
    if (!glanceSchema.safeParse(parseJson(text)).success) return 'malformed';
    await probot.webhooks.verifyAndReceive({ id, name: event, payload: text, signature });
    return 'accepted';
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Most of an organisation's traffic is plainly nothing to us, and is never stored. */
function isForUs(event: string, payload: unknown, allowedOwners: readonly string[]): boolean {
  const { action, sender, installation, repository, issue, comment, workflow_run: run } = glanceSchema.parse(payload);
  const owner = repository?.owner?.login.toLowerCase() ?? '';
  if (!installation) return false;
  // These start nothing, and an owner who is no longer served must still be able to have their data purged.
  if (event.startsWith('installation')) return true;
  if (allowedOwners.length > 0 && !allowedOwners.includes(owner)) return false;
  if (event === 'issue_comment') return !isBot(sender) && findCommand(comment?.body) !== null;
  if (event === 'pull_request_review') return !isBot(sender);
  if (event === 'workflow_run') return run?.conclusion === 'failure';
  return event !== 'issues' || action !== 'opened' || Boolean(issue?.labels?.length);
}
