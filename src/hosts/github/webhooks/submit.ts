import type { Settings } from '../../../core/task/settings.ts';
import { type Brief, hasOutsiderText } from '../../../core/task/task.ts';
import { asSeen } from '../../../messages/frozen-text.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { headAndTail, visible } from '../../../messages/text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { Links, questionThread } from '../threads/links.ts';
import { type NewRequest, requestSchema } from '../threads/request.ts';
import { findCommand } from './command-line.ts';
import { type Issue, isBot } from './payloads.ts';
import { MAX_PENDING, type Weight, weigh } from './repeats.ts';
import type { EventContext, VisitParts } from './visit.ts';

const MAX_DISCUSSION_BYTES = 40_000;
/** The text of these requests reaches no model. */
const WITHOUT_TEXT: readonly NewRequest['verb'][] = ['approve', 'accept', 'publish', 'doctor'];

export interface Asking extends Pick<NewRequest, 'key' | 'verb' | 'base' | 'label' | 'head' | 'answers'> {
  readonly issue: Issue;
  readonly isOnPull: boolean;
  readonly settings: Settings;
  readonly words?: string | null;
  /** When it was asked. Comments that were made or edited later are left out. */
  readonly at?: string;
  readonly brief?: Partial<Brief>;
}

/** Freezes a request and queues it in its thread. A repeat of what is running or already waiting is dropped. */
export async function submit(visit: EventContext<VisitParts>, asking: Asking): Promise<Weight> {
  const { issue, brief, key, ...rest } = asking;
  const request = requestSchema.parse({
    ...rest,
    ...visit.address,
    key: `${visit.repositoryKey}:${key}`,
    number: issue.number,
    requester: isBot(visit.sender) ? null : (visit.sender?.login ?? null),
    words: asking.words ?? null,
    brief: { ...(await freeze(visit, asking)), ...brief },
  });
  const main = await visit.links.threadOf(issue.number);
  const thread = request.verb === 'ask' || request.verb === 'doctor' ? questionThread(main) : main;

  const { store: outside, queue } = visit.parts;
  const keys = { thread, repositoryId: visit.repositoryKey, accountId: String(request.installationId) };
  // Before the request is stored, so that this cannot overwrite what its task shows.
  const isReview = request.verb === 'review' && request.isOnPull && issue.state !== 'closed';
  const head = isReview ? (request.head ?? (await headOf(visit, issue.number))) : null;
  const sha = head && (await weigh(request, head, thread, outside)) === 'new' ? await showQueued(visit, head) : null;

  const weight = await outside.transaction(async (store) => {
    await store.inbox.lockThread(thread);
    const found = await weigh(request, head, thread, store);
    if (found === 'new') {
      await store.inbox.addRequest({ ...keys, key: request.key, payload: request });
      await visit.record(
        key,
        'request',
        { verb: request.verb, number: issue.number || null, words: request.words },
        store,
      );
    }
    if (sha) {
      await store.openChecks.add({ ...keys, sha });
      await new Links(store, keys.repositoryId).setHead(sha, issue.number);
    }
    if (found === 'new' || sha) await queue.send('threads', { key: thread, accountId: keys.accountId }, store.db);
    return found;
  });
  if (weight === 'too-many') await visit.reply(issue.number, key, REPLIES.tooMany(MAX_PENDING));
  return weight;
}

async function headOf(visit: EventContext<VisitParts>, number: number): Promise<string> {
  const { api, ref } = await visit.repository();
  return (await api.pulls.get({ ...ref, pull_number: number })).data.head.sha;
}

/** Gives the commit that it is shown on. A refusal is left for the task to meet and explain. */
async function showQueued(visit: EventContext<VisitParts>, sha: string): Promise<string> {
  await orNull(ensureGates(await visit.publisher(), sha, { status: 'queued' }), 403, 422);
  return sha;
}

async function freeze(visit: EventContext<VisitParts>, { issue, at, settings, verb }: Asking): Promise<Brief> {
  const comments = at && issue.comments > 0 ? await commentsAt(visit, issue.number, at) : [];
  const discussion = comments.map(({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${asSeen(body)}`);
  return {
    title: visible(issue.title).trim(),
    body: asSeen(issue.body),
    labels: issue.labels.map(({ name }) => name).filter((name) => name.toLowerCase() !== settings.label.toLowerCase()),
    discussion: headAndTail(discussion.join('\n\n'), MAX_DISCUSSION_BYTES),
    fromOutsider: !WITHOUT_TEXT.includes(verb) && (await hasOutsider(visit, issue, comments)),
    remarks: [],
    ciLog: null,
    tried: null,
    parentKind: null,
  };
}

async function hasOutsider(
  visit: EventContext<VisitParts>,
  issue: Issue,
  comments: readonly Comment[],
): Promise<boolean> {
  const isOwn = issue.user?.login === (await visit.parts.app.login());
  if (isOwn && !(await isWritersSubtask(visit, issue.number))) return true;
  return (await visit.authorship()).hasOutsider(issue.number, isOwn ? [] : [issue.user], comments);
}

/** A model wrote Redgreen's own issue, so it is trusted only as far as the task that waits for it is. */
async function isWritersSubtask({ parts, repositoryKey }: EventContext<VisitParts>, number: number): Promise<boolean> {
  const open = await parts.store.tasks.open({ repositoryId: repositoryKey });
  const parent = open.find(({ state: { stop } }) => stop?.cause === 'subtask' && stop.number === number);
  return parent !== undefined && !hasOutsiderText(parent);
}

type Comment = Awaited<ReturnType<Repository['api']['issues']['listComments']>>['data'][number];

/** Those that the model is shown: people's comments as they stood at that time, without commands. */
async function commentsAt(visit: EventContext<VisitParts>, number: number, at: string): Promise<Comment[]> {
  const { api, ref } = await visit.repository();
  const comments = await api.paginate(api.issues.listComments, { ...ref, issue_number: number, per_page: 100 });
  return comments.filter(
    ({ user, body, updated_at }) => !isBot(user) && !findCommand(body) && new Date(updated_at) <= new Date(at),
  );
}
