// Reviews and their inline comments. GitHub makes a review of its own for a lone comment or reply.
import { z } from 'zod';
import type { ReviewComment } from '../../../core/task/task.ts';
import { headAndTail, paragraphs } from '../../../lib/format.ts';
import { spellOut } from '../../../lib/text.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import { suggestionIn } from '../../../stages/code/suggestions.ts';
import { deferIfRecent } from '../api/lag.ts';
import { describeComments } from '../commands/background.ts';
import { type CommandDeps, runCommand } from '../commands/command.ts';
import { hearAnswer, hearMention, type Source } from '../commands/conversation.ts';
import { mentions } from '../commands/mention.ts';
import { findCommand } from '../commands/parse.ts';
import type { EventContext } from '../context.ts';
import { acknowledge } from '../publish/comments.ts';
import { REVISE, submit } from '../threads/submit.ts';
import { accountSchema, type PullRequest, parsePayload, pullRequestSchema } from './payloads.ts';

/** How much of a thread is shown with a mention in it. A hunk ends at the line that the thread is about. */
const THREAD_LIMITS = { hunkLines: 30, comments: 20, bytes: 12_000 };

const reviewSchema = z.object({
  id: z.number(),
  state: z.string().toLowerCase(),
  body: z.string().nullish(),
  submitted_at: z.string().nullish(),
});
type Review = z.infer<typeof reviewSchema>;

const commentSchema = z.object({
  id: z.number(),
  pull_request_review_id: z.number().nullable(),
  in_reply_to_id: z.number().nullish(),
  user: accountSchema,
  path: z.string(),
  body: z.string(),
  diff_hunk: z.string().default(''),
  side: z.string().nullish(),
  subject_type: z.string().nullish(),
  original_commit_id: z.string(),
  original_line: z.number().nullish(),
  original_start_line: z.number().nullish(),
});
type Comment = z.infer<typeof commentSchema>;

const reviewEventSchema = z.object({ pull_request: pullRequestSchema, review: reviewSchema });
const commentEventSchema = z.object({
  pull_request: pullRequestSchema,
  comment: z.object({ id: z.number(), pull_request_review_id: z.number(), body: z.string() }),
});

type Context = EventContext<CommandDeps>;

/** A whole review is one request. Its inline comments are fetched, since their own webhooks come in any order. */
export async function onReview(context: Context, payload: unknown): Promise<void> {
  const { pull_request: pull, review } = parsePayload(reviewEventSchema, payload);
  if (!(await isForRedgreen(context, pull, review)) || !(await context.requireWriter())) return;
  const command = findCommand(review.body);
  if (command && command.name !== 'fix' && command.name !== 'retry')
    return runCommand({ ...command, ...sourceOf(context, pull, review) });
  // Until GitHub finds the review itself, a list without its comments means nothing.
  await fetchReview(context, pull, review.id);
  await handleReview(context, pull, review, await fetchComments(context, pull, review));
}

/** Handles a review that only an inline mention addresses to Redgreen. Its first mention stands for all of them. */
export async function onReviewComment(context: Context, payload: unknown): Promise<void> {
  const { pull_request: pull, comment } = parsePayload(commentEventSchema, payload);
  const login = await context.deps.app.login();
  if (!mentions(comment.body, login) || !(await context.requireWriter())) return;
  const review = await fetchReview(context, pull, comment.pull_request_review_id);
  if (await isForRedgreen(context, pull, review)) return;
  const all = await fetchComments(context, pull, review);
  if (!all.some(({ id }) => id === comment.id)) deferIfRecent(context.receivedAt);
  const first = all.find((each) => each.pull_request_review_id === review.id && mentions(each.body, login));
  if (first?.id === comment.id) await handleReview(context, pull, review, all);
}

/** Whether the review is worth reading, judged without its inline comments. */
async function isForRedgreen(context: Context, pull: PullRequest, review: Review): Promise<boolean> {
  if (findCommand(review.body) || (await mayAskForChanges(context, pull, review))) return true;
  return mentions(review.body, await context.deps.app.login());
}

async function mayAskForChanges({ links }: Context, pull: PullRequest, { state }: Review): Promise<boolean> {
  return state !== 'approved' && pull.state !== 'closed' && (await links.issueOfPull(pull.number)) !== null;
}

