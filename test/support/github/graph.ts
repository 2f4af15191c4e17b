// The part of GitHub's GraphQL graph that REST cannot replace: drafts, review threads, closing references.
import { authorise, reaches } from './auth.ts';
import { found, ok, Reply, routes } from './basics.ts';
import { execute, UnknownField } from './graphql.ts';
import { closedBy } from './issues.ts';
import { setDraft } from './pulls.ts';
import { addReviewComment } from './reviews.ts';

const connection =
  (list) =>
  ({ first, last, after } = {}) => {
    const all = list();
    const start = last ? Math.max(all.length - last, 0) : Number(after ?? 0);
    const nodes = all.slice(start, first ? start + first : undefined);
    const end = start + nodes.length;
    const pageInfo = {
      hasNextPage: end < all.length,
      hasPreviousPage: start > 0,
      startCursor: String(start),
      endCursor: String(end),
    };
    return {
      __typename: 'Connection',
      totalCount: all.length,
      nodes,
      edges: nodes.map((node) => ({ node })),
      pageInfo,
    };
  };

// Here, unlike in REST, a bot's login has no suffix.
const actor = (who) => who && { __typename: who.type, login: who.login.replace('[bot]', ''), databaseId: who.id };
const written = (type, prefix, item) => ({
  __typename: type,
  id: `${prefix}_${item.id}`,
  databaseId: item.id,
  fullDatabaseId: String(item.id),
  body: item.body ?? '',
  bodyText: item.body ?? '',
  author: actor(item.user),
  createdAt: item.createdAt,
  updatedAt: item.updatedAt ?? item.createdAt,
  lastEditedAt: item.editedAt ?? null,
  userContentEdits: connection(() => (item.editors ?? []).map((editor) => ({ editor: actor(editor) }))),
});
const closes = (repo, pull, item) => pull.base.ref === repo.defaultBranch && closedBy(pull.body).includes(item.number);

const reviewComment = (item) => ({
  ...written('PullRequestReviewComment', 'PRRC', item),
  path: item.path,
  line: item.line,
  originalLine: item.line,
  diffHunk: item.hunk,
  outdated: false,
  replyTo: () => item.replyTo && reviewComment(item.replyTo),
  pullRequestReview: () => review(item.review),
});
const review = (item) => ({
  ...written('PullRequestReview', 'PRR', item),
  state: item.state,
  submittedAt: item.createdAt,
});
const thread = (first) => ({
  __typename: 'PullRequestReviewThread',
  id: `PRRT_${first.id}`,
  isResolved: Boolean(first.resolved),
  isOutdated: false,
  path: first.path,
  line: first.line,
  originalLine: first.line,
  startLine: null,
  viewerCanResolve: true,
  comments: connection(() =>
    first.pull.reviewComments.filter((item) => item === first || item.replyTo === first).map(reviewComment),
  ),
});

function issueOrPull(repo, item) {
  const related = (items) => items.map((other) => issueOrPull(repo, other));
  const common = {
    number: item.number,
    title: item.title,
    state: item.mergedAt ? 'MERGED' : item.state.toUpperCase(),
    closed: item.state === 'closed',
    url: `${repo.web}/${item.head ? 'pull' : 'issues'}/${item.number}`,
    repository: () => repository(repo),
    labels: connection(() => item.labels),
    comments: connection(() => item.comments.map((each) => written('IssueComment', 'IC', each))),
    timelineItems: (args) =>
      connection(() =>
        args.itemTypes.includes('CLOSED_EVENT')
          ? item.events
              .filter(({ event }) => event === 'closed')
              .map(({ closer }) => ({
                __typename: 'ClosedEvent',
                closer: () => closer && issueOrPull(repo, closer),
              }))
          : (item.renamers ?? []).map(({ by, createdAt }) => ({
              __typename: 'RenamedTitleEvent',
              actor: actor(by),
              createdAt,
            })),
      )(args),
  };
  if (!item.head) {
    const closers = (all) =>
      related(repo.pulls.filter((pull) => (all || pull.state === 'open') && closes(repo, pull, item)));
    return {
      ...written('Issue', 'I', item),
      ...common,
      closedByPullRequestsReferences: (args) => connection(() => closers(args.includeClosedPrs))(args),
    };
  }
  return {
    ...written('PullRequest', 'PR', item),
    ...common,
    isDraft: item.draft,
    merged: Boolean(item.mergedAt),
    isCrossRepository: item.head.repo !== repo,
    headRefName: item.head.ref,
    headRefOid: item.head.sha,
    baseRefName: item.base.ref,
    baseRefOid: item.base.sha,
    headRepository: () => repository(item.head.repo),
    reviews: connection(() => item.reviews.map(review)),
    reviewThreads: connection(() => item.reviewComments.filter((each) => !each.replyTo).map(thread)),
    closingIssuesReferences: connection(() => related(repo.issues.filter((other) => closes(repo, item, other)))),
  };
}

