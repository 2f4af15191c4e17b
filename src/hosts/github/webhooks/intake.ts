import type { EmitterWebhookEventName } from '@octokit/webhooks';
import { z } from 'zod';
import type { Job } from '../../../store/queue.ts';
import { isPermanent, rateLimitOf } from '../api/faults.ts';
import type { GitHubDeps } from '../parts.ts';
import { TooEarly } from '../threads/pushes.ts';
import { onWorkflowRun } from './ci-events.ts';
import * as installations from './installation-events.ts';
import { onComment, onIssueClosed, onIssueGone, onLabelled, onUnlabelled } from './issue-events.ts';
import { envelopeSchema, MalformedPayload, parsePayload } from './payloads.ts';
import { onMergeGroup, onNewHead, onPullClosed, onRerun } from './pull-events.ts';
import { onReview } from './review-events.ts';
import { EventContext } from './visit.ts';

type Handler = (payload: unknown, parts: GitHubDeps, deliveryId: string) => Promise<void>;

function visiting(handle: (visit: EventContext, payload: unknown, deliveryId: string) => Promise<void>): Handler {
  return async (payload, parts, deliveryId) =>
    handle(new EventContext(parsePayload(envelopeSchema, payload), parts), payload, deliveryId);
}

/** Every handler is safe to run again on the same delivery. */
const HANDLERS = new Map<EmitterWebhookEventName, Handler>([
  ['issues.opened', visiting(onLabelled)],
  ['issues.labeled', visiting(onLabelled)],
  ['issues.unlabeled', visiting(onUnlabelled)],
  ['issues.closed', visiting(onIssueClosed)],
  ['issues.deleted', visiting(onIssueGone)],
  ['issues.transferred', visiting(onIssueGone)],
  ['issue_comment.created', visiting(onComment)],
  ['pull_request.opened', visiting(onNewHead)],
  ['pull_request.reopened', visiting(onNewHead)],
  ['pull_request.synchronize', visiting(onNewHead)],
  ['pull_request.closed', visiting(onPullClosed)],
  ['pull_request_review.submitted', visiting(onReview)],
  ['check_run.requested_action', visiting(onRerun)],
  ['check_run.rerequested', visiting(onRerun)],
  ['check_suite.rerequested', visiting(onRerun)],
  ['merge_group.checks_requested', visiting(onMergeGroup)],
  ['workflow_run.completed', visiting(onWorkflowRun)],
  ['installation.created', installations.onRepositoriesAdded],
  ['installation.suspend', installations.onSuspended],
  ['installation.unsuspend', installations.onUnsuspended],
  ['installation.deleted', installations.onUninstalled],
  ['installation_repositories.added', installations.onRepositoriesAdded],
  ['installation_repositories.removed', installations.onRepositoriesRemoved],
  ['repository.renamed', visiting(installations.onRepositoryRenamed)],
  ['repository.archived', visiting(installations.onRepositoryArchived)],
  ['repository.deleted', visiting(installations.onRepositoryDeleted)],
  ['repository.transferred', visiting(installations.onRepositoryTransferred)],
]);

export const EVENTS: readonly EmitterWebhookEventName[] = [...HANDLERS.keys()];

const numberedSchema = z.object({ number: z.number() }).optional();
const placeSchema = z.object({
  installation: z.object({ id: z.number() }),
  repository: z.object({ id: z.number() }).nullish(),
  issue: numberedSchema,
  pull_request: numberedSchema,
});

/** Webhooks about one issue or pull request are read in turn, so that a quick `stop` does not overtake a slow `fix`. */
export function jobFor(deliveryId: string, payload: unknown): Job {
  const { installation, repository, issue, pull_request: pull } = placeSchema.safeParse(payload).data ?? {};
  const number = (issue ?? pull)?.number;
  const lane = repository && number ? `${repository.id}#${number}` : deliveryId;
  return { key: deliveryId, lane, accountId: installation && String(installation.id) };
}

/** Works one job of the intake queue. */
export async function intake(key: string, parts: GitHubDeps): Promise<void> {
  const purging = installations.purgeTarget(key);
  if (purging) return installations.purge(purging, parts);

  const delivery = await parts.store.inbox.delivery(key);
  if (!delivery) return;
  const payload: unknown = JSON.parse(delivery.payload);
  try {
    const name = `${delivery.event}.${parsePayload(z.object({ action: z.string() }), payload).action}`;
    const handle = [...HANDLERS].find(([event]) => event === name)?.[1];
    // Only events that have a handler are stored, so this one is kept for a worker of the release that stored it.
    if (!handle) throw new Error(`This release cannot handle ${name}. Upgrade this worker.`);
    await handle(payload, parts, key);
  } catch (error) {
    const wait = error instanceof TooEarly ? error : rateLimitOf(error);
    if (wait) return parts.queue.send('intake', { ...jobFor(key, payload), at: wait.until });
    if (!isPermanent(error) && !(error instanceof MalformedPayload)) throw error;
    parts.log.warn(
      { err: error, delivery: key, event: delivery.event },
      'A webhook was dropped, since no retry could help it',
    );
  }
  await parts.store.inbox.finishDelivery(key);
}
