// Commits, as GitHub's JSON.
import { APP, account } from '../basics.ts';
import { user } from './accounts.ts';
import { urls } from './parts.ts';

export function gitCommit(repo, sha) {
  const { tree, parents, author, committer, message } = repo.git.commit(sha);
  const verified = repo.signed.has(sha);
  const link = (id) => ({ sha: id, url: `${repo.api}/git/commits/${id}`, html_url: `${repo.web}/commit/${id}` });
  return {
    ...link(sha),
    node_id: `C_${sha}`,
    author,
    committer,
    message,
    tree: { sha: tree, url: `${repo.api}/git/trees/${tree}` },
    parents: parents.map(link),
    verification: {
      verified,
      reason: verified ? 'valid' : 'unsigned',
      signature: null,
      payload: null,
      verified_at: null,
    },
  };
}

export function commit(repo, sha) {
  const { parents, html_url, node_id, ...inner } = gitCommit(repo, sha);
  const who = ({ name }) => user(repo.github, name === APP.bot.login || repo.people.has(name) ? account(name) : null);
  return {
    sha,
    node_id,
    html_url,
    parents,
    url: `${repo.api}/commits/${sha}`,
    comments_url: `${repo.api}/commits/${sha}/comments`,
    commit: { ...inner, comment_count: 0 },
    author: who(inner.author),
    committer: who(inner.committer),
  };
}

export function headCommit(repo, sha) {
  const { tree, author, committer, message } = repo.git.commit(sha);
  return { id: sha, tree_id: tree, message, timestamp: committer.date, author, committer };
}

export const changedFiles = (repo, from, to) =>
  repo.git.changes(from, to).map((file) => ({ ...file, ...urls(`${repo.web}/${to}`, 'blob raw contents') }));
