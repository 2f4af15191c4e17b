import { isFollowUp, onlyAnswers } from '../../../core/task/routes.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { type Brief, hasOutsiderText } from '../../../core/task/task.ts';
import { headAndTail, visible } from '../../../lib/format.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import { Links } from '../../../store/links.ts';
import type { Store } from '../../../store/store.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import { deferIfRecent } from '../api/lag.ts';
import { findCommand } from '../commands/parse.ts';
import type { EventContext, EventDeps } from '../context.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { type Issue, isBot } from '../webhooks/payloads.ts';
import { joinAnswers } from './answers.ts';
import {
  type GitHubTask,
  historyOf,
  kindOf,
  pendingRequests,
  questionThread,
  type Request,
  requestSchema,
} from './request.ts';
import { isBusy, isClosedFor, wasStopped } from './steering.ts';

const MAX_DISCUSSION_BYTES = 40_000;
/** How many requests may wait in one thread. Further ones are refused. */
export const MAX_PENDING = 20;

export const REVIEW = { verb: 'review', intent: { type: 'start', kind: 'review' }, isOnPull: true } as const;
export const REVISE = { verb: 'revise', intent: { type: 'start', kind: 'revise' }, isOnPull: true } as const;
export const REPAIR = { verb: 'repair', intent: { type: 'start', kind: 'upgrade' }, isOnPull: true } as const;

type Context = EventContext<EventDeps>;
type SubmitResult = 'new' | 'repeat' | 'stopped' | 'too-many' | 'closed';

export interface Submission
  extends Pick<Request, 'key' | 'verb' | 'intent'>,
    Partial<Pick<Request, 'base' | 'label' | 'head' | 'before' | 'words'>> {
  readonly issue: Issue;
  readonly isOnPull: boolean;
  readonly settings: Settings;
  /** When the request was made. Comments that were written or edited later are left out. */
  readonly at?: string;
  readonly brief?: Partial<Brief>;
}

/** Makes a request with the issue's current text, and queues it. */
export async function submit(context: Context, submission: Submission): Promise<SubmitResult> {
  const { issue, brief, key, ...rest } = submission;
  if (await isClosedFor(context, submission)) {
    await context.reply(issue.number, key, submission.isOnPull ? REPLIES.pullClosed : REPLIES.issueClosed);
    await context.ignore({ reason: 'closed' }, issue.number);
    return 'closed';
  }
  const request = requestSchema.parse({
    ...rest,
    ...context.address,
    key: `${context.repositoryKey}:${key}`,
    number: issue.number,
    updatedAt: issue.updated_at,
    receivedAt: context.receivedAt,
    requester: isBot(context.sender) ? null : (context.sender?.login ?? null),
    words: submission.words ?? null,
    brief: { ...(await buildBrief(context, submission)), ...brief },
  });
  return enqueue(context, key, request, issue.state === 'closed');
}

/**
 * Stores a request, and queues its thread. A repeat of running or waiting work is dropped, and so is a request that a
 * stop has overtaken. `key` names it in replies and in the audit trail.
 */
export async function enqueue(
  context: Context,
  key: string,
  request: Request,
  isClosed = false,
): Promise<SubmitResult> {
  const { number } = request;
  const mainThread = await context.links.threadOf(number);
  const thread =
    onlyAnswers(kindOf(request)) || request.intent.type === 'doctor' ? questionThread(mainThread) : mainThread;

  const { store: rootStore, queue } = context.deps;
  const keys = { thread, repositoryId: context.repositoryKey, accountId: String(request.installationId) };
  // Show the checks as queued before storing the request, so that this cannot overwrite the task's own updates.
  const isReview = kindOf(request) === 'review' && request.isOnPull && !isClosed;
  const head = isReview ? (request.head ?? (await headOf(context, number))) : null;
  const sha = head && (await classifyRequest(request, head, thread, rootStore)) === 'new' ? head : null;
  // Ignore a refusal here. The task meets the same refusal later, and explains it.
  if (sha) await orNull(ensureGates(await context.publisher(), sha, { status: 'queued' }), 403, 422);

  const result = await rootStore.transaction(async (store) => {
    await store.inbox.lockThread(thread);
    const found = await classifyRequest(request, head, thread, store);
    if (found === 'new') {
      await store.inbox.addRequest({ ...keys, key: request.key, payload: await joinAnswers(request, thread, store) });
      const details = { verb: request.verb, number: number || null, words: request.words };
      await context.audit(key, 'request', details, store);
    }
    if (sha) {
      await store.openChecks.add({ ...keys, sha });
      await new Links(store, keys.repositoryId).updateCommit(sha, { pull: number });
    }
    if (found === 'new' || sha) await queue.send('threads', { key: thread, accountId: keys.accountId }, store.db);
    return found;
  });
  await recordIfIgnored(context, request, result);
  if (result === 'too-many') await context.reply(number, key, REPLIES.tooMany(MAX_PENDING));
  return result;
}

