import { z } from 'zod';
import { cutBytes, oneLine } from '../../../lib/format.ts';
import { plain, prose } from '../../../messages/safe-markdown.ts';
import { withRetry } from '../api/client.ts';
import { orNull } from '../api/errors.ts';
import { MAY_BE_ABSENT } from '../api/lag.ts';
import type { Publisher } from './publisher.ts';

const THREADS_QUERY = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
    }
  } }
}`;
const RESOLVE_MUTATION = 'mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }';

const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  comments: z.object({ nodes: z.array(z.object({ fullDatabaseId: z.coerce.number() })) }),
});
const pageSchema = z.object({
  repository: z.object({
    pullRequest: z.object({
      reviewThreads: z.object({
        pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
        nodes: z.array(threadSchema),
      }),
    }),
  }),
});

function marker(key: string): string {
  return `<!-- redgreen:${key} -->`;
}

/** Whether a comment of Redgreen's is an answer, or says why a task has stopped. */
export function isNotice(body: string | undefined): boolean {
  return Boolean(body?.startsWith('<!-- redgreen:notice:'));
}

/** Finds the item that starts with this key's marker. Anyone can type a marker, so the App must be the author too. */
async function findMarked<T extends { body?: string | null; user?: { login: string } | null }>(
  { deps }: Publisher,
  items: readonly T[],
  key: string,
): Promise<T | undefined> {
  const login = await deps.app.login();
  return items.find(({ user, body }) => user?.login === login && body?.startsWith(marker(key)));
}

/** Posts one comment for each key on an issue or a pull request, and edits it when the text changes. */
export function ensureComment(publisher: Publisher, number: number, key: string, text: string): Promise<number> {
  const { api, ref } = publisher.repository;
  const body = publisher.sanitize(`${marker(key)}\n${text}`);
  return publisher.ensure({
    key: `comment:${key}`,
    content: body,
    find: async () => {
      const comments = await api.paginate(api.issues.listComments, { ...ref, issue_number: number, per_page: 100 });
      const found = await findMarked(publisher, comments, key);
      return found ? Number(found.id) : null;
    },
    create: async () => Number((await api.issues.createComment({ ...ref, issue_number: number, body })).data.id),
    update: (id) => api.issues.updateComment({ ...ref, comment_id: id, body }),
  });
}

/** Adds an "eyes" reaction. This is safe to repeat, since GitHub keeps one reaction of a kind for each account. */
export async function acknowledge(
  { repository: { api, ref } }: Publisher,
  commentId: number,
  place: 'conversation' | 'review' = 'conversation',
): Promise<void> {
  const reaction = { ...ref, comment_id: commentId, content: 'eyes' as const };
  const react =
    place === 'review' ? api.reactions.createForPullRequestReviewComment : api.reactions.createForIssueComment;
  await withRetry(() => orNull(react(reaction), 403, 404, 422));
}

export function ensureLabel(publisher: Publisher, name: string): Promise<void> {
  const { api, ref } = publisher.repository;
  const label = { name, color: '2da44e', description: 'Asks Redgreen for a pull request' };
  return publisher.once(`label:${name}`, () => orNull(api.issues.createLabel({ ...ref, ...label }), 403, 422));
}

/** Posts one reply for each key in a review thread. A deleted thread gets none. */
export async function ensureReply(
  publisher: Publisher,
  pull: number,
  commentId: number,
  key: string,
  text: string,
): Promise<void> {
  const { api, ref } = publisher.repository;
  const reply = {
    ...ref,
    pull_number: pull,
    comment_id: commentId,
    body: publisher.sanitize(`${marker(key)}\n${text}`),
  };
  const posting = publisher.ensure({
    key: `comment:${key}`,
    find: async () => {
      const comments = await api.paginate(api.pulls.listReviewComments, { ...ref, pull_number: pull, per_page: 100 });
      const found = await findMarked(publisher, comments, key);
      return found ? Number(found.id) : null;
    },
    create: async () => Number((await api.pulls.createReplyForReviewComment(reply)).data.id),
  });
  await orNull(posting, 404, 422);
}

/** Resolves the threads that begin with these comments. */
export async function resolveThreads(
  { repository: { api, ref } }: Publisher,
  pull: number,
  commentIds: readonly number[],
): Promise<void> {
  for (let after: string | null = null, isMore = commentIds.length > 0; isMore; ) {
    const page = pageSchema.parse(await api.graphql(THREADS_QUERY, { ...ref, number: pull, after }));
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    for (const { id, isResolved, comments } of nodes) {
      const isOurs = comments.nodes.some(({ fullDatabaseId }) => commentIds.includes(fullDatabaseId));
      if (isOurs && !isResolved) await api.graphql(RESOLVE_MUTATION, { id });
    }
    [after, isMore] = [pageInfo.endCursor, pageInfo.hasNextPage];
  }
}

/** Opens the issue without the label, since only someone with write access may start Redgreen on it. */
export async function ensureSubtask(
  publisher: Publisher,
  parent: number,
  subtask: { key: string; title: string; body: string },
): Promise<number> {
  const { api, ref } = publisher.repository;
  const key = `subtask:${subtask.key}`;
  const title = publisher.sanitize(cutBytes(plain(oneLine(subtask.title)), 200));
  const body = publisher.sanitize(
    `${marker(key)}\n#${parent} needs this first, and resumes when it is closed.\n\n${prose(subtask.body, 10_000)}`,
  );
  const number = await publisher.ensure({
    key,
    find: async () => {
      const creator = await publisher.deps.app.login();
      const issues = await api.paginate(api.issues.listForRepo, { ...ref, creator, per_page: 100 });
      return (await findMarked(publisher, issues, key))?.number ?? null;
    },
    create: async () => (await api.issues.create({ ...ref, title, body })).data.number,
  });
  await publisher.once(`${key}:linked`, async () => {
    const { data } = await api.issues.get({ ...ref, issue_number: number });
    // Pull requests and older servers have no sub-issues. The mention in the body still links the two.
    const link = { ...ref, issue_number: parent, sub_issue_id: Number(data.id), ...MAY_BE_ABSENT };
    await orNull(api.issues.addSubIssue(link), 403, 404, 410, 422);
  });
  return number;
}
