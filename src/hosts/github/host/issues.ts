import type { IssueHit } from '../../../core/task/host.ts';
import { asSeen } from '../../../messages/frozen-text.ts';
import { plain, prose } from '../../../messages/inert.ts';
import { cutBytes, oneLine, visible } from '../../../messages/text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';
import { Authorship } from '../authorship.ts';
import { findMarked, marker } from '../publish/comments.ts';
import type { Publisher } from '../publish/publisher.ts';

const MAX_HITS = 6;
const MAX_TERMS = 8;
const EXCERPT_BYTES = 600;

/** Only words get through, so that no qualifier can widen the search. The task's own issue is frozen, and left out. */
export async function searchIssues(
  repository: Repository,
  query: string,
  own: readonly (number | null)[],
): Promise<IssueHit[]> {
  const { api, ref } = repository;
  const terms = (query.match(/[\p{L}\p{N}_]+/gu) ?? []).slice(0, MAX_TERMS).map((word) => `"${word}"`);
  if (terms.length === 0) return [];
  const { data } = await api.search.issuesAndPullRequests({
    q: `repo:${ref.owner}/${ref.repo} is:issue ${terms.join(' ')}`,
    per_page: MAX_HITS,
  });
  const authorship = new Authorship(repository);
  const hits: IssueHit[] = [];
  for (const issue of data.items.filter(({ number }) => !own.includes(number))) {
    const { number, title, state, body, user } = issue;
    const excerpt = cutBytes(asSeen(body), EXCERPT_BYTES);
    hits.push({
      number,
      state,
      title: visible(title).trim(),
      excerpt,
      fromOutsider: await authorship.hasOutsider(number, [user]),
    });
  }
  return hits;
}

/** The new issue gets no label: whether Redgreen takes it on is for a writer to say. */
export async function ensureSubtask(
  publisher: Publisher,
  parent: number,
  subtask: { key: string; title: string; body: string },
): Promise<number> {
  const { api, ref } = publisher.repository;
  const key = `subtask:${subtask.key}`;
  const title = publisher.fit(cutBytes(plain(oneLine(subtask.title)), 200));
  const body = publisher.fit(
    `${marker(key)}\n#${parent} needs this first, and goes on when it is closed.\n\n${prose(subtask.body, 10_000)}`,
  );
  const number = await publisher.ensure({
    key,
    find: async () => {
      const issues = await api.paginate(api.issues.listForRepo, {
        ...ref,
        creator: await publisher.parts.app.login(),
        per_page: 100,
      });
      return (await findMarked(publisher, issues, key))?.number ?? null;
    },
    create: async () => (await api.issues.create({ ...ref, title, body })).data.number,
  });
  await publisher.once(`${key}:linked`, async () => {
    const { data } = await api.issues.get({ ...ref, issue_number: number });
    // Pull requests and older servers have no sub-issues. The mention in the body links the two all the same.
    await orNull(
      api.issues.addSubIssue({ ...ref, issue_number: parent, sub_issue_id: Number(data.id) }),
      403,
      404,
      410,
      422,
    );
  });
  return number;
}