async function recordIfIgnored(context: Context, { key, number }: Request, result: SubmitResult): Promise<void> {
  const { controls, inbox } = context.deps.store;
  if (result === 'new') return (await controls.paused()) ? context.ignore({ reason: 'paused' }, number) : undefined;
  // A request that is already stored was not ignored: its webhook is only being handled again.
  if (!(await inbox.hasRequest(key))) await context.ignore({ reason: result }, number);
}

async function headOf(context: Context, number: number): Promise<string> {
  const { api, ref } = await context.repository();
  return (await api.pulls.get({ ...ref, pull_number: number })).data.head.sha;
}

async function buildBrief(context: Context, { issue, at, settings, intent }: Submission): Promise<Brief> {
  const comments = at && issue.comments > 0 ? await commentsAsOf(context, issue, at) : [];
  const discussion = comments.map(({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${asSeen(body)}`);
  const reachesModel = intent.type === 'start' || intent.type === 'retry' || intent.type === 'answer';
  return {
    title: visible(issue.title).trim(),
    body: asSeen(issue.body),
    labels: issue.labels.map(({ name }) => name).filter((name) => name.toLowerCase() !== settings.label.toLowerCase()),
    discussion: headAndTail(discussion.join('\n\n'), MAX_DISCUSSION_BYTES),
    fromOutsider: reachesModel && (await hasOutsider(context, issue, comments)),
    remarks: [],
    ciLog: null,
    tried: null,
    parentKind: null,
  };
}

async function hasOutsider(context: Context, issue: Issue, comments: readonly Comment[]): Promise<boolean> {
  const isByApp = issue.user?.login === (await context.deps.app.login());
  if (isByApp && !(await isWritersSubtask(context, issue.number))) return true;
  return (await context.authorship()).hasOutsider(issue.number, isByApp ? [] : [issue.user], comments);
}

/** A model wrote Redgreen's own issue, so it is trusted only if the task that waits for it has no outsider's text. */
async function isWritersSubtask({ deps, repositoryKey }: Context, number: number): Promise<boolean> {
  const open = await deps.store.tasks.open({ repositoryId: repositoryKey });
  const parent = open.find(({ state: { stop } }) => stop?.cause === 'subtask' && stop.number === number);
  return parent !== undefined && !hasOutsiderText(parent);
}

type Comment = Awaited<ReturnType<Repository['api']['issues']['listComments']>>['data'][number];

/** Returns the comments that the model is shown: people's comments that are unchanged since `at`, without commands. */
async function commentsAsOf(context: Context, issue: Issue, at: string): Promise<Comment[]> {
  const { api, ref } = await context.repository();
  const comments = await api.paginate(api.issues.listComments, { ...ref, issue_number: issue.number, per_page: 100 });
  if (comments.length < issue.comments) deferIfRecent(context.receivedAt);
  return comments.filter(
    ({ user, body, updated_at }) => !isBot(user) && !findCommand(body) && new Date(updated_at) <= new Date(at),
  );
}

/** A request is a repeat if the same work is already running or waiting. `head` is the commit that a review is of. */
async function classifyRequest(
  request: Request,
  head: string | null,
  thread: string,
  store: Store,
): Promise<SubmitResult> {
  if (await store.inbox.hasRequest(request.key)) return 'repeat';
  if (await wasStopped(request, store)) return 'stopped';
  const pending = await pendingRequests(store, thread);
  if (pending.some((other) => dedupeKey(other) === dedupeKey(request))) return 'repeat';
  const [latest] = await historyOf(store, thread);
  if (latest && isBusy(latest) && !latest.cancellation && isAlreadyDoing(latest, { ...request, head })) return 'repeat';
  return pending.length < MAX_PENDING ? 'new' : 'too-many';
}

function dedupeKey({ verb, words, head, base, brief }: Request): string {
  return JSON.stringify([verb, words, head, base, brief.remarks]);
}

function isAlreadyDoing({ origin, state }: GitHubTask, request: Request): boolean {
  const { intent, words, head, base, brief } = request;
  const kind = kindOf(request);
  if (kind === 'revise' || brief.remarks.length > 0 || (base !== null && base !== origin.base)) return false;
  if (kind === 'review') return state.kind === kind && head === (state.pins?.start ?? origin.pull?.head);
  if (words !== null) return state.guidance.at(-1) === words;
  if (intent.type !== 'start') return intent.type === 'retry';
  if (intent.planFirst) return state.policy.planApproval;
  // `fix` asks for any change, but checking or updating a pull request is not one.
  return kind ? state.kind === kind : state.kind === 'revise' || !isFollowUp(state.kind);
}
