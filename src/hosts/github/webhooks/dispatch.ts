import type { EmitterWebhookEventName } from '@octokit/webhooks';
import { z } from 'zod';
import type { Job } from '../../../store/queue.ts';
import { isPermanent, retryTime } from '../api/errors.ts';
import type { CommandDeps } from '../commands/command.ts';
import { EventContext } from '../context.ts';
import { orSelftest } from '../selftest/answer.ts';
import { onCheckRun, onStatus, onWorkflowRun } from './ci-events.ts';
import * as installations from './installation-events.ts';
import { onComment, onIssueClosed, onIssueGone, onIssueOpened, onLabelled, onUnlabelled } from './issue-events.ts';
import { envelopeSchema, MalformedPayload, parsePayload } from './payloads.ts';
import { onMergeGroup, onNewHead, onPullClosed, onRerun } from './pull-events.ts';
import { onReview, onReviewComment } from './review-events.ts';

type Handler = (payload: unknown, deps: CommandDeps, delivery: { id: string; receivedAt: Date }) => Promise<void>;

function withContext(
  handle: (context: EventContext<CommandDeps>, payload: unknown, deliveryId: string) => Promise<void>,
): Handler {
  return async (payload, deps, { id, receivedAt }) =>
    handle(new EventContext({ ...parsePayload(envelopeSchema, payload), receivedAt }, deps), payload, id);
}

/** Every handler is safe to run again on the same delivery. */
const HANDLERS = new Map<EmitterWebhookEventName, Handler>([
  ['issues.opened', withContext(onIssueOpened)],
  ['issues.labeled', withContext(onLabelled)],
  ['issues.unlabeled', withContext(onUnlabelled)],
  ['issues.closed', withContext(onIssueClosed)],
  ['issues.deleted', withContext(onIssueGone)],
  ['issues.transferred', withContext(onIssueGone)],
  ['issue_comment.created', withContext(onComment)],
  ['pull_request.opened', withContext(onNewHead)],
  ['pull_request.reopened', withContext(onNewHead)],
  ['pull_request.synchronize', withContext(onNewHead)],
  ['pull_request.labeled', withContext(onLabelled)],
  ['pull_request.unlabeled', withContext(onUnlabelled)],
  ['pull_request.closed', withContext(onPullClosed)],
  ['pull_request_review.submitted', withContext(onReview)],
  ['pull_request_review_comment.created', withContext(onReviewComment)],
  ['check_run.requested_action', withContext(orSelftest(onRerun))],
  ['check_run.rerequested', withContext(orSelftest(onRerun))],
  ['check_suite.rerequested', withContext(onRerun)],
  ['merge_group.checks_requested', withContext(onMergeGroup)],
  ['workflow_run.completed', withContext(onWorkflowRun)],
  ['check_run.completed', withContext(onCheckRun)],
  ['status', withContext(onStatus)],
  ['installation.created', installations.onRepositoriesAdded],
  ['installation.suspend', installations.onSuspended],
  ['installation.unsuspend', installations.onUnsuspended],
  ['installation.deleted', installations.onUninstalled],
  ['installation_repositories.added', installations.onRepositoriesAdded],
  ['installation_repositories.removed', installations.onRepositoriesRemoved],
  ['repository.renamed', withContext(installations.onRepositoryRenamed)],
  ['repository.archived', withContext(installations.onRepositoryArchived)],
  ['repository.unarchived', withContext(installations.onRepositoryUnarchived)],
  ['repository.deleted', withContext(installations.onRepositoryDeleted)],
  ['repository.transferred', withContext(installations.onRepositoryTransferred)],
]);

export const EVENTS: readonly EmitterWebhookEventName[] = [...HANDLERS.keys()];

const actionSchema = z.object({ action: z.string().optional() });

/** Returns the name under which a handler is listed. A `status` event has no action. */
export function eventName(event: string, action: string | null | undefined): string {
  return action ? `${event}.${action}` : event;
}

const numberedSchema = z.object({ number: z.number() }).optional();
const subjectSchema = z.object({
  installation: z.object({ id: z.number() }),
  repository: z.object({ id: z.number() }).nullish(),
  issue: numberedSchema,
  pull_request: numberedSchema,
});

/** Webhooks about one issue or pull request share a lane, which keeps their order unless one is deferred. */
export function jobFor(deliveryId: string, payload: unknown): Job {
  const { installation, repository, issue, pull_request: pull } = subjectSchema.safeParse(payload).data ?? {};
  const number = (issue ?? pull)?.number;
  const lane = repository && number ? `${repository.id}#${number}` : deliveryId;
  return { key: deliveryId, lane, accountId: installation && String(installation.id) };
}

/** Runs one job of the intake queue: a stored webhook, or a purge. */
export async function handleDelivery(key: string, deps: CommandDeps): Promise<void> {
  const repositoryToPurge = installations.purgeTarget(key);
  if (repositoryToPurge) return installations.purge(repositoryToPurge, deps);

  const delivery = await deps.store.inbox.delivery(key);
  if (!delivery) return;
  const payload: unknown = JSON.parse(delivery.payload);
  try {
    const name = eventName(delivery.event, parsePayload(actionSchema, payload).action);
    const handle = [...HANDLERS].find(([event]) => event === name)?.[1];
    if (!handle && name === delivery.event) throw new MalformedPayload('It has no action.');
    // Only events that have a handler are stored, so a newer release stored this one. It stays queued for that release.
    if (!handle) throw new Error(`This release cannot handle ${name}. Upgrade this worker.`);
    await handle(payload, deps, delivery);
  } catch (error) {
    const at = retryTime(error, delivery.receivedAt, deps.log);
    if (at) return deps.queue.send('intake', { ...jobFor(key, payload), at });
    if (!isPermanent(error) && !(error instanceof MalformedPayload)) throw error;
    deps.log.warn(
      { err: error, delivery: key, event: delivery.event },
      'A webhook was dropped, since retrying it cannot succeed',
    );
    const envelope = isPermanent(error) && envelopeSchema.safeParse(payload).data;
    if (envelope)
      await new EventContext({ ...envelope, receivedAt: delivery.receivedAt }, deps).ignore({ reason: 'refused' });
  }
  await deps.store.inbox.finishDelivery(key);
}
