// Reads an issue or a pull request that a task's text points to, as it was when the task was asked for.
import { z } from 'zod';
import type { Referenced } from '../../../core/task/link.ts';
import { headAndTail, oneLine, paragraphs } from '../../../lib/format.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import { MAY_BE_ABSENT } from '../api/lag.ts';
import { Authorship } from '../api/permissions.ts';
import { findCommand } from '../commands/parse.ts';
import { isBot } from '../webhooks/payloads.ts';
import { describeChanges, MAX_CHANGED_FILES } from './code.ts';

const MAX_BODY_BYTES = 3_500;
const MAX_DISCUSSION_BYTES = 2_500;
const MAX_COMMENTS = 100;

const EDIT_FIELDS = `lastEditedAt timelineItems(itemTypes: [RENAMED_TITLE_EVENT], last: 1) {
  nodes { ... on RenamedTitleEvent { createdAt } }
}`;
const EDITS_QUERY = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issueOrPullRequest(number: $number) { ... on Issue { ${EDIT_FIELDS} } ... on PullRequest { ${EDIT_FIELDS} } }
  }
}`;
const editsSchema = z.object({
  repository: z.object({
    issueOrPullRequest: z.object({
      lastEditedAt: z.string().nullable(),
      timelineItems: z.object({ nodes: z.array(z.object({ createdAt: z.string() })) }),
    }),
  }),
});

interface IssueSource {
  readonly repository: Repository;
  /** When the task was asked for. Nothing that was written later is shown. */
  readonly asOf: string | null;
}

type Comment = Awaited<ReturnType<Repository['api']['issues']['listComments']>>['data'][number];

/** With `commentId`, that comment takes the place of the discussion. */
export async function readIssue(number: number, commentId: number | null, source: IssueSource): Promise<Referenced> {
  const { api, ref } = source.repository;
  const issue = (await orNull(api.issues.get({ ...ref, ...MAY_BE_ABSENT, issue_number: number }), 404, 410))?.data;
  if (!issue) return { unread: { cause: 'missing' } };
  // GitHub redirects to an issue that was transferred.
  if (!issue.repository_url.toLowerCase().endsWith(`/${ref.owner}/${ref.repo}`.toLowerCase()))
    return { unread: { cause: 'other-repository' } };
  const isTouched = isLater(issue.updated_at, source);
  if (isLater(issue.created_at, source) || (isTouched && (await wasEditedLater(number, source))))
    return { unread: { cause: 'edited' } };

  const written = issue.comments > 0 ? await commentsOn(number, commentId, source) : [];
  const comments = written.filter(({ updated_at }) => !isLater(updated_at, source));
  if (commentId && comments.length === 0) return { unread: { cause: written.length > 0 ? 'edited' : 'missing' } };
  const discussion = comments.map(({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${asSeen(body)}`);
  const pull = issue.pull_request && (await changesOf(number, source));
  const authorship = new Authorship(source.repository);
  return {
    name: `${pull ? 'Pull request' : 'Issue'} #${number}${commentId ? `, comment ${commentId}` : ''}`,
    text: paragraphs(
      `${oneLine(issue.title)} (${issue.pull_request?.merged_at ? 'merged' : issue.state})`,
      headAndTail(asSeen(issue.body), MAX_BODY_BYTES),
      headAndTail(discussion.join('\n\n'), MAX_DISCUSSION_BYTES),
      pull?.text,
    ),
    fromOutsider: pull?.isFromFork || (await authorship.hasOutsider(number, [issue.user], comments)),
  };
}

function isLater(time: string | null, { asOf }: IssueSource): boolean {
  return time !== null && asOf !== null && Date.parse(time) > Date.parse(asOf);
}

/** If GitHub does not say when the title and the body were edited, they count as edited. */
async function wasEditedLater(number: number, source: IssueSource): Promise<boolean> {
  const { api, ref } = source.repository;
  const response = await orNull(api.graphql(EDITS_QUERY, { ...ref, number }), 403, 422);
  if (response === null) return true;
  const { lastEditedAt, timelineItems } = editsSchema.parse(response).repository.issueOrPullRequest;
  return [lastEditedAt, ...timelineItems.nodes.map(({ createdAt }) => createdAt)].some((time) => isLater(time, source));
}

async function commentsOn(number: number, commentId: number | null, { repository }: IssueSource): Promise<Comment[]> {
  const { api, ref } = repository;
  if (commentId) {
    const found = await orNull(api.issues.getComment({ ...ref, ...MAY_BE_ABSENT, comment_id: commentId }), 404);
    return found?.data.issue_url.endsWith(`/${number}`) ? [found.data] : [];
  }
  const { data } = await api.issues.listComments({ ...ref, issue_number: number, per_page: MAX_COMMENTS });
  return data.filter(({ user, body }) => !isBot(user) && !findCommand(body));
}

/** GitHub does not say when a commit was pushed, so after any later activity an open pull request's diff is left out. */
async function changesOf(number: number, source: IssueSource): Promise<{ text: string; isFromFork: boolean }> {
  const { api, ref } = source.repository;
  const query = { ...ref, pull_number: number };
  // The files are read first, so that a push between the two requests shows in the second.
  const files = await orNull(api.pulls.listFiles({ ...query, per_page: MAX_CHANGED_FILES }), 422);
  const { data: pull } = await api.pulls.get(query);
  const text = isLater(pull.closed_at ?? pull.updated_at, source)
    ? 'Its diff is left out, since it may have changed after the request.'
    : describeChanges(files?.data ?? []);
  return { text, isFromFork: pull.head.repo?.id !== pull.base.repo.id };
}
