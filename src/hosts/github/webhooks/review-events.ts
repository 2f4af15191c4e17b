import { z } from 'zod';
import type { Remark } from '../../../core/task/task.ts';
import { asSeen } from '../../../messages/frozen-text.ts';
import { suggestionIn } from '../../../stages/code/suggestions.ts';
import { findCommand } from './command-line.ts';
import { runCommand } from './commands.ts';
import { parsePayload, pullRequestSchema } from './payloads.ts';
import { submit } from './submit.ts';
import type { EventContext } from './visit.ts';

const reviewEventSchema = z.object({
  pull_request: pullRequestSchema,
  review: z.object({
    id: z.number(),
    state: z.string().toLowerCase(),
    body: z.string().nullish(),
  }),
});

const commentSchema = z.object({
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

/** A whole review is one request. Its inline comments are fetched, since their own webhooks come in any order. */
export async function onReview(visit: EventContext, payload: unknown): Promise<void> {
  const { pull_request: pull, review } = parsePayload(reviewEventSchema, payload);
  const key = `review:${review.id}`;
  const command = findCommand(review.body);
  const isOurs = (await visit.links.issueOfPull(pull.number)) !== null;
  const mayAsk = isOurs && review.state !== 'approved' && pull.state !== 'closed';
  if ((!command && !mayAsk) || !(await visit.isWriter(visit.sender))) return;

  const isRevision = !command || command.name === 'fix' || command.name === 'retry';
  const remarks = isRevision ? await remarksOf(visit, pull.number, review.id) : [];
  const place = { key, issue: pull, isOnPull: true };
  if (command && remarks.length === 0) return runCommand({ ...command, ...place, visit, at: pull.updated_at });

  const words = command ? command.words : asSeen(review.body);
  const asksForChanges = remarks.length > 0 || (review.state === 'changes_requested' && words);
  const settings = asksForChanges && (await visit.permit(pull.number, key));
  if (settings) await submit(visit, { ...place, verb: 'revise', settings, words: words || null, brief: { remarks } });
}

/** From the pull request's list, since the list for one review leaves out the lines. */
async function remarksOf(visit: EventContext, pull: number, reviewId: number): Promise<Remark[]> {
  const { api, ref } = await visit.repository();
  const all = z
    .array(commentSchema)
    .parse(await api.paginate(api.pulls.listReviewComments, { ...ref, pull_number: pull, per_page: 100 }));
  return all.filter((comment) => comment.pull_request_review_id === reviewId && !comment.in_reply_to_id).map(toRemark);
}

function toRemark(comment: z.infer<typeof commentSchema>): Remark {
  const { id, path, body, original_commit_id: commit, original_start_line: from, original_line: to } = comment;
  const isOnLines = to && comment.side !== 'LEFT' && comment.subject_type !== 'file';
  const lines = isOnLines ? { from: from ?? to, to } : null;
  return { id, path, commit, lines, text: asSeen(body), suggestion: suggestionIn(body) };
}
