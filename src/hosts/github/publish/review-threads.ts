import { z } from 'zod';
import { orNull } from '../api/faults.ts';
import { findMarked, marker } from './comments.ts';
import type { Publisher } from './publisher.ts';

const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
    }
  } }
}`;
const RESOLVE = 'mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }';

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

/** One reply for each key, under the first comment of a thread. A thread that was deleted gets none. */
export async function ensureReply(
  publisher: Publisher,
  pull: number,
  commentId: number,
  key: string,
  text: string,
): Promise<void> {
  const { api, ref } = publisher.repository;
  const reply = { ...ref, pull_number: pull, comment_id: commentId, body: publisher.fit(`${marker(key)}\n${text}`) };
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
    const page = pageSchema.parse(await api.graphql(THREADS, { ...ref, number: pull, after }));
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    for (const { id, isResolved, comments } of nodes) {
      const isOurs = comments.nodes.some(({ fullDatabaseId }) => commentIds.includes(fullDatabaseId));
      if (isOurs && !isResolved) await api.graphql(RESOLVE, { id });
    }
    [after, isMore] = [pageInfo.endCursor, pageInfo.hasNextPage];
  }
}
