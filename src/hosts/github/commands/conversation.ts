// What people write to Redgreen without a command: mentions, and answers to its questions.
import { awaitsAnswer } from '../../../core/pipeline/commands.ts';
import type { Settings } from '../../../core/task/settings.ts';
import type { ReviewComment } from '../../../core/task/task.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import { asSeen } from '../../../messages/visible-text.ts';
import { lateAnswerKey, runsOnAnswerOf } from '../threads/answers.ts';
import { submit } from '../threads/submit.ts';
import { isBot } from '../webhooks/payloads.ts';
import { conversationOn } from './background.ts';
import { type Invocation, predates, requestOnBase, runCommand } from './command.ts';
import { addressesAnother, onlyWord } from './mention.ts';

/** These release work, so only the command itself counts. */
const NEVER_BY_MENTION = ['approve', 'publish'];

/** Where and when something was written. */
export type Source = Omit<Invocation, 'name' | 'words'>;

/**
 * Handles a mention by someone with write access. A command's name alone is that command. Anything else becomes a task
 * in the thread for questions, so that it disturbs no fix unless triage finds that it asks for a change.
 */
export async function hearMention(
  source: Source,
  text: string | null | undefined,
  remarks: ReviewComment[] = [],
): Promise<void> {
  const { context, issue, key, at } = source;
  const words = asSeen(text) || null;
  const word = onlyWord([words, ...remarks.map((remark) => remark.text)].join('\n'), await context.deps.app.login());
  // A command would lose the comments that `fix` or `retry` refers to.
  const isCommand = remarks.length > 0 ? word === 'stop' : context.deps.commands.some(({ name }) => name === word);
  if (word && NEVER_BY_MENTION.includes(word)) return context.reply(issue.number, key, CONVERSATION.needsCommand(word));
  if (word && isCommand) return runCommand({ ...source, name: word, words: null });

  const intent = { type: 'start', kind: 'question', isMention: true } as const;
  // A mention in a review's thread has that thread as its background.
  const brief = { remarks, ...(words && { conversation: await conversationOn(context, issue, at) }) };
  const reply = await requestOnBase({ ...source, name: 'mention', words }, intent, { brief });
  if (reply) await context.reply(issue.number, key, reply);
}

/** Passes a plain reply to the task that waits for an answer there, if the sender may answer it. Returns whether it did. */
export async function hearAnswer({ context, ...source }: Source, text: string): Promise<boolean> {
  const { issue, isOnPull } = source;
  const [task] = await context.history(issue.number);
  if (!task || task.origin.number !== issue.number || isBot(context.sender)) return false;
  const words = asSeen(text);
  if (!words || addressesAnother(text, await context.deps.app.login())) return false;
  const question = { taskId: task.id, stops: task.state.stops };
  if (runsOnAnswerOf(task, context.sender?.login)) {
    await context.reply(issue.number, lateAnswerKey(question), CONVERSATION.lateAnswer);
    await context.ignore({ reason: 'late-answer' });
  }
  if (!awaitsAnswer(task.state) || predates(source, task)) return false;

  const isReporter = !isOnPull && issue.user?.login === context.sender?.login && task.state.stop?.cause === 'question';
  const asReporter = isReporter && !(await context.isWriter(context.sender));
  const settings = asReporter ? await ifEnabled(context) : await context.permit(issue.number, source.key);
  if (!settings) return false;
  const intent = { type: asReporter ? 'reporter-answer' : 'answer', ...question } as const;
  await submit(context, { ...source, verb: 'answer', intent, words, settings });
  return true;
}

async function ifEnabled(context: Source['context']): Promise<Settings | null> {
  const result = await context.settings();
  return result.ok && result.settings.enabled ? result.settings : null;
}