const repository = (repo) => ({
  __typename: 'Repository',
  id: `R_${repo.id}`,
  databaseId: repo.id,
  name: repo.name,
  nameWithOwner: repo.fullName,
  owner: actor(repo.owner),
  defaultBranchRef: { name: repo.defaultBranch, target: { oid: repo.tip(repo.defaultBranch) } },
  ref: ({ qualifiedName }) => ({ refUpdateRule: repo.protections[qualifiedName.replace('refs/heads/', '')] ?? null }),
  issue: ({ number }) => issueOrPull(repo, repo.issue(number)),
  issueOrPullRequest: ({ number }) => issueOrPull(repo, repo.issue(number)),
  pullRequest: ({ number }) => issueOrPull(repo, repo.pull(number)),
});

function root({ github, token, sender }) {
  const repos = github.repos.filter((repo) => reaches(token, repo));
  const locate = (nodeId, list) =>
    found(
      repos
        .flatMap((repo) => repo[list].map((item) => ({ repo, item })))
        .find(({ item }) => nodeId?.endsWith(`_${item.id}`)),
    );
  const change =
    (key, list, act) =>
    ({ input }) => {
      const { repo, item } = locate(input[key], list);
      authorise(token, repo, ['pull_requests'], 'write');
      return { clientMutationId: input.clientMutationId, ...act(repo, item, input) };
    };
  const draft = (value) =>
    change('pullRequestId', 'pulls', (repo, pull) => {
      setDraft(repo, sender, pull, value);
      return { pullRequest: issueOrPull(repo, pull) };
    });
  const resolve = (resolved) =>
    change('threadId', 'reviewComments', (_, first) => ({ thread: thread(Object.assign(first, { resolved })) }));
  return {
    __typename: 'Query',
    viewer: { login: sender.login, databaseId: sender.id },
    repository: ({ owner, name }) => repository(found(repos.find((repo) => repo === github.findRepo(owner, name)))),
    node: ({ id }) => {
      if (id.startsWith('PRRT_')) return thread(locate(id, 'reviewComments').item);
      const comments = repos.flatMap((repo) => repo.issues.flatMap((issue) => issue.comments));
      if (id.startsWith('IC_'))
        return written('IssueComment', 'IC', found(comments.find((each) => id === `IC_${each.id}`)));
      const { repo, item } = locate(id, 'issues');
      return issueOrPull(repo, item);
    },
    markPullRequestReadyForReview: draft(false),
    convertPullRequestToDraft: draft(true),
    resolveReviewThread: resolve(true),
    unresolveReviewThread: resolve(false),
    addPullRequestReviewThreadReply: change('pullRequestReviewThreadId', 'reviewComments', (repo, first, { body }) => ({
      comment: reviewComment(addReviewComment(repo, sender, first.pull, { body, in_reply_to: first.id })),
    })),
  };
}

export const graphqlRoutes = routes(
  'token',
  {
    'POST /api/graphql': (call) => {
      try {
        return ok({ data: execute(root(call), call.body.query, call.body.variables) });
      } catch (error) {
        if (error instanceof UnknownField) call.github.gaps.push(`GraphQL: ${error.message}`);
        if (!(error instanceof Reply)) return ok({ errors: [{ message: error.message }] });
        const type = { 403: 'FORBIDDEN', 404: 'NOT_FOUND' }[error.status] ?? 'UNPROCESSABLE';
        return ok({ data: null, errors: [{ type, message: error.body.errors?.[0].message ?? error.body.message }] });
      }
    },
  },
  '',
);
