import { z } from 'zod';
import type { Conclusion, ReviewComment } from '../../../core/task/task.ts';
import { type CheckOutput, IN_MERGE_QUEUE, NEEDS_A_WRITER, NOT_ASKED_FOR } from '../../../messages/check-run.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import { suggestionIn } from '../../../stages/code/suggestions.ts';
import { deferIfRecent } from '../api/lag.ts';
import { type CommandDeps, runCommand } from '../commands/command.ts';
import { findCommand } from '../commands/parse.ts';
import type { EventContext } from '../context.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { outlivesClosing } from '../threads/bot-updates.ts';
import { cancelThread, wakeTasksWaitingForSlots } from '../threads/steering.ts';
import { REVIEW, REVISE, submit } from '../threads/submit.ts';
import { issueSchema, parsePayload, pullRequestSchema } from './payloads.ts';

const pullEventSchema = z.object({ pull_request: pullRequestSchema, before: z.string().optional() });
const headSchema = z.object({ head_sha: z.string() });
const rerunEventSchema = z.object({ check_run: headSchema.optional(), check_suite: headSchema.optional() });
const mergeGroupEventSchema = z.object({ merge_group: headSchema });

const reviewEventSchema = z.object({
  pull_request: pullRequestSchema,
  review: z.object({
    id: z.number(),
    state: z.string().toLowerCase(),
    body: z.string().nullish(),
  }),
});

type Review = z.infer<typeof reviewEventSchema>['review'];

const reviewCommentSchema = z.object({
  id: z.number(),
  pull_request_review_id: z.number().nullable(),
  in_reply_to_id: z.number().nullish(),
  path: z.string(),
  body: z.string(),
  side: z.string().nullish(),
  subject_type: z.string().nullish(),
  original_commit_id: z.string(),
  original_line: z.number().nullish(),
  original_start_line: z.number().nullish(),
});

/** A pull request was opened or reopened, or has a new head. */
export async function onNewHead(context: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { pull_request: pull, before } = parsePayload(pullEventSchema, payload);
  const { links, deps } = context;
  const { sha } = pull.head;
  // Redgreen's own pushes come with their checks.
  if (context.sender?.login === (await deps.app.login())) return;
  await links.setPullState(pull.number, 'open');
  await deps.hooks.onPullOpen(context, pull);
  const checkedOn = (await links.commit(sha)).pull;
  if (checkedOn === pull.number) return;

  const result = await context.settings();
  const isOurs = (await links.issueOfPull(pull.number)) !== null;
  const mode = isOurs ? 'review' : result.ok ? result.settings.other_pull_requests : 'off';
  if (mode === 'off' || (result.ok && !result.settings.enabled)) return;

  const settings = mode === 'review' ? await context.permit(pull.number, deliveryId) : null;
  if (settings) {
    const key = `head:${pull.number}:${sha}`;
    await submit(context, { ...REVIEW, key, issue: pull, settings, head: sha, before });
    return;
  }
  // Checks belong to the commit, so a second pull request for it must not overwrite the first one's verdicts.
  if (checkedOn !== null) return;
  if (mode === 'skipped') await concludeAll(context, sha, 'skipped', NOT_ASKED_FOR);
  else await concludeAll(context, sha, 'action_required', NEEDS_A_WRITER);
  await links.updateCommit(sha, { pull: pull.number });
}

export async function onPullClosed(context: EventContext, payload: unknown): Promise<void> {
  const { pull_request: pull } = parsePayload(pullEventSchema, payload);
  const { number, updated_at: until } = pull;
  const thread = await context.links.threadOf(number);
  await cancelThread(context.deps, thread, { cause: 'closed' }, { pull: number, until });
  if ((await context.links.issueOfPull(number)) === null) {
    const [latest] = await context.history(number);
    const closing = { author: pull.user, closer: context.sender, isMerged: Boolean(pull.merged) };
    if (latest?.origin.botBranch && !outlivesClosing(latest, closing))
      await cancelThread(context.deps, thread, { cause: 'closed' }, { pull: null, until });
    return;
  }
  await context.links.setPullState(number, 'closed');
  await wakeTasksWaitingForSlots(context.deps, context.repositoryKey);
  await context.deps.hooks.onOwnPullClosed(context, pull);
}

