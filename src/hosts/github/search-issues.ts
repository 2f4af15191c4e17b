import type { IssueHit } from '../../core/task/host.ts';
import { cutBytes, visible } from '../../lib/format.ts';
import { asSeen } from '../../messages/visible-text.ts';
import type { Repository } from './api/app.ts';
import { orNull } from './api/errors.ts';
import { Authorship } from './api/permissions.ts';

const MAX_HITS = 6;
const MAX_TERMS = 8;
const EXCERPT_BYTES = 600;

/**
 * Only plain words are sent, so that no qualifier can widen the search. The task's own issue is left out, since the
 * task uses its text as it was at the request.
 */
export async function searchIssues(
  repository: Repository,
  query: string,
  ownIssue: number | null,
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
  for (const issue of data.items.filter(({ number }) => number !== ownIssue)) {
    const { number, title, state, body, user } = issue;
    const excerpt = cutBytes(asSeen(body), EXCERPT_BYTES);
    const fromOutsider = (await orNull(authorship.hasOutsider(number, [user]), 404)) ?? true;
    hits.push({ number, state, title: visible(title).trim(), excerpt, fromOutsider });
  }
  return hits;
}
