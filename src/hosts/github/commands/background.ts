// What was written before a mention, which may refer to it.
import { type Background, hasOutsiderText } from '../../../core/task/task.ts';
import { headAndTail, paragraphs } from '../../../lib/format.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import type { EventContext } from '../context.ts';
import { isNotice } from '../publish/comments.ts';
import { historyOf, questionThread } from '../threads/request.ts';
import { type Account, type Issue, isBot } from '../webhooks/payloads.ts';
import { findCommand } from './parse.ts';

const CONVERSATION_LIMITS = { comments: 6, bytesEach: 4000 };

interface Comment {
  readonly user?: Account;
  readonly body?: string | undefined;
}

/**
 * Returns the last comments that are unchanged since `at`: people's, and Redgreen's answers, questions and plans. The
 * brief of a follow-up has no comments of its pull request, and no brief has Redgreen's.
 */
export async function conversationOn(context: EventContext, issue: Issue, at: string): Promise<Background> {
  const { api, ref } = await context.repository();
  const login = await context.deps.app.login();
  const all = await api.paginate(api.issues.listComments, { ...ref, issue_number: issue.number, per_page: 100 });
  const shown = all
    .filter(({ user, body }) => (user?.login === login ? isNotice(body) : !isBot(user) && isTalk(body)))
    .filter(({ updated_at }) => Date.parse(updated_at) <= Date.parse(at))
    .slice(-CONVERSATION_LIMITS.comments);
  return describeComments(context, issue.number, shown, CONVERSATION_LIMITS.bytesEach);
}

/** Quotes comments on an issue or a pull request, each cut to `bytesEach`, and finds out whether an outsider had a part. */
export async function describeComments(
  context: EventContext,
  number: number,
  comments: readonly Comment[],
  bytesEach: number,
): Promise<Background> {
  const login = await context.deps.app.login();
  let fromOutsider = comments.some(({ user }) => user?.login === login) && (await hasReadOutsider(context, number));
  for (const { user } of comments) fromOutsider ||= user?.login !== login && !(await context.isWriter(user));
  const quoted = comments.map(
    ({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${headAndTail(asSeen(body), bytesEach)}`,
  );
  return { text: paragraphs(...quoted), fromOutsider };
}

/** Of the commands, only a question is part of the conversation. */
function isTalk(body: string | undefined): boolean {
  const command = findCommand(body);
  return !command || command.name === 'ask';
}

/** What Redgreen writes can repeat what it has read, so it is trusted only if no task here read an outsider's text. */
async function hasReadOutsider({ links, deps }: EventContext, number: number): Promise<boolean> {
  const thread = await links.threadOf(number);
  const tasks = await Promise.all([thread, questionThread(thread)].map((each) => historyOf(deps.store, each)));
  return tasks.flat().some(hasOutsiderText);
}
