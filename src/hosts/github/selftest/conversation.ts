// The checks of what Redgreen writes for people. None of it carries a label or a command, so no task starts.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { prose } from '../../../messages/safe-markdown.ts';
import type { Repository } from '../api/app.ts';
import { acknowledge, ensureComment, ensureReply, resolveThreads } from '../publish/comments.ts';
import { openPull } from '../publish/pull-request.ts';
import { FILE } from './branch.ts';
import { ok, problem, REPORT_IT, type Result, skipped, waitFor, within } from './checklist.ts';
import type { Configured, Installed, Pushed, WithIssue, WithPull } from './context.ts';

const TITLE = 'Redgreen self-test';
const ABOUT = '`redgreen selftest` opened this, and closes it when it ends.';

const THREADS_QUERY = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 100) { nodes { isResolved } }
  } }
}`;
const threadsSchema = z.object({
  repository: z.object({
    pullRequest: z.object({ reviewThreads: z.object({ nodes: z.array(z.object({ isResolved: z.boolean() })) }) }),
  }),
});

type ReviewComment = Awaited<ReturnType<Repository['api']['pulls']['getReviewComment']>>['data'];

export async function checkIssue<Context extends Configured>(context: Context): Promise<Result<Context & WithIssue>> {
  const { app, publisher, repository } = context;
  const { api, ref } = repository;
  const body = `${ABOUT}\n\n<!-- redgreen:selftest:${randomUUID()} -->`;
  const find = async (): Promise<number | null> => {
    const { data } = await api.issues.listForRepo({ ...ref, creator: await app.login() });
    return data.find((issue) => issue.body === body)?.number ?? null;
  };
  const create = async (): Promise<number> => (await api.issues.create({ ...ref, title: TITLE, body })).data.number;
  if ((await api.repos.get(ref)).data.has_issues === false)
    return problem('Issues are turned off.', "Turn them on in the repository's settings.");
  const issue = await openUntilCleanUp(context, 'issue', {
    find,
    open: () => publisher.ensure({ key: 'selftest:issue', find, create }),
    close: (number) => api.issues.update({ ...ref, issue_number: number, state: 'closed' }),
  });
  return ok(`Opened #${issue}.`, { ...context, issue });
}

export async function checkPull(context: Pushed): Promise<Result<WithPull>> {
  const { publisher, repository, branch, head, base } = context;
  const { api, ref } = repository;
  // A draft asks no code owner for a review.
  const fields = { branch, head, base, title: TITLE, body: ABOUT, draft: true };
  const pull = await openUntilCleanUp(context, 'pull request', {
    find: async () => (await api.pulls.list({ ...ref, head: `${ref.owner}:${branch}` })).data[0]?.number ?? null,
    open: () => openPull(publisher, 'selftest:pull', fields),
    close: (number) => api.pulls.update({ ...ref, pull_number: number, state: 'closed' }),
  });
  return ok(`Opened #${pull} against \`${base}\`.`, { ...context, pull });
}

interface Closable {
  open(): Promise<number>;
  /** For when `open` failed, though it may have taken effect. */
  find(): Promise<number | null>;
  close(number: number): Promise<unknown>;
}

async function openUntilCleanUp(
  { cleanUp }: Installed,
  noun: string,
  { open, find, close }: Closable,
): Promise<number> {
  let number: number | null = null;
  cleanUp.add({
    get name() {
      return number === null ? `any ${noun} called "${TITLE}"` : `${noun} #${number}`;
    },
    remove: async () => {
      number ??= await find();
      if (number !== null) await close(number);
      return number !== null;
    },
  });
  number = await open();
  return number;
}

export async function checkComment(context: WithIssue): Promise<Result> {
  const { publisher, repository, issue } = context;
  const { api, ref } = repository;
  const edited = 'This comment was posted, then edited.';
  await ensureComment(publisher, issue, 'selftest', 'This comment was posted.');
  const id = await ensureComment(publisher, issue, 'selftest', edited);
  await acknowledge(publisher, id);
  const isShown = await waitFor(context, async () => {
    const comment = { ...ref, comment_id: id };
    const [{ data }, reactions] = [
      await api.issues.getComment(comment),
      await api.reactions.listForIssueComment(comment),
    ];
    return data.body?.endsWith(edited) && reactions.data.length > 0;
  });
  if (isShown) return ok('Posted one, edited it and reacted to it.');
  return problem(`GitHub did not show the edit and the reaction ${within(context)}.`, REPORT_IT);
}

/** It has the text rendered and not posted, so that nobody is notified even if the check fails. */
export async function checkMentions({ repository: { api, ref } }: Installed): Promise<Result> {
  const mentions = async (text: string): Promise<boolean> => {
    const { data } = await api.markdown.render({ text, mode: 'gfm', context: `${ref.owner}/${ref.repo}` });
    return data.includes('user-mention');
  };
  const text = `Ask @${ref.owner} about it.`;
  if (!(await mentions(text)))
    return skipped('GitHub did not render a plain mention as one, so nothing can be compared.');
  if (await mentions(prose(text, 1000))) return problem("A mention in a model's text would notify people.", REPORT_IT);
  return ok("GitHub renders a mention in a model's text as plain words.");
}

export async function checkReview(context: WithPull): Promise<Result> {
  const { publisher, repository, pull, head } = context;
  const { api, ref } = repository;
  const target = { ...ref, pull_number: pull };
  const comments = [{ path: FILE, line: 1, body: 'This comment gets a reply, and its thread is resolved.' }];
  const { data: review } = await api.pulls.createReview({
    ...target,
    commit_id: head,
    event: 'COMMENT',
    body: TITLE,
    comments,
  });
  const notShown = (what: string): Result => problem(`GitHub did not show ${what} ${within(context)}.`, REPORT_IT);
  const listed = (isWanted: (comment: ReviewComment) => boolean): Promise<ReviewComment | null> =>
    waitFor(context, async () => (await api.pulls.listReviewComments(target)).data.find(isWanted));

  const first = await listed((each) => each.pull_request_review_id === review.id);
  if (!first) return notShown("the review's comment");
  await ensureReply(publisher, pull, Number(first.id), 'selftest:reply', 'This is the reply.');
  if (!(await listed((each) => each.in_reply_to_id === first.id))) return notShown('the reply');
  const isResolved = await waitFor(context, async () => {
    await resolveThreads(publisher, pull, [Number(first.id)]);
    const threads = threadsSchema.parse(await api.graphql(THREADS_QUERY, { ...ref, number: pull }));
    return threads.repository.pullRequest.reviewThreads.nodes.some((thread) => thread.isResolved);
  });
  return isResolved ? ok('Commented on a line, replied, and resolved the thread.') : notShown('the thread as resolved');
}