/** `all` holds the inline comments of the whole pull request. */
async function handleReview(context: Context, pull: PullRequest, review: Review, all: Comment[]): Promise<void> {
  const source = sourceOf(context, pull, review);
  const login = await context.deps.app.login();
  const comments = all.filter((comment) => comment.pull_request_review_id === review.id);
  const mentioning = comments.filter(({ body }) => mentions(body, login));
  const plain = comments.filter((comment) => !comment.in_reply_to_id && !mentioning.includes(comment));
  const fromMentions = await mentionRemarks(context, pull.number, mentioning, all);
  const remarks = [...plain.map(toRemark), ...fromMentions];

  const command = findCommand(review.body);
  if (command && remarks.length === 0) return runCommand({ ...command, ...source });
  const words = command ? command.words : asSeen(review.body);
  const isMentioned = mentions(review.body, login);
  const hasPlainRequest = plain.length > 0 || (review.state === 'changes_requested' && words && !isMentioned);
  if (command || (hasPlainRequest && (await mayAskForChanges(context, pull, review))))
    return revise(source, words, remarks);
  if (mentioning[0]) await acknowledge(await context.publisher(), mentioning[0].id, 'review');
  if (isMentioned) return hearMention(source, review.body, remarks);
  if (mentioning.length > 0) return hearMention(source, null, fromMentions);
  await hearAnswer(source, paragraphs(review.body, ...comments.map(({ body }) => body)));
}

async function revise({ context, key, issue }: Source, words: string | null, remarks: ReviewComment[]): Promise<void> {
  const settings = await context.permit(issue.number, key);
  if (settings) await submit(context, { ...REVISE, key, issue, settings, words: words || null, brief: { remarks } });
}

function sourceOf(context: Context, pull: PullRequest, { id, submitted_at }: Review): Source {
  return { context, key: `review:${id}`, issue: pull, isOnPull: true, at: submitted_at ?? pull.updated_at };
}

async function fetchReview(context: Context, pull: PullRequest, id: number): Promise<Review> {
  const { api, ref } = await context.repository();
  return reviewSchema.parse((await api.pulls.getReview({ ...ref, pull_number: pull.number, review_id: id })).data);
}

/** Uses the pull request's list of comments, since the list for one review omits line numbers. */
async function fetchComments(context: Context, pull: PullRequest, review: Review): Promise<Comment[]> {
  const { api, ref } = await context.repository();
  const query = { ...ref, pull_number: pull.number, per_page: 100 };
  const all = z.array(commentSchema).parse(await api.paginate(api.pulls.listReviewComments, query));
  // A review without a body has at least one comment.
  if (!review.body && !all.some((comment) => comment.pull_request_review_id === review.id))
    deferIfRecent(context.receivedAt);
  return all;
}

const threadOf = (comment: Comment): number => comment.in_reply_to_id ?? comment.id;

/** Returns one remark for each thread, under the id of its first comment, since only that one can be replied to. */
async function mentionRemarks(
  context: Context,
  pull: number,
  mentioning: Comment[],
  all: Comment[],
): Promise<ReviewComment[]> {
  const remarks: ReviewComment[] = [];
  for (const [id, comment] of new Map(mentioning.map((each) => [threadOf(each), each]))) {
    const earlier = all.filter((each) => threadOf(each) === id && each.id < comment.id).slice(-THREAD_LIMITS.comments);
    const { text, fromOutsider } = await describeComments(context, pull, earlier, THREAD_LIMITS.bytes);
    const hunk = spellOut(comment.diff_hunk.split('\n').slice(-THREAD_LIMITS.hunkLines).join('\n'));
    const thread = { text: headAndTail(paragraphs(hunk, text), THREAD_LIMITS.bytes), fromOutsider };
    remarks.push({ ...toRemark(comment), id, thread });
  }
  return remarks;
}

function toRemark(comment: Comment): ReviewComment {
  const { id, path, body, original_commit_id: commit, original_start_line: from, original_line: to } = comment;
  const isOnLines = to && comment.side !== 'LEFT' && comment.subject_type !== 'file';
  const lines = isOnLines ? { from: from ?? to, to } : null;
  return { id, path, commit, lines, text: asSeen(body), suggestion: suggestionIn(body) };
}
