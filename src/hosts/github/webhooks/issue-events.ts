import { z } from 'zod';
import { settingsSchema } from '../../../core/task/settings.ts';
import type { Cancellation } from '../../../core/task/stop.ts';
import { acknowledge } from '../publish/comments.ts';
import { cancelThread, wake } from '../threads/steering.ts';
import { findCommand } from './command-line.ts';
import { runCommand } from './commands.ts';
import { isBot, issueSchema, parsePayload } from './payloads.ts';
import { submit } from './submit.ts';
import type { EventContext } from './visit.ts';

/** Two events this close together, with no removal between them, tell of one labelling. */
const SAME_LABELLING_MS = 60_000;

const issueEventSchema = z.object({ issue: issueSchema, label: z.object({ name: z.string() }).optional() });
const commentEventSchema = z.object({
  issue: issueSchema,
  comment: z.object({ id: z.number(), body: z.string(), created_at: z.string() }),
});

const labelKey = (number: number): string => `labelled:${number}`;
const isSame = (a: string, b: string | null | undefined): boolean => a.toLowerCase() === b?.toLowerCase();

/** An issue that is opened with the label sends both `opened` and `labeled`, in any order. */
export async function onLabelled(visit: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { issue, label } = parsePayload(issueEventSchema, payload);
  const { publications } = visit.parts.store;
  const names = (label ? [label] : issue.labels).map(({ name }) => name);
  if (names.length === 0 || issue.state === 'closed' || isBot(visit.sender) || !(await isOurLabel(visit, names)))
    return;
  const last = (await publications.get(visit.repositoryKey, labelKey(issue.number)))?.digest;
  if (last && Math.abs(Date.parse(last) - Date.parse(issue.updated_at)) < SAME_LABELLING_MS) return;

  const settings = await visit.permit(issue.number, `label:${issue.number}:${issue.updated_at}`);
  if (!settings) return;
  await submit(visit, {
    key: deliveryId,
    verb: 'fix',
    issue,
    isOnPull: false,
    settings,
    at: issue.updated_at,
    label: settings.label,
  });
  await publications.set(visit.repositoryKey, labelKey(issue.number), {
    remoteId: settings.label,
    digest: issue.updated_at,
  });
}

/** Faulty settings do not say which label is meant, so any that they might mean gets the fault reported. */
async function isOurLabel(visit: EventContext, names: readonly string[]): Promise<boolean> {
  const result = await visit.settings();
  if (result.ok) return names.some((name) => isSame(name, result.settings.label));
  const lines = (await visit.agentFiles()).flatMap(({ text }) => text.toLowerCase().match(/^\W{0,3}label.*/gm) ?? []);
  return names.some(
    (name) => isSame(name, settingsSchema.parse({}).label) || lines.some((line) => line.includes(name.toLowerCase())),
  );
}

/** Whoever may remove a label or close an issue may call the work off: that starts nothing. */
export async function onUnlabelled(visit: EventContext, payload: unknown): Promise<void> {
  const { issue, label } = parsePayload(issueEventSchema, payload);
  const { publications } = visit.parts.store;
  const known = await publications.get(visit.repositoryKey, labelKey(issue.number));
  if (!label || !isSame(label.name, known?.remoteId)) return;
  await callOff(visit, issue.number, { cause: 'unlabelled' }, issue.updated_at);
  const isPutBack = Date.parse(known?.digest ?? '') > Date.parse(issue.updated_at);
  if (!isPutBack) await publications.set(visit.repositoryKey, labelKey(issue.number), { remoteId: null, digest: null });
}

export async function onIssueClosed(visit: EventContext, payload: unknown): Promise<void> {
  const { issue } = parsePayload(issueEventSchema, payload);
  await callOff(visit, issue.number, { cause: 'closed' }, issue.updated_at);

  const open = await visit.parts.store.tasks.open({ repositoryId: visit.repositoryKey });
  const waiting = open.filter(({ state: { stop } }) => stop?.cause === 'subtask' && stop.number === issue.number);
  if (waiting.length === 0 || !((await visit.isWriter(visit.sender)) || (await wasMerged(visit, issue.number)))) return;
  for (const task of waiting) await wake(visit.parts, task);
}

/** A merge queue or another App closes an issue in its own name, and the event then names a commit. */
async function wasMerged(visit: EventContext, number: number): Promise<boolean> {
  const { api, ref } = await visit.repository();
  const events = await api.paginate(api.issues.listEvents, { ...ref, issue_number: number, per_page: 100 });
  return Boolean(events.findLast(({ event }) => event === 'closed')?.commit_id);
}

export async function onIssueGone(visit: EventContext, payload: unknown): Promise<void> {
  const { issue } = parsePayload(z.object({ issue: z.object({ number: z.number() }) }), payload);
  await callOff(visit, issue.number, { cause: 'gone', reason: 'The issue was deleted or transferred.' });
}

/** Cancels the work on the issue itself, and none on its pull request. */
async function callOff(visit: EventContext, number: number, cancellation: Cancellation, until?: string): Promise<void> {
  await cancelThread(visit.parts, await visit.links.threadOf(number), cancellation, { pull: null, until });
}

export async function onComment(visit: EventContext, payload: unknown): Promise<void> {
  const { issue, comment } = parsePayload(commentEventSchema, payload);
  const command = findCommand(comment.body);
  if (!command || !(await visit.isWriter(visit.sender))) return;
  await acknowledge(await visit.publisher(), comment.id);
  await runCommand({
    ...command,
    visit,
    key: `comment:${comment.id}`,
    at: comment.created_at,
    issue,
    isOnPull: Boolean(issue.pull_request),
  });
}
