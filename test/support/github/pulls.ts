// Pull requests. Their heads, commits and files come from git.
import { account, demand, inState, invalid, noContent, now, ok, ordered, Reply, refusal, routes } from './basics.ts';
import { announce, closedBy, editIssue, openIssue } from './issues.ts';
import * as commitJson from './json/commits.ts';
import * as threadJson from './json/threads.ts';

export const forkPoint = (repo, pull) => repo.git.mergeBase(pull.base.sha, pull.head.sha);
export const filesOf = (repo, pull) => commitJson.changedFiles(repo, forkPoint(repo, pull), pull.head.sha);
export const commitsOf = (repo, pull) => repo.git.between(pull.base.sha, pull.head.sha);
export const diffReply = (repo, from, to) =>
  new Reply(200, repo.git.run(['diff', from, to], { raw: true }), { 'content-type': 'text/plain; charset=utf-8' });

/** Points `refs/pull/<number>/head` at the branch, and measures the change. */
function track(repo, pull) {
  const { head, base } = pull;
  [head.sha, base.sha] = [head.repo.tip(head.ref), repo.tip(base.ref)];
  const { sha } = head;
  if (head.repo !== repo) repo.git.run(['fetch', '--quiet', '--no-write-fetch-head', head.repo.git.dir, sha]);
  const show = () => {
    head.shown = sha;
    repo.git.attempt(['update-ref', `refs/pull/${pull.number}/head`, sha]);
  };
  if (repo.github.lag.refs > 0) setTimeout(show, repo.github.lag.refs).unref();
  else show();
  const files = filesOf(repo, pull);
  const total = (key) => files.reduce((sum, file) => sum + file[key], 0);
  pull.size = {
    commits: commitsOf(repo, pull).length,
    changed_files: files.length,
    additions: total('additions'),
    deletions: total('deletions'),
  };
}

export function followHeads(repo, sender) {
  for (const pull of repo.pulls.filter((item) => item.state === 'open')) {
    const [before, after] = [pull.head.sha, pull.head.repo.tip(pull.head.ref)];
    if (!after) editIssue(repo, sender, pull, { state: 'closed' });
    else if (after !== before) {
      track(repo, pull);
      announce(repo, sender, pull, 'synchronize', { before, after });
    }
  }
}

export function openPull(repo, sender, { title, body, head = '', base, draft = false }) {
  const [owner, ref] = head.includes(':') ? head.split(':') : [repo.owner.login, head];
  const home = [repo, ...repo.github.repos.filter(({ parent }) => parent === repo)].find(
    (each) => each.owner.login === owner,
  );
  demand(home?.tip(ref), 'head is invalid');
  demand(repo.tip(base), 'base is invalid');
  const competing = repo.pulls.some(
    (item) => item.state === 'open' && item.head.repo === home && item.head.ref === ref && item.base.ref === base,
  );
  demand(!competing, `A pull request already exists for ${owner}:${ref}.`);
  demand(!repo.git.contains(repo.tip(base), home.tip(ref)), `No commits between ${base} and ${ref}`);
  demand(!draft || repo.allowsDrafts, 'Draft pull requests are not supported in this repository.');
  const fields = {
    number: repo.issues.length + 1,
    head: { repo: home, ref },
    base: { repo, ref: base },
    draft,
    reviewers: [],
    reviews: [],
    reviewComments: [],
  };
  track(repo, fields);
  return openIssue(repo, sender, { title, body }, fields);
}

export function setDraft(repo, sender, pull, draft) {
  if (draft && !repo.allowsDrafts) throw invalid('Draft pull requests are not supported in this repository.');
  if (pull.draft !== draft)
    announce(repo, sender, Object.assign(pull, { draft }), draft ? 'converted_to_draft' : 'ready_for_review');
}

export function mergePull(repo, sender, pull) {
  const mergeable = pull.state === 'open' && !pull.draft;
  const sha =
    mergeable &&
    repo.git.merge(repo.tip(pull.base.ref), pull.head.sha, `Merge pull request #${pull.number}`, sender.login);
  if (!sha) throw refusal(405, 'Pull Request is not mergeable');
  Object.assign(pull, { mergedAt: now(), mergedBy: sender, mergeSha: sha });
  repo.setRef(sender, `refs/heads/${pull.base.ref}`, sha);
  editIssue(repo, sender, pull, { state: 'closed' });
  for (const number of closedBy(pull.body))
    if (repo.issues[number - 1]) editIssue(repo, sender, repo.issue(number), { state: 'closed', closer: pull });
  return sha;
}

