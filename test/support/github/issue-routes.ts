import {
  account,
  byId,
  demand,
  demandFits,
  found,
  inState,
  now,
  ok,
  ordered,
  refusal,
  remove,
  routes,
} from './basics.ts';
import { addComment, commented, editIssue, ensureLabel, openIssue, setLabels } from './issues.ts';
import * as accountJson from './json/accounts.ts';
import * as threadJson from './json/threads.ts';
import { reactionRoutes } from './reactions.ts';

const since = (query) => (item) =>
  !query.since || Date.parse(item.updatedAt ?? item.createdAt) >= Date.parse(query.since) - 999;
const labelNamed = (labels, name) => found(labels.find((label) => label.name === name));
const each = (repo, list, toJson) => list.map((item) => toJson(repo, item));

export const issueRoutes = routes(['issues', 'pull_requests'], {
  'GET /issues/comments': ({ repo, query }) =>
    each(
      repo,
      ordered(
        repo.comments.filter(since(query)).sort((a, b) => a.id - b.id),
        query,
        'asc',
      ),
      threadJson.comment,
    ),
  'GET /issues/comments/:id': ({ repo, id }) => threadJson.comment(repo, byId(repo.comments, id)),
  'PATCH /issues/comments/:id': ({ repo, sender, id, body }) => {
    demand(body.body, 'body cannot be blank');
    demandFits(body.body);
    const comment = byId(repo.comments, id);
    const changes = { body: { from: comment.body } };
    commented(repo, sender, Object.assign(comment, { body: body.body, updatedAt: now() }), 'edited', { changes });
    return threadJson.comment(repo, comment);
  },
  'DELETE /issues/comments/:id': ({ repo, sender, id }) => {
    const comment = byId(repo.comments, id);
    commented(repo, sender, comment, 'deleted');
    return remove(comment.issue.comments, comment);
  },
  ...reactionRoutes('/issues/comments/:id', ({ repo, id }) => byId(repo.comments, id)),
  ...reactionRoutes('/issues/:number', ({ repo, number }) => repo.issue(number)),

  'GET /issues': ({ repo, query }) =>
    each(
      repo,
      ordered(repo.issues, query)
        .filter(inState(query))
        .filter(since(query))
        .filter((item) => !query.creator || item.user?.login === query.creator)
        .filter(
          (item) =>
            !query.labels || query.labels.split(',').every((name) => item.labels.some((label) => label.name === name)),
        ),
      threadJson.issue,
    ),
  'POST /issues': ({ repo, sender, body }) => threadJson.issue(repo, openIssue(repo, sender, body)),
  'GET /issues/events': ({ repo }) =>
    repo.issues
      .flatMap((item) =>
        item.events
          .filter((event) => !event.source)
          .map((event) => ({ ...threadJson.event(repo, event), issue: threadJson.issue(repo, item) })),
      )
      .sort((a, b) => b.id - a.id),
  'GET /issues/:number': ({ github, repo, number }) => {
    const item = repo.issue(number);
    const closing = item.events.findLast(({ event }) => event === 'closed');
    return { ...threadJson.issue(repo, item), closed_by: accountJson.user(github, closing?.actor) };
  },
  'PATCH /issues/:number': ({ repo, sender, number, body }) =>
    threadJson.issue(repo, editIssue(repo, sender, repo.issue(number), body)),
  'GET /issues/:number/comments': ({ repo, number, query }) =>
    each(repo, repo.issue(number).comments.filter(since(query)), threadJson.comment),
  'POST /issues/:number/comments': ({ repo, sender, number, body }) =>
    threadJson.comment(repo, addComment(repo, sender, repo.issue(number), body.body)),
  'GET /issues/:number/events': ({ repo, number }) =>
    each(
      repo,
      repo.issue(number).events.filter((event) => !event.source),
      threadJson.event,
    ),
  'GET /issues/:number/timeline': ({ repo, number }) => {
    const { events, comments } = repo.issue(number);
    const said = each(repo, comments, threadJson.comment).map((comment) => ({
      ...comment,
      event: 'commented',
      actor: comment.user,
    }));
    return [...each(repo, events, threadJson.event), ...said].sort((a, b) => a.id - b.id);
  },
  'POST /issues/:number/assignees': ({ repo, number, body }) => {
    const item = repo.issue(number);
    item.assignees = [...new Set([...item.assignees, ...(body.assignees ?? []).map((login) => account(login))])];
    return threadJson.issue(repo, item);
  },
  'GET /issues/:number/sub_issues': ({ repo, number }) => each(repo, repo.issue(number).children, threadJson.issue),
  'POST /issues/:number/sub_issues': ({ repo, number, body }) => {
    const child = byId(repo.issues, body.sub_issue_id);
    demand(!repo.issues.some((item) => item.children.includes(child)), 'Sub issue may only have one parent');
    repo.issue(number).children.push(child);
    return threadJson.issue(repo, repo.issue(number));
  },
  'GET /issues/:number/parent': ({ repo, number }) =>
    threadJson.issue(repo, found(repo.issues.find((item) => item.children.includes(repo.issue(number))))),

  'GET /issues/:number/labels': ({ repo, number }) => each(repo, repo.issue(number).labels, threadJson.label),
  'POST /issues/:number/labels': ({ repo, sender, number, body }) =>
    ok(setLabels(repo, sender, repo.issue(number), [...repo.issue(number).labels, ...(body.labels ?? body)])),
  'PUT /issues/:number/labels': ({ repo, sender, number, body }) =>
    setLabels(repo, sender, repo.issue(number), body.labels ?? []),
  'DELETE /issues/:number/labels/:label': ({ repo, sender, number, label }) => {
    const item = repo.issue(number);
    const unwanted = labelNamed(item.labels, label);
    return setLabels(
      repo,
      sender,
      item,
      item.labels.filter((other) => other !== unwanted),
    );
  },
  'GET /labels': ({ repo }) => each(repo, repo.labels, threadJson.label),
  'GET /labels/:label': ({ repo, label }) => threadJson.label(repo, labelNamed(repo.labels, label)),
  'PATCH /labels/:label': ({ repo, label, body }) =>
    threadJson.label(repo, Object.assign(labelNamed(repo.labels, label), body)),
  'POST /labels': ({ repo, body }) => {
    if (repo.labels.some(({ name }) => name === body.name))
      throw refusal(422, 'Validation Failed', {
        errors: [{ resource: 'Label', code: 'already_exists', field: 'name' }],
      });
    return threadJson.label(repo, ensureLabel(repo, body));
  },
});
