// Reviews and their inline comments. A comment on a line outside the diff fails the whole review.
import { byId, demand, demandFits, nextId, now, ok, ordered, remove, routes } from './basics.ts';
import * as threadJson from './json/threads.ts';
import { filesOf } from './pulls.ts';
import { reactionRoutes } from './reactions.ts';

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' };

function hunkAround(files, { path, line }) {
  const hunks = files.find((file) => file.filename === path)?.patch?.split(/^(?=@@)/m) ?? [];
  const hunk = hunks.find((text) => {
    const [, start, length = 1] = /\+(\d+)(?:,(\d+))?/.exec(text);
    return line === undefined || (line >= Number(start) && line < Number(start) + Number(length));
  });
  demand(hunk, 'Line could not be resolved: pull_request_review_thread.line must be part of the diff');
  return hunk;
}

export function submitReview(repo, sender, pull, { event = 'COMMENT', body = null, comments = [] }) {
  demand(event === 'COMMENT' || sender !== pull.user, 'Can not approve or request changes on your own pull request');
  for (const text of [body, ...comments.map((comment) => comment.body)]) demandFits(text);
  const files = filesOf(repo, pull);
  const common = { pull, user: sender, sha: pull.head.sha, createdAt: now() };
  const review = { ...common, id: nextId(), body, state: STATES[event] };
  const added = comments.map(({ path, line, startLine, body: text, replyTo }) => ({
    ...common,
    id: nextId(),
    review,
    path,
    line: line ?? 1,
    startLine,
    body: text,
    replyTo,
    reactions: [],
    hunk: replyTo?.hunk ?? hunkAround(files, { path, line }),
  }));
  pull.reviews.push(review);
  pull.reviewComments.push(...added);

  const pull_request = threadJson.pull(repo, pull);
  repo.emit('pull_request_review', sender, {
    action: 'submitted',
    pull_request,
    review: { ...threadJson.review(repo, review), body, state: review.state.toLowerCase() },
  });
  for (const comment of added)
    repo.emit('pull_request_review_comment', sender, {
      action: 'created',
      pull_request,
      comment: threadJson.reviewComment(repo, comment),
    });
  return review;
}

/** A lone comment or reply makes a review of its own, as on GitHub. */
export function addReviewComment(repo, sender, pull, { in_reply_to: parentId, ...fields }) {
  demand(fields.body, 'body cannot be blank');
  const parent = parentId && byId(pull.reviewComments, parentId);
  submitReview(repo, sender, pull, {
    comments: [parent ? { ...parent, body: fields.body, replyTo: parent.replyTo ?? parent } : fields],
  });
  return pull.reviewComments.at(-1);
}

const listed = (repo, comments) => comments.map((comment) => threadJson.reviewComment(repo, comment));

export const reviewRoutes = routes('pull_requests', {
  'GET /pulls/comments': ({ repo }) => listed(repo, repo.reviewComments),
  'GET /pulls/comments/:id': ({ repo, id }) => threadJson.reviewComment(repo, byId(repo.reviewComments, id)),
  'PATCH /pulls/comments/:id': ({ repo, id, body }) =>
    threadJson.reviewComment(repo, Object.assign(byId(repo.reviewComments, id), { body: body.body, updatedAt: now() })),
  'DELETE /pulls/comments/:id': ({ repo, id }) =>
    remove(byId(repo.reviewComments, id).pull.reviewComments, byId(repo.reviewComments, id)),
  ...reactionRoutes('/pulls/comments/:id', ({ repo, id }) => byId(repo.reviewComments, id)),
  'GET /pulls/:number/comments': ({ repo, number, query }) =>
    listed(repo, ordered(repo.pull(number).reviewComments, query, 'asc')),
  'POST /pulls/:number/comments': ({ repo, sender, number, body }) =>
    threadJson.reviewComment(repo, addReviewComment(repo, sender, repo.pull(number), body)),
  'POST /pulls/:number/comments/:id/replies': ({ repo, sender, number, id, body }) =>
    threadJson.reviewComment(
      repo,
      addReviewComment(repo, sender, repo.pull(number), { body: body.body, in_reply_to: id }),
    ),
  'GET /pulls/:number/reviews': ({ repo, number }) =>
    repo.pull(number).reviews.map((review) => threadJson.review(repo, review)),
  'POST /pulls/:number/reviews': ({ repo, sender, number, body }) =>
    ok(threadJson.review(repo, submitReview(repo, sender, repo.pull(number), body))),
  'GET /pulls/:number/reviews/:id': ({ repo, number, id }) =>
    threadJson.review(repo, byId(repo.pull(number).reviews, id)),
  'PUT /pulls/:number/reviews/:id': ({ repo, number, id, body }) =>
    threadJson.review(repo, Object.assign(byId(repo.pull(number).reviews, id), { body: body.body })),
  'PUT /pulls/:number/reviews/:id/dismissals': ({ repo, number, id }) =>
    threadJson.review(repo, Object.assign(byId(repo.pull(number).reviews, id), { state: 'DISMISSED' })),
  'GET /pulls/:number/reviews/:id/comments': ({ repo, number, id }) => {
    const review = byId(repo.pull(number).reviews, id);
    return listed(
      repo,
      review.pull.reviewComments.filter((comment) => comment.review === review),
    );
  },
});
