import type { EmitterWebhookEvent } from '@octokit/webhooks';
import type { Logger } from 'pino';
import { Probot } from 'probot';
import { z } from 'zod';
import { awaitsAnswer } from '../../../core/pipeline/commands.ts';
import { aheadOfSpawns } from '../../../lib/turn-to-spawn.ts';
import { inBatches } from '../../../store/batches.ts';
import type { Delivery } from '../../../store/inbox.ts';
import { Links } from '../../../store/links.ts';
import type { Job, Queue } from '../../../store/queue.ts';
import type { Store } from '../../../store/store.ts';
import type { WebhookDelivery, WebhookResult } from '../../../web/ports.ts';
import type { GitHubApp } from '../api/app.ts';
import { ACTIONS_APP, FAILED_STATES } from '../ci/checks.ts';
import { mayMention } from '../commands/mention.ts';
import { findCommand } from '../commands/parse.ts';
import { runsOnAnswerOf } from '../threads/answers.ts';
import { EVENTS, jobFor } from './dispatch.ts';
import { accountSchema, isBot } from './payloads.ts';
import { recordIfRequest } from './unread.ts';

const ownerSchema = z.object({ login: z.string() }).nullish();
const summarySchema = z.object({
  action: z.string().optional(),
  sender: accountSchema,
  installation: z.object({ id: z.number() }).optional(),
  repository: z.object({ id: z.number().optional(), owner: ownerSchema }).nullish(),
  issue: z
    .object({
      number: z.number().optional(),
      body: z.string().nullish(),
      labels: z.array(z.unknown()).optional(),
      pull_request: z.unknown().optional(),
    })
    .optional(),
  comment: z.object({ body: z.string().nullish() }).optional(),
  workflow_run: z.object({ conclusion: z.string().nullable() }).optional(),
  check_run: z
    .object({ conclusion: z.string().nullish(), app: z.object({ slug: z.string().optional() }).nullish() })
    .optional(),
  state: z.string().optional(),
});

type Summary = z.infer<typeof summarySchema>;

export interface ReceiverDeps {
  /** The App's webhook secret. */
  readonly secret: string;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: readonly string[];
  readonly app: Pick<GitHubApp, 'login'>;
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
}

interface ReceivedDelivery {
  readonly delivery: Delivery;
  readonly job: Job;
}

/**
 * Returns a function that verifies a webhook, then stores and queues it in one statement. It asks GitHub
 * only for the App's name, once, and rejects if the database is down.
 */
export async function createReceiver(
  deps: ReceiverDeps,
): Promise<(delivery: WebhookDelivery) => Promise<WebhookResult>> {
  // A dummy token makes Probot reuse one API client. As an App it builds one per event, which dominates the cost.
  const probot = new Probot({
    githubToken: 'never-sent',
    secret: deps.secret,
    // Silence Probot's log, which would repeat whole payloads.
    log: deps.log.child({}, { level: 'silent' }),
  });
  await probot.ready();

  const storeInBatch = inBatches((received: readonly ReceivedDelivery[]) =>
    aheadOfSpawns(storeAndQueue(received, deps)),
  );
  // Probot passes on only the parsed payload, and its text is costly to make again.
  const texts = new WeakMap<object, string>();
  probot.on([...EVENTS], ({ id, name, payload }) =>
    storeInBatch({ delivery: { id, event: name, payload: texts.get(payload) as string }, job: jobFor(id, payload) }),
  );

  return async ({ id, event, signature, body }) => {
    const text = body.toString();
    const isSigned = signature && text && (await probot.webhooks.verify(text, signature).catch(() => false));
    if (!isSigned) return 'bad-signature';
    const payload = parseJson(text);
    const summary = summarySchema.safeParse(payload).data;
    if (!summary) return 'malformed';
    texts.set(payload as object, text);
    if (await isRelevant(event, summary, deps))
      await probot.webhooks.receive({ id, name: event, payload } as EmitterWebhookEvent);
    else await recordIfRequest(payload, summary, deps);
    return 'accepted';
  };
}

