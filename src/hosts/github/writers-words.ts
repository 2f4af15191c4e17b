import { asSeen } from '../../messages/frozen-text.ts';
import type { Repository } from './api/app.ts';
import { rankOf } from './api/rank.ts';
import { findCommand } from './webhooks/command-line.ts';

/** Each costs a request. The last to speak are the ones asked about. */
const MAX_PEOPLE = 30;

/** What people with write access said on a pull request: in reviews, on lines and in comments. Commands are left out. */
export async function writersWords(repository: Repository, pull: number): Promise<string[]> {
  const { api, ref } = repository;
  const page = { ...ref, per_page: 100 };
  const all = [
    ...(await api.paginate(api.pulls.listReviews, { ...page, pull_number: pull })),
    ...(await api.paginate(api.pulls.listReviewComments, { ...page, pull_number: pull })),
    ...(await api.paginate(api.issues.listComments, { ...page, issue_number: pull })),
  ];
  const said = all.flatMap((comment) => {
    const text = asSeen(comment.body).trim();
    if (!comment.user || comment.user.type === 'Bot' || !text || findCommand(comment.body)) return [];
    return { login: comment.user.login, text: 'path' in comment ? `On ${comment.path}: ${text}` : text };
  });

  const writers = new Set<string>();
  for (const login of [...new Set(said.map((each) => each.login).reverse())].slice(0, MAX_PEOPLE)) {
    if ((await rankOf(repository, login)) > 0) writers.add(login);
  }
  return said.filter(({ login }) => writers.has(login)).map(({ text }) => text);
}
