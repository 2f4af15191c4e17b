// The Git data API: blobs, trees, commits and refs.
import { found, noContent, Reply, refusal, routes } from './basics.ts';
import * as commitJson from './json/commits.ts';

export const rawReply = (bytes) =>
  new Reply(200, bytes, { 'content-type': 'application/vnd.github.raw; charset=utf-8' });

function must(condition, message) {
  if (!condition) throw refusal(422, message);
}

function reference(repo, ref) {
  const sha = found(repo.git.refs().get(ref));
  return {
    ref,
    node_id: `REF_${sha}`,
    url: `${repo.api}/git/${encodeURI(ref)}`,
    object: { type: 'commit', sha, url: `${repo.api}/git/commits/${sha}` },
  };
}

function tree(repo, name, recursive) {
  const sha = found(repo.git.resolve(name, 'tree'));
  const entries = repo.git
    .entries(sha, recursive)
    .map((entry) => ({ ...entry, url: `${repo.api}/git/${entry.type}s/${entry.sha}` }));
  return { sha, url: `${repo.api}/git/trees/${sha}`, truncated: false, tree: entries };
}

export const gitDataRoutes = routes('contents', {
  'GET /git/blobs/:sha': ({ repo, sha, accept }) => {
    const bytes = found(repo.git.attempt(['cat-file', 'blob', sha], { raw: true }));
    if (accept.includes('raw')) return rawReply(bytes);
    return {
      sha,
      node_id: `B_${sha}`,
      url: `${repo.api}/git/blobs/${sha}`,
      size: bytes.length,
      encoding: 'base64',
      content: bytes.toString('base64'),
    };
  },
  'POST /git/blobs': ({ repo, body }) => {
    const sha = repo.git.writeBlob(Buffer.from(body.content, body.encoding === 'base64' ? 'base64' : 'utf8'));
    return { sha, url: `${repo.api}/git/blobs/${sha}` };
  },
  'GET /git/trees/*ref': ({ repo, ref, query }) => tree(repo, ref, 'recursive' in query),
  'POST /git/trees': ({ repo, token, body }) => {
    if (!token.permissions.workflows && body.tree.some(({ path }) => path.startsWith('.github/workflows/')))
      throw refusal(403, 'Resource not accessible by integration');
    const entries = body.tree.map((entry) =>
      entry.content === undefined ? entry : { ...entry, sha: repo.git.writeBlob(entry.content) },
    );
    must(
      entries.every(({ sha, type }) => !sha || type === 'commit' || repo.git.resolve(sha, 'object')),
      'tree.sha is not a valid object',
    );
    must(!body.base_tree || repo.git.resolve(body.base_tree, 'tree'), 'base_tree is not a valid tree');
    return tree(repo, repo.git.writeTree(body.base_tree, entries));
  },
  'GET /git/commits/:sha': ({ repo, sha }) => commitJson.gitCommit(repo, found(repo.git.resolve(sha))),
  'POST /git/commits': ({ repo, sender, body: { parents = [], author, ...rest } }) => {
    must(
      repo.git.resolve(rest.tree, 'tree') && parents.every((sha) => repo.git.resolve(sha)),
      'Tree or parent SHA does not exist',
    );
    const sha = repo.git.writeCommit({ ...rest, parents, author: author ?? { name: sender.login } });
    if (repo.signsCommits && !author && !rest.committer) repo.signed.add(sha);
    return commitJson.gitCommit(repo, sha);
  },
  'GET /git/ref/*ref': ({ repo, ref }) => reference(repo, `refs/${ref}`),
  'GET /git/matching-refs/*ref': ({ repo, ref }) =>
    [...repo.git.refs().keys()].filter((name) => name.startsWith(`refs/${ref}`)).map((name) => reference(repo, name)),
  'POST /git/refs': ({ repo, sender, body: { ref, sha } }) => {
    must(!repo.refs.has(ref), 'Reference already exists');
    must(repo.git.resolve(sha), 'Object does not exist');
    repo.setRef(sender, ref, sha);
    return reference(repo, ref);
  },
  'PATCH /git/refs/*ref': ({ repo, sender, ref, body: { sha, force } }) => {
    must(repo.refs.has(`refs/${ref}`), 'Reference does not exist');
    must(repo.git.resolve(sha), 'Object does not exist');
    must(force || repo.git.contains(sha, `refs/${ref}`), 'Update is not a fast forward');
    repo.setRef(sender, `refs/${ref}`, sha);
    return reference(repo, `refs/${ref}`);
  },
  'DELETE /git/refs/*ref': ({ repo, sender, ref }) => {
    must(repo.refs.has(`refs/${ref}`), 'Reference does not exist');
    repo.setRef(sender, `refs/${ref}`);
    return noContent();
  },
});