/** Returns the commit that the merge queue wants checked. */
export function queueForMerge(repo, sender, { base, head, number }) {
  const sha = repo.git.merge(repo.tip(base.ref), head.sha, `Merge pull request #${number}`, sender.login);
  repo.emit('merge_group', sender, {
    action: 'checks_requested',
    merge_group: {
      head_sha: sha,
      head_ref: `refs/heads/gh-readonly-queue/${base.ref}/pr-${number}`,
      base_sha: repo.tip(base.ref),
      base_ref: `refs/heads/${base.ref}`,
      head_commit: commitJson.headCommit(repo, sha),
    },
  });
  return sha;
}

function mergeability(repo, pull) {
  const mergeable =
    repo.git.attempt(['merge-tree', '--write-tree', repo.tip(pull.base.ref), pull.head.sha]) !== undefined;
  return { mergeable, mergeable_state: mergeable ? 'clean' : 'dirty' };
}

export const pullRoutes = routes('pull_requests', {
  'GET /pulls': ({ repo, query }) =>
    ordered(repo.pulls, query)
      .filter(inState(query))
      .filter((pull) => !query.base || pull.base.ref === query.base)
      .filter(({ head }) => !query.head?.includes(':') || query.head === `${head.repo.owner.login}:${head.ref}`) // GitHub ignores a head with no owner.
      .map((pull) => threadJson.pull(repo, pull)),
  'POST /pulls': ({ repo, sender, body }) => threadJson.pull(repo, openPull(repo, sender, body)),
  'GET /pulls/:number': ({ repo, number, accept }) => {
    const pull = repo.pull(number);
    return /diff|patch/.test(accept)
      ? diffReply(repo, forkPoint(repo, pull), pull.head.sha)
      : { ...threadJson.pull(repo, pull), ...mergeability(repo, pull) };
  },
  'PATCH /pulls/:number': ({ repo, sender, number, body }) =>
    threadJson.pull(repo, editIssue(repo, sender, repo.pull(number), body)),
  'GET /pulls/:number/files': ({ repo, number }) => filesOf(repo, repo.pull(number)),
  'GET /pulls/:number/commits': ({ repo, number }) =>
    commitsOf(repo, repo.pull(number)).map((sha) => commitJson.commit(repo, sha)),
  'GET /pulls/:number/merge': ({ repo, number }) =>
    repo.pull(number).mergedAt ? noContent() : refusal(404, 'Not Found'),
  'PUT /pulls/:number/merge': ({ repo, sender, number }) => ({
    sha: mergePull(repo, sender, repo.pull(number)),
    merged: true,
    message: 'Merged',
  }),
  'PUT /pulls/:number/update-branch': ({ repo, sender, number }) => {
    const { head, base, number: at } = repo.pull(number);
    const sha =
      head.repo === repo && repo.git.merge(head.sha, repo.tip(base.ref), `Merge branch '${base.ref}'`, sender.login);
    demand(sha, 'merge conflict between base and head');
    repo.setRef(sender, `refs/heads/${head.ref}`, sha);
    return new Reply(202, { message: 'Updating pull request branch.', url: `${repo.web}/pull/${at}` });
  },
  'GET /pulls/:number/requested_reviewers': ({ repo, number }) => ({
    users: threadJson.pull(repo, repo.pull(number)).requested_reviewers,
    teams: [],
  }),
  'POST /pulls/:number/requested_reviewers': ({ repo, number, body: { reviewers = [] } }) => {
    const pull = repo.pull(number);
    demand(
      reviewers.every((login) => repo.people.has(login)),
      'Reviews may only be requested from collaborators.',
    );
    pull.reviewers = [...new Set([...pull.reviewers, ...reviewers.map((login) => account(login))])];
    return threadJson.pull(repo, pull);
  },
  'DELETE /pulls/:number/requested_reviewers': ({ repo, number, body: { reviewers = [] } }) => {
    const pull = repo.pull(number);
    pull.reviewers = pull.reviewers.filter(({ login }) => !reviewers.includes(login));
    return ok(threadJson.pull(repo, pull));
  },
  'GET /commits/*ref/pulls': ({ repo, ref }) => {
    const sha = repo.git.resolve(ref);
    return repo.pulls
      .filter((pull) => pull.mergeSha === sha || commitsOf(repo, pull).includes(sha))
      .map((pull) => threadJson.pull(repo, pull));
  },
});
