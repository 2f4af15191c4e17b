import { addressOf, type GitHubApp, type Repository } from '../../hosts/github/api/app.ts';
import { deferIfRecent } from '../../hosts/github/api/lag.ts';
import { rankOf } from '../../hosts/github/api/permissions.ts';
import { type Command, type Invocation, ifPermitted } from '../../hosts/github/commands/command.ts';
import { findCommand } from '../../hosts/github/commands/parse.ts';
import type { EventContext, EventDeps, GitHubHooks } from '../../hosts/github/context.ts';
import type { PullRequest } from '../../hosts/github/webhooks/payloads.ts';
import { paragraphs } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import { asSeen } from '../../messages/visible-text.ts';
import type { Remote } from '../../workspace/mirror.ts';
import { type LearningDeps, type LearningJobContext, repositoryScope } from './context.ts';
import { describeFacts, knownFacts } from './facts.ts';
import { COMMENT, describeForgetting, describeTeaching, LEARNING_IS_OFF, lessonsComment } from './lessons/messages.ts';
import { Lessons } from './lessons/queries.ts';
import { forget as forgetLesson, type LessonScope, teach } from './lessons/teach.ts';
import { clearPrOutcome, savePrOutcome } from './trajectories.ts';

/** Checking write access costs a request for each person, so only the latest commenters are checked. */
const MAX_PEOPLE = 30;

export const remember: Command = {
  name: 'remember',
  args: '<rule>',
  description: 'Teaches a rule for later tasks',
  allowedOn: 'issues-and-pulls',
  run: (invocation) =>
    withLessons(invocation, async (scope) => {
      const { context, key, words } = invocation;
      const request = { key, accountId: String(context.address.installationId) };
      const result = await teach(scope, { text: words ?? '', by: context.sender?.login ?? null, request });
      if (result.type === 'saved') await context.audit(key, 'add-lesson', { lesson: result.id, after: result.text });
      return describeTeaching(result, COMMENT);
    }),
};

export const forget: Command = {
  name: 'forget',
  args: '<id>',
  description: 'Removes a rule or a lesson',
  allowedOn: 'issues-and-pulls',
  run: (invocation) =>
    withLessons(invocation, async (scope) => {
      const { context, key, words } = invocation;
      const result = await forgetLesson(scope, words ?? '');
      if (result.type === 'forgotten') await context.audit(key, 'delete-lesson', { lesson: result.id });
      return describeForgetting(result, COMMENT);
    }),
};

export const learnings: Command = {
  name: 'learnings',
  description: 'Lists what was taught and learned here',
  allowedOn: 'issues-and-pulls',
  run: (invocation) =>
    withLessons(invocation, async (scope) =>
      paragraphs(
        lessonsComment(masked(await new Lessons(scope).all(), scope.secrets)),
        describeFacts(masked(await knownFacts(scope, new Date()), scope.secrets)),
      ),
    ),
};

export const learningHooks: GitHubHooks = {
  onTaskEnded: (task, deps) => queueLearning(deps, task.repositoryId),
  onPullOpen: ({ deps, repositoryKey }, pull) =>
    clearPrOutcome(deps.store.db, repositoryKey, pull.number, pull.updated_at),
  onOwnPullClosed: recordPullOutcome,
};

function withLessons(invocation: Invocation, reply: (scope: LessonScope) => Promise<string>): Promise<string | null> {
  const { deps, repositoryKey } = invocation.context;
  const scope = { ...repositoryScope(deps, repositoryKey), secrets: deps.secrets };
  return ifPermitted(invocation, async ({ learning }) => paragraphs(await reply(scope), !learning && LEARNING_IS_OFF));
}

async function queueLearning({ queue }: EventDeps, repositoryId: string): Promise<void> {
  await queue.send('learning', { key: repositoryId });
  queue.nudge();
}

