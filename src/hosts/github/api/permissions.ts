import { z } from 'zod';
import { type Account, isBot } from '../webhooks/payloads.ts';
import type { Repository } from './app.ts';
import { orNull } from './errors.ts';

/** `push` is what some servers call `write`. */
export const RANKS: Readonly<Record<string, number>> = { write: 1, push: 1, maintain: 2, admin: 3 };

/** Each person and each edited text costs a request. With more of either, the text counts as an outsider's. */
const MAX_LOOKUPS = 30;

const HISTORY_FIELDS = `id lastEditedAt timelineItems(itemTypes: [RENAMED_TITLE_EVENT], first: 100) {
  pageInfo { hasNextPage } nodes { ... on RenamedTitleEvent { actor { type: __typename login } } }
}`;
const ISSUE_QUERY = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issueOrPullRequest(number: $number) { ... on Issue { ${HISTORY_FIELDS} } ... on PullRequest { ${HISTORY_FIELDS} } }
  }
}`;
const EDITS_QUERY = `query ($id: ID!) { node(id: $id) { ... on Comment {
  userContentEdits(first: 100) { pageInfo { hasNextPage } nodes { actor: editor { type: __typename login } } }
} } }`;

/** Who made each change. Null means a deleted account, or more editors than one page lists. */
const actorsSchema = z
  .object({
    pageInfo: z.object({ hasNextPage: z.boolean() }),
    nodes: z.array(z.object({ actor: z.object({ type: z.string(), login: z.string() }).nullish() }).nullable()),
  })
  .transform(({ pageInfo, nodes }): Account[] =>
    pageInfo.hasNextPage ? [null] : nodes.map((node) => node?.actor).filter((actor) => actor !== undefined),
  );
const issueSchema = z.object({
  repository: z.object({
    issueOrPullRequest: z.object({ id: z.string(), lastEditedAt: z.string().nullable(), timelineItems: actorsSchema }),
  }),
});
const editsSchema = z.object({ node: z.object({ userContentEdits: actorsSchema.nullish() }).nullable() });

interface Comment {
  readonly user: Account;
  readonly node_id: string;
  readonly created_at: string;
  readonly updated_at: string;
}

/** Returns zero for someone without write access. */
export async function rankOf({ api, ref }: Repository, username: string): Promise<number> {
  const response = await orNull(api.repos.getCollaboratorPermissionLevel({ ...ref, username }), 404);
  // A custom role has a name of its own, and counts as the role that it is built on.
  const base = RANKS[response?.data.permission ?? ''] ?? 0;
  return base > 0 && response?.data.role_name === 'maintain' ? 2 : base;
}

/**
 * Finds out whether anyone without write access (an outsider) wrote or edited a text. Other Apps count as outsiders.
 */
export class Authorship {
  readonly #repository: Repository;
  readonly #ranks: Map<string, number>;

  /** `ranks` is a cache by login, to which this class adds. */
  constructor(repository: Repository, ranks = new Map<string, number>()) {
    this.#repository = repository;
    this.#ranks = ranks;
  }

  /** Checks the title and body of an issue or a pull request, these comments, and every edit to them. */
  async hasOutsider(number: number, authors: readonly Account[], comments: readonly Comment[] = []): Promise<boolean> {
    if (await this.#includesOutsider([...authors, ...comments.map(({ user }) => user)])) return true;
    // If GitHub does not say who edited a text, it counts as an outsider's.
    const editors = await orNull(this.#editors(number, comments), 403, 422);
    return editors === null || this.#includesOutsider(editors);
  }

  async #editors(number: number, comments: readonly Comment[]): Promise<Account[]> {
    const { api, ref } = this.#repository;
    const response = issueSchema.parse(await api.graphql(ISSUE_QUERY, { ...ref, number }));
    const { id, lastEditedAt, timelineItems: editors } = response.repository.issueOrPullRequest;
    const edited = comments.filter((each) => each.updated_at !== each.created_at).map((each) => each.node_id);
    if (edited.length > MAX_LOOKUPS) return [null];
    for (const text of lastEditedAt ? [id, ...edited] : edited) {
      const { node } = editsSchema.parse(await api.graphql(EDITS_QUERY, { id: text }));
      editors.push(...(node?.userContentEdits ?? [null]));
    }
    return editors;
  }

  async #includesOutsider(accounts: readonly Account[]): Promise<boolean> {
    const logins = new Set(accounts.map((account) => (isBot(account) ? undefined : account?.login)));
    if (logins.size > MAX_LOOKUPS) return true;
    for (const login of logins) {
      if (login === undefined) return true;
      const rank = this.#ranks.get(login) ?? (await rankOf(this.#repository, login));
      this.#ranks.set(login, rank);
      if (rank === 0) return true;
    }
    return false;
  }
}
