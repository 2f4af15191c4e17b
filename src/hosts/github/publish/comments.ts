import { withRetry } from '../api/client.ts';
import { orNull } from '../api/faults.ts';
import type { Publisher } from './publisher.ts';

export function marker(key: string): string {
  return `<!-- redgreen:${key} -->`;
}

/** Anyone can type a marker, so the author counts too. */
export async function findMarked<T extends { body?: string | null; user?: { login: string } | null }>(
  { parts }: Publisher,
  items: readonly T[],
  key: string,
): Promise<T | undefined> {
  const login = await parts.app.login();
  return items.find(({ user, body }) => user?.login === login && body?.startsWith(marker(key)));
}

/** One comment for each key, on an issue or a pull request, edited when its text changes. */
export function ensureComment(publisher: Publisher, number: number, key: string, text: string): Promise<number> {
  const { api, ref } = publisher.repository;
  const body = publisher.fit(`${marker(key)}\n${text}`);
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

/** GitHub keeps one reaction of a kind for each account, so this is safe to repeat. */
export async function acknowledge({ repository: { api, ref } }: Publisher, commentId: number): Promise<void> {
  const reaction = { ...ref, comment_id: commentId, content: 'eyes' as const };
  await withRetry(() => orNull(api.reactions.createForIssueComment(reaction), 403, 404, 422));
}

export function ensureLabel(publisher: Publisher, name: string): Promise<void> {
  const { api, ref } = publisher.repository;
  const label = { name, color: '2da44e', description: 'Asks Redgreen for a pull request' };
  return publisher.once(`label:${name}`, () => orNull(api.issues.createLabel({ ...ref, ...label }), 403, 422));
}
