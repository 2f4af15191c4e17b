import type { EmitterWebhookEvent } from '@octokit/webhooks';
import type { Logger } from 'pino';
import { Probot } from 'probot';
import { z } from 'zod';
import { inBatches } from '../../store/batches.ts';
import type { Delivery } from '../../store/inbox.ts';
import type { Job, Queue } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';
import type { Receipt, WebhookDelivery } from '../../web/ports/webhook.ts';
import { findCommand } from './webhooks/command-line.ts';
import { EVENTS, jobFor } from './webhooks/intake.ts';
import { accountSchema, isBot } from './webhooks/payloads.ts';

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
  /** The App's webhook secret. */
  readonly secret: string;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: readonly string[];
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
}

interface Arrival {
  readonly delivery: Delivery;
  readonly job: Job;
}

/** Checks a webhook, and stores and queues it in one transaction. It calls no API, and rejects if the store is down. */
export async function createInbound(parts: InboundParts): Promise<(delivery: WebhookDelivery) => Promise<Receipt>> {
  // As an App, Probot builds an API client for each event, which costs more than all the rest. With a token it keeps one.
  const probot = new Probot({
    githubToken: 'never-sent',
    secret: parts.secret,
    // Its own log would repeat whole payloads.
    log: parts.log.child({}, { level: 'silent' }),
  });
  await probot.ready();

  const keep = inBatches((arrivals: readonly Arrival[]) => storeAndQueue(arrivals, parts));
  probot.on([...EVENTS], ({ id, name, payload }) =>
    keep({ delivery: { id, event: name, payload: JSON.stringify(payload) }, job: jobFor(id, payload) }),
  );

  return async ({ id, event, signature, body }) => {
    const text = body.toString();
    const isSigned = signature && text && (await probot.webhooks.verify(text, signature).catch(() => false));
    if (!isSigned) return 'bad-signature';
    const payload = parseJson(text);
    const glance = glanceSchema.safeParse(payload).data;
    if (!glance) return 'malformed';
    if (isForUs(event, glance, parts.allowedOwners))
      await probot.webhooks.receive({ id, name: event, payload } as EmitterWebhookEvent);
    return 'accepted';
  };
}

async function storeAndQueue(arrivals: readonly Arrival[], { store, queue }: InboundParts): Promise<void> {
  await store.transaction(async ({ inbox, db }) => {
    const added = await inbox.addDeliveries(arrivals.map(({ delivery }) => delivery));
    // A delivery may be here twice, and only the first finds its id.
    const jobs = arrivals.filter(({ delivery }) => added.delete(delivery.id)).map(({ job }) => job);
    await queue.sendAll('intake', jobs, db);
  });
  queue.nudge();
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Most of an organisation's traffic is plainly nothing to us, and is never stored. */
function isForUs(event: string, glance: z.infer<typeof glanceSchema>, allowedOwners: readonly string[]): boolean {
  const { action, sender, installation, repository, issue, comment, workflow_run: run } = glance;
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