/** Returns null for a repository that has had no task, or was purged. */
export async function learningJobContext(
  repositoryId: string,
  app: GitHubApp,
  deps: LearningDeps,
  signal: AbortSignal,
): Promise<LearningJobContext | null> {
  const accountId = await deps.store.repositories.accountOf(repositoryId);
  if (accountId === null) return null;
  const address = addressOf(accountId, repositoryId);
  const mirror = deps.mirrors.of(repositoryId);
  const remote = async (): Promise<Remote> => (await app.repository(address)).remote('read');
  return {
    repositoryId,
    deps,
    signal,
    fetch: async (refs) => mirror.fetch(await remote(), refs),
    fetchSubmodules: async (commits) => mirror.fetchSubmodules((await remote()).url, commits),
    maintainerComments: async (pull) => commentsByWriters(await app.repository(address), pull),
  };
}

/** Returns what people with write access wrote on a pull request, in reviews and comments, without commands. */
async function commentsByWriters(repository: Repository, pull: number): Promise<string[]> {
  const { api, ref } = repository;
  const page = { ...ref, per_page: 100 };
  const all = [
    ...(await api.paginate(api.pulls.listReviews, { ...page, pull_number: pull })),
    ...(await api.paginate(api.pulls.listReviewComments, { ...page, pull_number: pull })),
    ...(await api.paginate(api.issues.listComments, { ...page, issue_number: pull })),
  ];
  const comments = all.flatMap((comment) => {
    const text = asSeen(comment.body).trim();
    if (!comment.user || comment.user.type === 'Bot' || !text || findCommand(comment.body)) return [];
    return { login: comment.user.login, text: 'path' in comment ? `On ${comment.path}: ${text}` : text };
  });

  const writers = new Set<string>();
  for (const login of [...new Set(comments.map((each) => each.login).reverse())].slice(0, MAX_PEOPLE)) {
    if ((await rankOf(repository, login)) > 0) writers.add(login);
  }
  return comments.filter(({ login }) => writers.has(login)).map(({ text }) => text);
}

/** Records whether one of Redgreen's pull requests was merged, edited or closed. */
async function recordPullOutcome(context: EventContext, pull: PullRequest): Promise<void> {
  const { number, head, merged, updated_at: updatedAt } = pull;
  if (!merged && (await isReopened(context, pull))) return;
  const edits = merged ? await commitsByPeople(context, number) : [];
  await savePrOutcome(context.deps.store.db, context.repositoryKey, number, {
    outcome: merged ? (edits.length > 0 ? 'edited' : 'merged') : 'closed',
    head: head.sha,
    edits,
    // A merge queue merges in its own name, but only what someone with write access queued.
    byWriter: Boolean(merged) || (await context.isWriter(context.sender)),
    at: new Date(updatedAt).toISOString(),
  });
  await queueLearning(context.deps, context.repositoryKey);
}

/** Asks GitHub for the current state, because the `closed` webhook can arrive after the `reopened` one. */
async function isReopened(context: EventContext, closed: PullRequest): Promise<boolean> {
  const { api, ref } = await context.repository();
  const { state, updated_at: updatedAt } = (await api.pulls.get({ ...ref, pull_number: closed.number })).data;
  if (state === 'open' && Date.parse(updatedAt) < Date.parse(closed.updated_at)) deferIfRecent(context.receivedAt);
  return state === 'open';
}

/** Matches by author, since a rebase changes the hashes of Redgreen's commits. Merging the base is not an edit. */
async function commitsByPeople(context: EventContext, number: number): Promise<string[]> {
  const repository = await context.repository();
  const { api, ref } = repository;
  const { email } = await context.deps.app.identity(repository);
  const commits = await api.paginate(api.pulls.listCommits, { ...ref, pull_number: number, per_page: 100 });
  return commits
    .filter(({ parents, commit }) => parents.length === 1 && commit.author?.email !== email)
    .map(({ sha }) => sha);
}
