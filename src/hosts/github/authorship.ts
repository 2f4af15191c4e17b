import { z } from 'zod';
import type { Repository } from './api/app.ts';
import { orNull } from './api/faults.ts';
import { rankOf } from './api/rank.ts';
import { type Account, isBot } from './webhooks/payloads.ts';

/** Each person and each edited text costs a request. With more of either, the text counts as an outsider's. */
const MAX_LOOKUPS = 30;

const HISTORY = `id lastEditedAt timelineItems(itemTypes: [RENAMED_TITLE_EVENT], first: 100) {
  pageInfo { hasNextPage } nodes { ... on RenamedTitleEvent { actor { type: __typename login } } }
}`;
const ISSUE = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issueOrPullRequest(number: $number) { ... on Issue { ${HISTORY} } ... on PullRequest { ${HISTORY} } }
  }
}`;
const EDITS = `query ($id: ID!) { node(id: $id) { ... on Comment {
  userContentEdits(first: 100) { pageInfo { hasNextPage } nodes { actor: editor { type: __typename login } } }
} } }`;

/** Who made each change. Null stands for a deleted account, and for those who are not listed. */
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

/** Tells whether anyone without write access had a part in a text. Other Apps count as such people. */
export class Authorship {
  readonly #repository: Repository;
  readonly #ranks: Map<string, number>;

  /** `ranks` holds what is known already, by login, and is added to. */
  constructor(repository: Repository, ranks = new Map<string, number>()) {
    this.#repository = repository;
    this.#ranks = ranks;
  }

  /** Of an issue's or a pull request's title and body with these comments, and of every edit to them. */
  async hasOutsider(number: number, authors: readonly Account[], comments: readonly Comment[] = []): Promise<boolean> {
    if (await this.#includesOutsider([...authors, ...comments.map(({ user }) => user)])) return true;
    // Where GitHub will not say who edited a text, anyone may have.
    const editors = await orNull(this.#editors(number, comments), 403, 404, 422);
    return editors === null || this.#includesOutsider(editors);
  }

  async #editors(number: number, comments: readonly Comment[]): Promise<Account[]> {
    const { api, ref } = this.#repository;
    const answer = issueSchema.parse(await api.graphql(ISSUE, { ...ref, number }));
    const { id, lastEditedAt, timelineItems: editors } = answer.repository.issueOrPullRequest;
    const edited = comments.filter((each) => each.updated_at !== each.created_at).map((each) => each.node_id);
    if (edited.length > MAX_LOOKUPS) return [null];
    for (const text of lastEditedAt ? [id, ...edited] : edited) {
      const { node } = editsSchema.parse(await api.graphql(EDITS, { id: text }));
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