/** Stores and queues a webhook that was read from GitHub's own delivery log, and so needs no signature. */
export async function receiveFromLog(
  { id, event, payload }: { readonly id: string; readonly event: string; readonly payload: unknown },
  deps: Omit<ReceiverDeps, 'secret'>,
): Promise<void> {
  const summary = summarySchema.safeParse(payload).data;
  if (!summary) return;
  if (!(await isRelevant(event, summary, deps))) return recordIfRequest(payload, summary, deps);
  // Octokit reads a very large number as a BigInt, which JSON cannot hold.
  const text = JSON.stringify(payload, (_, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
  await storeAndQueue([{ delivery: { id, event, payload: text }, job: jobFor(id, payload) }], deps);
}

async function storeAndQueue(
  received: readonly ReceivedDelivery[],
  { store, queue }: Pick<ReceiverDeps, 'store' | 'queue'>,
): Promise<void> {
  // A batch may hold one delivery twice, and only the first copy counts.
  const unique = received.filter(({ job }, index) => received.findIndex((each) => each.job.key === job.key) === index);
  const insert = store.inbox.insertDeliveries(unique.map(({ delivery }) => delivery));
  await queue.sendWithRows(
    'intake',
    unique.map(({ job }) => job),
    insert,
  );
  // The answers go out first, because the embedded database would run a worker's queries ahead of them.
  setImmediate(() => queue.nudge());
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Most of an organisation's webhooks are irrelevant, and are never stored. */
async function isRelevant(event: string, summary: Summary, deps: Omit<ReceiverDeps, 'secret'>): Promise<boolean> {
  const { allowedOwners } = deps;
  const { action, sender, installation, repository, issue } = summary;
  const owner = repository?.owner?.login.toLowerCase() ?? '';
  if (!installation) return false;
  // Keep installation events from any owner: they start nothing, and a former owner must be able to have data purged.
  if (event.startsWith('installation')) return true;
  if (allowedOwners.length > 0 && !allowedOwners.includes(owner)) return false;
  if (event === 'issue_comment' || event === 'pull_request_review_comment')
    return action === 'created' && !isBot(sender) && mayBeForRedgreen(summary, deps);
  if (event === 'pull_request_review' || (event === 'pull_request' && action === 'labeled'))
    return action !== 'edited' && !isBot(sender);
  if (['workflow_run', 'check_run', 'status'].includes(event)) return isCiFailureOrClick(summary);
  return (
    event !== 'issues' || action !== 'opened' || Boolean(issue?.labels?.length) || mayNameApp(issue?.body, deps.app)
  );
}

/** Redgreen's own buttons also send `check_run` events. A check run of Actions is handled with its workflow. */
function isCiFailureOrClick({ action, workflow_run: workflow, check_run: check, state = '' }: Summary): boolean {
  if (check) return action !== 'completed' || (check.conclusion === 'failure' && check.app?.slug !== ACTIONS_APP);
  return workflow ? workflow.conclusion === 'failure' : FAILED_STATES.includes(state);
}

/** Whether a comment holds a command or the App's name, or may be meant as an answer to a task's question. */
async function mayBeForRedgreen(
  { comment, issue, repository, sender }: Summary,
  { app, store }: Pick<ReceiverDeps, 'app' | 'store'>,
): Promise<boolean> {
  if (await mayNameApp(comment?.body, app)) return true;
  if (!issue?.number || !repository?.id) return false;
  if (findCommand(comment?.body)) return true;
  const links = new Links(store, String(repository.id));
  const thread = issue.pull_request ? await links.threadOf(issue.number) : links.threadOfIssue(issue.number);
  if (!(await store.tasks.existIn(thread))) return false;
  const [latest] = await store.tasks.inThread(thread);
  return latest !== undefined && (awaitsAnswer(latest.state) || runsOnAnswerOf(latest, sender?.login));
}

/** While the App's name cannot be had, the text is kept for its handler, which is retried. */
async function mayNameApp(text: string | null | undefined, app: ReceiverDeps['app']): Promise<boolean> {
  if (!text?.includes('@')) return false;
  return app.login().then(
    (login) => mayMention(text, login),
    () => true,
  );
}
