// Accounts, the App and repositories, as GitHub's JSON.
import { APP, account, PERMISSIONS } from '../basics.ts';
import { EPOCH, urls } from './parts.ts';

const EVENTS = [
  'check_run',
  'check_suite',
  'issue_comment',
  'issues',
  'merge_group',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'push',
  'repository',
  'status',
  'workflow_run',
];

export function user({ url, api }, who) {
  if (!who) return null;
  const name = encodeURIComponent(who.login);
  return {
    ...who,
    node_id: `U_${who.id}`,
    url: `${api}/users/${name}`,
    html_url: `${url}/${name}`,
    gravatar_id: '',
    site_admin: false,
    ...urls(
      `${api}/users/${name}`,
      'avatar followers following gists starred subscriptions organizations repos events received_events',
    ),
  };
}

export const profile = (github, who) => ({
  ...user(github, who),
  name: who.login,
  bio: null,
  blog: null,
  company: null,
  email: null,
  hireable: null,
  location: null,
  followers: 0,
  following: 0,
  public_repos: 0,
  public_gists: 0,
  created_at: EPOCH,
  updated_at: EPOCH,
});

export function organization({ api }, { id, login }) {
  const url = `${api}/orgs/${login}`;
  return {
    id,
    login,
    node_id: `O_${id}`,
    url,
    description: null,
    ...urls(url, 'repos events hooks issues members public_members avatar'),
  };
}

export const app = (github, { id, slug } = APP) => ({
  id,
  slug,
  node_id: `A_${id}`,
  client_id: `client-${id}`,
  name: slug,
  description: '',
  owner: user(github, account('operator')),
  permissions: PERMISSIONS,
  events: EVENTS,
  external_url: github.url,
  html_url: `${github.url}/apps/${slug}`,
  created_at: EPOCH,
  updated_at: EPOCH,
});

export const installation = (github, { id, owner, suspended }) => ({
  id,
  app_id: APP.id,
  app_slug: APP.slug,
  // The schema wants an account to be a user and an enterprise at once.
  account: { ...profile(github, owner), slug: owner.login },
  target_id: owner.id,
  target_type: owner.type,
  repository_selection: 'all',
  permissions: PERMISSIONS,
  events: EVENTS,
  single_file_name: null,
  suspended_by: suspended ? user(github, account('operator')) : null,
  suspended_at: suspended ? EPOCH : null,
  access_tokens_url: `${github.api}/app/installations/${id}/access_tokens`,
  repositories_url: `${github.api}/installation/repositories`,
  html_url: `${github.url}/settings/installations/${id}`,
  created_at: EPOCH,
  updated_at: EPOCH,
});

export const repository = (repo) => ({
  id: repo.id,
  node_id: `R_${repo.id}`,
  name: repo.name,
  full_name: repo.fullName,
  owner: user(repo.github, repo.owner),
  private: !repo.parent,
  visibility: repo.parent ? 'public' : 'private',
  fork: Boolean(repo.parent),
  default_branch: repo.defaultBranch,
  url: repo.api,
  html_url: repo.web,
  clone_url: `${repo.web}.git`,
  git_url: `${repo.web}.git`,
  ssh_url: `${repo.web}.git`,
  svn_url: repo.web,
  description: null,
  homepage: null,
  language: null,
  license: null,
  mirror_url: null,
  topics: [],
  archived: Boolean(repo.archived),
  disabled: false,
  is_template: false,
  has_issues: true,
  has_projects: false,
  has_wiki: false,
  has_pages: false,
  has_downloads: false,
  has_discussions: false,
  size: 1,
  forks: 0,
  forks_count: 0,
  watchers: 0,
  watchers_count: 0,
  stargazers_count: 0,
  open_issues: 0,
  open_issues_count: 0,
  network_count: 0,
  subscribers_count: 0,
  created_at: EPOCH,
  updated_at: EPOCH,
  pushed_at: EPOCH,
  ...urls(
    repo.api,
    'archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads events forks',
  ),
  ...urls(
    repo.api,
    'git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges milestones notifications',
  ),
  ...urls(repo.api, 'pulls releases stargazers statuses subscribers subscription tags teams trees'),
});
