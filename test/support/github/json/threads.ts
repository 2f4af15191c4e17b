// Issues, pull requests and what is said in them, as GitHub's JSON.
import { APP } from '../basics.ts';
import { app, repository, user } from './accounts.ts';
import { times, urls } from './parts.ts';

const links = (table) => Object.fromEntries(Object.entries(table).map(([name, href]) => [name, { href }]));

export const label = (repo, { id, name, color = 'ededed', description = '' }) => ({
  id,
  name,
  color,
  description,
  node_id: `LA_${id}`,
  default: false,
  archived_at: null,
  archived_by: null,
  url: `${repo.api}/labels/${encodeURIComponent(name)}`,
});

// Misleading on purpose, as it can be on GitHub: it describes a relationship, not rights.
const authored = (repo, who) => ({
  user: user(repo.github, who),
  author_association: { write: 'CONTRIBUTOR', read: 'MEMBER' }[repo.permissionOf(who?.login)] ?? 'NONE',
});
const viaApp = (repo, who) => ({ performed_via_github_app: who === APP.bot ? app(repo.github) : null });

function reactions(url, list) {
  const kinds = ['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'eyes', 'rocket'];
  const counts = kinds.map((kind) => [kind, list.filter((item) => item.content === kind).length]);
  return { url: `${url}/reactions`, total_count: list.length, ...Object.fromEntries(counts) };
}

export const reaction = (repo, item) => ({
  id: item.id,
  node_id: `RE_${item.id}`,
  content: item.content,
  user: user(repo.github, item.user),
  created_at: item.createdAt,
});

const thread = (repo, item) => ({
  number: item.number,
  title: item.title,
  body: item.body,
  state: item.state,
  locked: Boolean(item.locked),
  active_lock_reason: null,
  milestone: null,
  labels: item.labels.map((each) => label(repo, each)),
  assignee: null,
  assignees: item.assignees.map((who) => user(repo.github, who)),
  html_url: `${repo.web}/${item.head ? 'pull' : 'issues'}/${item.number}`,
  comments_url: `${repo.api}/issues/${item.number}/comments`,
  comments: item.comments.length,
  closed_at: item.closedAt ?? null,
  ...times(item),
  ...authored(repo, item.user),
});

export function issue(repo, item) {
  const url = `${repo.api}/issues/${item.number}`;
  const web = `${repo.web}/pull/${item.number}`;
  const pullLinks = {
    url: `${repo.api}/pulls/${item.number}`,
    html_url: web,
    diff_url: `${web}.diff`,
    patch_url: `${web}.patch`,
    merged_at: item.mergedAt ?? null,
  };
  return {
    ...thread(repo, item),
    id: item.id,
    node_id: `I_${item.id}`,
    url,
    repository_url: repo.api,
    ...urls(url, 'labels events timeline'),
    state_reason: item.stateReason ?? null,
    reactions: reactions(url, item.reactions),
    ...(item.head && { draft: item.draft, pull_request: pullLinks }),
  };
}

export function comment(repo, item) {
  const url = `${repo.api}/issues/comments/${item.id}`;
  return {
    id: item.id,
    node_id: `IC_${item.id}`,
    url,
    body: item.body,
    issue_url: `${repo.api}/issues/${item.issue.number}`,
    html_url: `${repo.web}/issues/${item.issue.number}#issuecomment-${item.id}`,
    reactions: reactions(url, item.reactions),
    ...times(item),
    ...authored(repo, item.user),
    ...viaApp(repo, item.user),
  };
}

export const event = (repo, item) => ({
  id: item.id,
  node_id: `E_${item.id}`,
  url: `${repo.api}/issues/events/${item.id}`,
  event: item.event,
  actor: user(repo.github, item.actor),
  commit_id: null,
  commit_url: null,
  ...times(item),
  ...viaApp(repo, item.actor),
  ...item.more,
  ...(item.source && {
    source: { type: 'issue', issue: { ...issue(repo, item.source), repository: repository(repo) } },
  }),
});

export function pull(repo, item) {
  const url = `${repo.api}/pulls/${item.number}`;
  const common = thread(repo, item);
  const side = ({ repo: home, ref, sha }) => ({
    label: `${home.owner.login}:${ref}`,
    ref,
    sha,
    user: user(repo.github, home.owner),
    repo: repository(home),
  });
  const related = {
    issue: `${repo.api}/issues/${item.number}`,
    commits: `${url}/commits`,
    review_comments: `${url}/comments`,
    review_comment: `${repo.api}/pulls/comments`,
    statuses: `${repo.api}/statuses/${item.head.sha}`,
  };
  return {
    ...common,
    id: item.id,
    node_id: `PR_${item.id}`,
    url,
    head: side(item.head),
    base: side(item.base),
    draft: item.draft,
    merged: Boolean(item.mergedAt),
    merged_at: item.mergedAt ?? null,
    merged_by: user(repo.github, item.mergedBy),
    merge_commit_sha: item.mergeSha ?? null,
    mergeable: null,
    mergeable_state: 'unknown',
    rebaseable: null,
    auto_merge: null,
    maintainer_can_modify: false,
    ...item.size,
    requested_reviewers: item.reviewers.map((who) => user(repo.github, who)),
    requested_teams: [],
    review_comments: item.reviewComments.length,
    diff_url: `${common.html_url}.diff`,
    patch_url: `${common.html_url}.patch`,
    ...Object.fromEntries(Object.entries(related).map(([name, href]) => [`${name}_url`, href])),
    _links: links({ ...related, self: url, html: common.html_url, comments: common.comments_url }),
  };
}

export function review(repo, item) {
  const [html, pullUrl] = [
    `${repo.web}/pull/${item.pull.number}#pullrequestreview-${item.id}`,
    `${repo.api}/pulls/${item.pull.number}`,
  ];
  return {
    id: item.id,
    node_id: `PRR_${item.id}`,
    body: item.body ?? '',
    state: item.state,
    commit_id: item.sha,
    submitted_at: item.createdAt,
    html_url: html,
    pull_request_url: pullUrl,
    _links: links({ html, pull_request: pullUrl }),
    ...authored(repo, item.user),
  };
}

export function reviewComment(repo, item) {
  const url = `${repo.api}/pulls/comments/${item.id}`;
  const [html, pullUrl] = [
    `${repo.web}/pull/${item.pull.number}#discussion_r${item.id}`,
    `${repo.api}/pulls/${item.pull.number}`,
  ];
  return {
    id: item.id,
    node_id: `PRRC_${item.id}`,
    url,
    body: item.body,
    pull_request_review_id: item.review.id,
    path: item.path,
    diff_hunk: item.hunk,
    line: item.line,
    original_line: item.line,
    position: item.line,
    original_position: item.line,
    side: 'RIGHT',
    subject_type: 'line',
    start_line: item.startLine ?? null,
    original_start_line: item.startLine ?? null,
    start_side: item.startLine ? 'RIGHT' : null,
    commit_id: item.sha,
    original_commit_id: item.sha,
    html_url: html,
    pull_request_url: pullUrl,
    _links: links({ self: url, html, pull_request: pullUrl }),
    reactions: reactions(url, item.reactions),
    ...(item.replyTo && { in_reply_to_id: item.replyTo.id }),
    ...times(item),
    ...authored(repo, item.user),
  };
}