/** Handles the Retry button, and GitHub's own Re-run on one check or on all. */
export async function onRerun(context: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { check_run: run, check_suite: suite } = parsePayload(rerunEventSchema, payload);
  const head = (run ?? suite)?.head_sha;
  const number = head && (await context.links.commit(head)).pull;
  const settings = number && (await context.permit(number, deliveryId));
  if (!settings) return;
  const { api, ref } = await context.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  await submit(context, { ...REVIEW, key: deliveryId, issue: issueSchema.parse(pull), settings, head: pull.head.sha });
}

/** A pull request enters the merge queue only after its required checks pass, so they are not run again. */
export async function onMergeGroup(context: EventContext, payload: unknown): Promise<void> {
  const { head_sha: sha } = parsePayload(mergeGroupEventSchema, payload).merge_group;
  const result = await context.settings();
  if (!result.ok || result.settings.enabled) await concludeAll(context, sha, 'skipped', IN_MERGE_QUEUE);
}

async function concludeAll(
  context: EventContext,
  sha: string,
  conclusion: Conclusion,
  output: CheckOutput,
): Promise<void> {
  await ensureGates(await context.publisher(), sha, { status: 'completed', conclusion, output });
}

/** A whole review is one request. Its inline comments are fetched, since their own webhooks come in any order. */
export async function onReview(context: EventContext<CommandDeps>, payload: unknown): Promise<void> {
  const { pull_request: pull, review } = parsePayload(reviewEventSchema, payload);
  const key = `review:${review.id}`;
  const command = findCommand(review.body);
  const isOurs = (await context.links.issueOfPull(pull.number)) !== null;
  const mayRequestChanges = isOurs && review.state !== 'approved' && pull.state !== 'closed';
  if ((!command && !mayRequestChanges) || !(await context.isWriter(context.sender))) return;

  const isRevision = !command || command.name === 'fix' || command.name === 'retry';
  const remarks = isRevision ? await remarksOf(context, pull.number, review) : [];
  const source = { key, issue: pull, isOnPull: true };
  if (command && remarks.length === 0) return runCommand({ ...command, ...source, context, at: pull.updated_at });

  const words = command ? command.words : asSeen(review.body);
  const asksForChanges = remarks.length > 0 || (review.state === 'changes_requested' && words);
  const settings = asksForChanges && (await context.permit(pull.number, key));
  if (settings)
    await submit(context, { ...REVISE, key, issue: pull, settings, words: words || null, brief: { remarks } });
}

/** Uses the pull request's list of comments, since the list for one review omits line numbers. */
async function remarksOf(context: EventContext, pull: number, review: Review): Promise<ReviewComment[]> {
  const { api, ref } = await context.repository();
  // Until GitHub finds the review itself, a list without its comments means nothing.
  await api.pulls.getReview({ ...ref, pull_number: pull, review_id: review.id });
  const all = z
    .array(reviewCommentSchema)
    .parse(await api.paginate(api.pulls.listReviewComments, { ...ref, pull_number: pull, per_page: 100 }));
  const comments = all.filter((comment) => comment.pull_request_review_id === review.id);
  // A review without a body has at least one comment.
  if (comments.length === 0 && !review.body) deferIfRecent(context.receivedAt);
  return comments.filter((comment) => !comment.in_reply_to_id).map(toRemark);
}

function toRemark(comment: z.infer<typeof reviewCommentSchema>): ReviewComment {
  const { id, path, body, original_commit_id: commit, original_start_line: from, original_line: to } = comment;
  const isOnLines = to && comment.side !== 'LEFT' && comment.subject_type !== 'file';
  const lines = isOnLines ? { from: from ?? to, to } : null;
  return { id, path, commit, lines, text: asSeen(body), suggestion: suggestionIn(body) };
}
