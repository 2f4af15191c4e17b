import { z } from 'zod';
import type { Cancellation } from '../../../core/task/stop.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import { deferIfRecent } from '../api/lag.ts';
import { type CommandDeps, runCommand } from '../commands/command.ts';
import { hearAnswer, hearMention } from '../commands/conversation.ts';
import { mayMention, mentions } from '../commands/mention.ts';
import { findCommand } from '../commands/parse.ts';
import type { EventContext } from '../context.ts';
import { acknowledge } from '../publish/comments.ts';
import { isBotUpdate } from '../threads/bot-updates.ts';
import { cancelThread, wake } from '../threads/steering.ts';
import { submit } from '../threads/submit.ts';
import { isSameLabel, isTrigger } from './labels.ts';
import { issueSchema, parsePayload, pullRequestSchema } from './payloads.ts';

/** Two label events this close together, with no removal between them, are duplicates. */
const DUPLICATE_LABEL_MS = 60_000;

const CLOSING_QUERY = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) {
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer { type: __typename } } } }
  } }
}`;
const closedEventSchema = z.object({ closer: z.object({ type: z.string() }).nullable() });
const closingSchema = z.object({
  repository: z.object({ issue: z.object({ timelineItems: z.object({ nodes: z.array(closedEventSchema) }) }) }),
});

const labelSchema = z.object({ name: z.string() }).optional();
const labelEventSchema = z.union([
  z.object({ issue: issueSchema, label: labelSchema }).transform((event) => ({ ...event, pull: null })),
  z
    .object({ pull_request: pullRequestSchema, label: labelSchema })
    .transform(({ pull_request: pull, label }) => ({ issue: pull, label, pull })),
]);
const openedEventSchema = z.object({ issue: issueSchema, changes: z.unknown().optional() });
const commentEventSchema = z.object({
  issue: issueSchema,
  comment: z.object({ id: z.number(), body: z.string(), created_at: z.string() }),
});

/**
 * Starts a task when the label is added to an issue or to a bot's pull request. An issue opened with it sends both
 * `opened` and `labeled`, in any order.
 */
export async function onLabelled(context: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { issue, label, pull } = parsePayload(labelEventSchema, payload);
  const names = (label ? [label] : issue.labels).map(({ name }) => name);
  if (!(await isTrigger(context, issue, names))) return;
  const last = await context.links.triggerLabel(issue.number);
  if (last && Math.abs(last.addedAt.getTime() - Date.parse(issue.updated_at)) < DUPLICATE_LABEL_MS) return;

  const settings = await context.permit(issue.number, `label:${issue.number}:${issue.updated_at}`);
  if (!settings) return;
  if (pull && !isBotUpdate(pull, context.address.repositoryId, settings))
    return context.ignore({ reason: 'not-update' });
  const trigger = { key: deliveryId, issue, isOnPull: pull !== null, at: issue.updated_at, label: settings.label };
  await submit(context, { ...trigger, verb: 'fix', intent: { type: 'start', kind: null }, settings });
  await context.links.setTriggerLabel(issue.number, settings.label, issue.updated_at);
}

/** Hears a mention in the body of a new issue, unless its label asks for the work already. */
export async function onIssueOpened(
  context: EventContext<CommandDeps>,
  payload: unknown,
  deliveryId: string,
): Promise<void> {
  const { issue, changes } = parsePayload(openedEventSchema, payload);
  const login = await context.deps.app.login();
  // A transfer opens an issue too, with `changes`. Its sender has not just written the text.
  const isMention = !changes && issue.user?.login === context.sender?.login && mentions(issue.body, login);
  const names = issue.labels.map(({ name }) => name);
  if (!isMention || (await isTrigger(context, issue, names))) return onLabelled(context, payload, deliveryId);
  if (!(await context.requireWriter())) return;
  const lines = asSeen(issue.body).split('\n');
  const source = { context, key: `opened:${issue.number}`, at: issue.updated_at, issue, isOnPull: false };
  await hearMention(source, lines.filter((line) => mayMention(line, login)).join('\n'));
}

/** Anyone who can remove a label or close an issue may cancel the work, since cancelling starts nothing. */
export async function onUnlabelled(context: EventContext, payload: unknown): Promise<void> {
  const { issue, label } = parsePayload(labelEventSchema, payload);
  const known = await context.links.triggerLabel(issue.number);
  if (!label || !isSameLabel(label.name, known?.name)) return;
  await cancelIssueWork(context, issue.number, { cause: 'unlabelled' }, issue.updated_at);
  await context.links.removeTriggerLabel(issue.number, issue.updated_at);
}

export async function onIssueClosed(context: EventContext, payload: unknown): Promise<void> {
  const { issue } = parsePayload(z.object({ issue: issueSchema }), payload);
  await cancelIssueWork(context, issue.number, { cause: 'closed' }, issue.updated_at);

  const open = await context.deps.store.tasks.open({ repositoryId: context.repositoryKey });
  const waiting = open.filter(({ state: { stop } }) => stop?.cause === 'subtask' && stop.number === issue.number);
  if (waiting.length === 0 || !((await context.isWriter(context.sender)) || (await wasMerged(context, issue.number))))
    return;
  for (const task of waiting) await wake(context.deps, task);
}

/**
 * Whether a commit or a pull request closed the issue. The sender cannot show that, since it may be a merge queue or an
 * App. Nor can the REST API's event, which names no commit when a pull request's body closes the issue.
 */
async function wasMerged(context: EventContext, number: number): Promise<boolean> {
  const { api, ref } = await context.repository();
  const response = closingSchema.parse(await api.graphql(CLOSING_QUERY, { ...ref, number }));
  const [closing] = response.repository.issue.timelineItems.nodes;
  // A project can close an issue too, and that says nothing about the code.
  const isMerged = ['Commit', 'PullRequest'].includes(closing?.closer?.type ?? '');
  if (!isMerged) deferIfRecent(context.receivedAt);
  return isMerged;
}

export async function onIssueGone(context: EventContext, payload: unknown): Promise<void> {
  const { issue } = parsePayload(z.object({ issue: z.object({ number: z.number() }) }), payload);
  await cancelIssueWork(context, issue.number, { cause: 'gone', reason: 'The issue was deleted or transferred.' });
}

/** Cancels the work on the issue itself, and none on its pull request. */
async function cancelIssueWork(
  context: EventContext,
  number: number,
  cancellation: Cancellation,
  until?: string,
): Promise<void> {
  await cancelThread(context.deps, await context.links.threadOf(number), cancellation, { pull: null, until });
}

export async function onComment(context: EventContext<CommandDeps>, payload: unknown): Promise<void> {
  const { issue, comment } = parsePayload(commentEventSchema, payload);
  const { id, body, created_at: at } = comment;
  const source = { context, key: `comment:${id}`, at, issue, isOnPull: Boolean(issue.pull_request) };
  const command = findCommand(body);
  const isMention = !command && mentions(body, await context.deps.app.login());
  if ((command || isMention) && (await context.isWriter(context.sender))) {
    await acknowledge(await context.publisher(), id);
    return command ? runCommand({ ...command, ...source }) : hearMention(source, body);
  }
  // The issue's author may answer with a mention too.
  if (!command && (await hearAnswer(source, body))) await acknowledge(await context.publisher(), id);
  else if (command || isMention) await context.requireWriter();
}
