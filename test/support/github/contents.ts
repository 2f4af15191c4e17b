// A repository's settings, people, branches, commits and files.
import { posix } from 'node:path';
import { account, found, noContent, ok, refusal, routes } from './basics.ts';
import { rawReply } from './git-data.ts';
import * as accountJson from './json/accounts.ts';
import * as commitJson from './json/commits.ts';
import { diffReply } from './pulls.ts';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

function collaborator(repo, login) {
  const role = repo.permissionOf(login);
  const [admin, push, pull] = [role === 'admin', ['admin', 'maintain', 'write'].includes(role), role !== 'none'];
  return {
    ...accountJson.user(repo.github, account(login)),
    role_name: role,
    permissions: { admin, maintain: admin, push, triage: push, pull },
  };
}

function contents({ repo, path = '', query, accept }) {
  if (repo.refs.size === 0) throw refusal(404, 'This repository is empty.');
  const sha = found(repo.git.resolve(query.ref ?? 'HEAD'));
  const describe = (file, entry) => {
    const url = `${repo.api}/contents/${encodeURI(file)}`;
    const [git, html] = [`${repo.api}/git/blobs/${entry.sha}`, `${repo.web}/blob/${sha}/${encodeURI(file)}`];
    return {
      type: entry.type === 'tree' ? 'dir' : entry.mode === '120000' ? 'symlink' : 'file',
      name: posix.basename(file),
      path: file,
      sha: entry.sha,
      size: entry.size ?? 0,
      url,
      git_url: git,
      html_url: html,
      download_url: null,
      _links: { self: url, git, html },
    };
  };
  const bytes = repo.git.read(sha, path);
  if (!bytes)
    return ok(found(repo.git.entries(`${sha}:${path}`)).map((entry) => describe(posix.join(path, entry.path), entry)));
  if (accept.includes('raw')) return rawReply(bytes);
  const entry = { sha: repo.git.run(['rev-parse', `${sha}:${path}`]), size: bytes.length };
  return {
    ...describe(path, entry),
    encoding: 'base64',
    content: bytes.toString('base64').replace(/.{1,60}/g, '$&\n'),
  };
}

function compare({ repo, range, accept }) {
  const [base, head] = range.split('...').map((name) => found(repo.git.resolve(name.replace(/^[^:]+:/, ''))));
  const fork = found(repo.git.mergeBase(base, head));
  if (/diff|patch/.test(accept)) return diffReply(repo, fork, head);
  const [ahead, behind] = [repo.git.between(base, head), repo.git.between(head, base)];
  const url = `${repo.web}/compare/${base}...${head}`;
  return {
    url,
    html_url: url,
    permalink_url: url,
    diff_url: `${url}.diff`,
    patch_url: `${url}.patch`,
    status: [
      ['identical', 'behind'],
      ['ahead', 'diverged'],
    ][Math.sign(ahead.length)][Math.sign(behind.length)],
    ahead_by: ahead.length,
    behind_by: behind.length,
    total_commits: ahead.length,
    base_commit: commitJson.commit(repo, base),
    merge_base_commit: commitJson.commit(repo, fork),
    commits: ahead.map((sha) => commitJson.commit(repo, sha)),
    files: commitJson.changedFiles(repo, fork, head),
  };
}

function branch(repo, name) {
  if (!repo.tip(name)) throw refusal(404, 'Branch not found');
  const self = `${repo.api}/branches/${encodeURIComponent(name)}`;
  return {
    name,
    commit: commitJson.commit(repo, repo.tip(name)),
    _links: { self, html: repo.web },
    protected: name in repo.protections,
    protection: { enabled: name in repo.protections },
    protection_url: `${self}/protection`,
  };
}

export const contentRoutes = [
  ...routes('metadata', {
    GET: ({ repo }) => accountJson.repository(repo),
    'GET /languages': () => ({}),
    'GET /topics': () => ({ names: [] }),
    'GET /tags': () => [],
    'GET /rulesets': () => [],
    'GET /rules/branches/*branch': ({ repo, branch: name }) =>
      repo.rules.filter((rule) => (rule.branch ?? name) === name).map(({ branch: _, ...rule }) => rule),
    'GET /collaborators': ({ repo }) => [...repo.people.keys()].map((login) => collaborator(repo, login)),
    'GET /collaborators/:login': ({ repo, login }) =>
      repo.people.has(login) ? noContent() : refusal(404, 'Not Found'),
    'GET /collaborators/:login/permission': ({ repo, login }) => {
      if (login === 'ghost') throw refusal(404, `${login} is not a user`);
      return {
        permission: repo.permissionOf(login).replace('maintain', 'write'),
        role_name: repo.permissionOf(login),
        user: collaborator(repo, login),
      };
    },
  }),
  ...routes('contents', {
    'GET /contents': contents,
    'GET /contents/*path': contents,
    'GET /readme': (call) => contents({ ...call, path: 'README.md' }),
    'GET /compare/*range': compare,
    'GET /branches': ({ repo }) =>
      [...repo.refs.keys()].filter((ref) => ref.startsWith('refs/heads/')).map((ref) => branch(repo, ref.slice(11))),
    'GET /branches/*ref/protection': () => refusal(404, 'Branch not protected'),
    'GET /branches/*ref': ({ repo, ref }) => branch(repo, ref),
    'GET /commits': ({ repo, query }) =>
      repo.git
        .run(['rev-list', found(repo.git.resolve(query.sha ?? 'HEAD')), '--', ...(query.path ? [query.path] : [])])
        .split('\n')
        .filter(Boolean)
        .map((sha) => commitJson.commit(repo, sha)),
    'GET /commits/*ref': ({ repo, ref, accept }) => {
      const sha = repo.git.resolve(ref);
      if (!sha) throw refusal(422, `No commit found for SHA: ${ref}`);
      const [parent = EMPTY_TREE] = repo.git.commit(sha).parents;
      if (accept.endsWith('sha')) return rawReply(Buffer.from(sha));
      return /diff|patch/.test(accept)
        ? diffReply(repo, parent, sha)
        : { ...commitJson.commit(repo, sha), files: commitJson.changedFiles(repo, parent, sha) };
    },
  }),
];
