import type { Settings } from '../../domain/settings.ts';
import { isActive } from '../../domain/state.ts';
import type { Cancellation } from '../../domain/stop.ts';
import type { Brief, Task } from '../../domain/task.ts';
import { asSeen } from '../../report/frozen-text.ts';
import { REPLIES } from '../../report/replies.ts';
import { headAndTail } from '../../report/text.ts';
import type { Store } from '../../store/store.ts';
import type { GitHubParts } from '../parts.ts';
import { questionThread } from '../threads/links.ts';
import { type NewRequest, type Request, requestSchema } from '../threads/request.ts';
import { findCommand } from './command-line.ts';
import { type Issue, isBot } from './payloads.ts';
import type { Visit } from './visit.ts';

const MAX_DISCUSSION_BYTES = 40_000;
/** Requests that may wait in one thread. Further ones are refused. */
const MAX_PENDING = 20;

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
export async function submit(visit: Visit, asking: Asking): Promise<void> {
  const { issue, at, brief, key, ...rest } = asking;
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
  const thread = request.verb === 'ask' ? questionThread(main) : main;

  const isFull = await visit.parts.store.transaction(async (store) => {
    await store.inbox.lockThread(thread);
    const pending = (await store.inbox.pendingRequests(thread)).map(({ payload }) => requestSchema.parse(payload));
    if (await isRepeat(request, pending, store, thread)) return false;
    if (pending.length >= MAX_PENDING) return true;
    if (
      await store.inbox.addRequest({ key: request.key, repositoryId: visit.repositoryKey, thread, payload: request })
    ) {
      await visit.parts.queue.send('threads', { key: thread, accountId: String(request.installationId) }, store.db);
    }
    return false;
  });
  if (isFull) await visit.reply(issue.number, key, REPLIES.tooMany(MAX_PENDING));
}

async function isRepeat(request: Request, pending: readonly Request[], store: Store, thread: string): Promise<boolean> {
  const gist = ({ verb, words, head, brief }: Request): string => JSON.stringify([verb, words, head, brief.remarks]);
  if (pending.some((other) => gist(other) === gist(request))) return true;
  const [latest] = await store.tasks.inThread(thread);
  const isBusy =
    latest !== undefined &&
    (isActive(latest.state.status) || latest.state.stop?.cause === 'time') &&
    !latest.cancellation;
  if (!isBusy) return false;
  if (request.words !== null) return request.verb !== 'revise' && latest.state.guidance.at(-1) === request.words;
  if (request.verb === 'review')
    return latest.state.kind === 'review' && (request.head ?? latest.state.pins?.start) === latest.state.pins?.start;
  return (
    ['fix', 'plan', 'retry'].includes(request.verb) || (request.verb === 'update' && latest.state.kind === 'update')
  );
}

async function freeze(visit: Visit, { issue, settings, at }: Asking): Promise<Brief> {
  return {
    title: asSeen(issue.title),
    body: asSeen(issue.body),
    discussion: at && issue.comments > 0 ? await discussion(visit, issue.number, at) : '',
    fromOutsider: settings.push_approval === 'outsiders' && !(await visit.isWriter(issue.user)),
    remarks: [],
    ciLog: null,
    tried: null,
    parentKind: null,
  };
}

async function discussion(visit: Visit, number: number, at: string): Promise<string> {
  const { api, ref } = (await visit.publisher()).repository;
  const comments = await api.paginate(api.issues.listComments, { ...ref, issue_number: number, per_page: 100 });
  const seen = comments.filter(
    ({ user, body, updated_at }) => !isBot(user) && !findCommand(body) && new Date(updated_at) <= new Date(at),
  );
  return headAndTail(
    seen.map(({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${asSeen(body)}`).join('\n\n'),
    MAX_DISCUSSION_BYTES,
  );
}

/** Drops a thread's waiting requests and cancels its task. False when there was nothing to cancel. */
export function cancelThread(
  parts: GitHubParts,
  thread: string,
  cancellation: Cancellation,
  applies: (task: Task) => boolean = () => true,
): Promise<boolean> {
  return parts.store.transaction(async ({ inbox, tasks, db }) => {
    await inbox.lockThread(thread);
    const [latest] = await tasks.inThread(thread);
    if (latest && !applies(latest)) return false;
    const pending = await inbox.pendingRequests(thread);
    for (const { id } of pending) await inbox.finishRequest(id);
    const isCancelled = latest !== undefined && (await tasks.requestCancellation(latest.id, cancellation));
    if (isCancelled) await parts.queue.send('threads', { key: thread }, db);
    return isCancelled || pending.length > 0;
  });
}

/** Lets the repository's tasks that wait for something go on. */
export async function wake({ parts, repositoryKey }: Visit, waitsForIt: (task: Task) => boolean): Promise<void> {
  for (const task of (await parts.store.tasks.open({ repositoryId: repositoryKey })).filter(waitsForIt)) {
    await parts.store.transaction(async (store) => {
      await store.inbox.lockThread(task.thread);
      if (!waitsForIt(await store.tasks.get(task.id))) return;
      await parts.runner.steer(task, { type: 'wake' }, store);
      await parts.queue.send('threads', { key: task.thread, accountId: task.accountId }, store.db);
    });
  }
}
