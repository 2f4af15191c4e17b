import { closest } from 'fastest-levenshtein';
import { isBranchName } from '../../../config/agent-file-checks.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import { invalidSettings, REPLIES } from '../../../messages/replies.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import type { EventContext, GitHubDeps } from '../context.ts';
import { ensureLabel } from '../publish/comments.ts';
import type { Intent } from '../threads/request.ts';
import { type Submission, submit } from '../threads/submit.ts';
import type { Issue } from '../webhooks/payloads.ts';
import { type CommandLine, splitBase } from './parse.ts';

/** How far GitHub's clock may be behind ours. */
const CLOCK_SKEW_MS = 10_000;

/** An `/agent` command. `app/commands.ts` lists them all, and help and suggestions are derived from that list. */
export interface Command {
  readonly name: string;
  /** The arguments, as `/agent help` shows them. */
  readonly args?: string;
  readonly description: string;
  readonly allowedOn: 'issues' | 'issues-and-pulls';
  /** Returns the reply to post, if any. It may run again after a crash. */
  run(invocation: Invocation): Promise<string | null>;
}

export interface CommandDeps extends GitHubDeps {
  readonly commands: readonly Command[];
}

/** One use of a command, by someone with write access. */
export interface Invocation extends CommandLine {
  readonly context: EventContext<CommandDeps>;
  /** Identifies the comment or review that holds the command. */
  readonly key: string;
  readonly at: string;
  readonly issue: Issue;
  readonly isOnPull: boolean;
}

export async function runCommand(invocation: Invocation): Promise<void> {
  const reply = await replyTo(invocation);
  if (reply) await invocation.context.reply(invocation.issue.number, invocation.key, reply);
}

async function replyTo(invocation: Invocation): Promise<string | null> {
  const { name, isOnPull, context } = invocation;
  const names = context.deps.commands.map((each) => each.name);
  const command = context.deps.commands.find((each) => each.name === name);
  if (!command) return REPLIES.unknown(name, closest(name, names));
  return isOnPull && command.allowedOn === 'issues' ? REPLIES.onlyOnIssues(name) : command.run(invocation);
}

/** Whether a comment is older than the task's last change, which its author then cannot have seen. */
export function predates({ at }: Pick<Invocation, 'at'>, { savedAt }: StoredTask): boolean {
  return Date.parse(at) + CLOCK_SKEW_MS < savedAt.getTime();
}

/** Runs `act` if the repository's settings allow the sender to start work. Otherwise it returns the reason. */
export async function ifPermitted(
  { context }: Invocation,
  act: (settings: Settings) => Promise<string | null>,
): Promise<string | null> {
  const permission = await context.permission();
  if (permission.status === 'granted') return act(permission.settings);
  return permission.status === 'invalid' ? invalidSettings(permission.errors) : REPLIES.notPermitted;
}

/** Queues a request in the issue's thread, if the sender is permitted. */
export function requestWork(
  invocation: Invocation,
  intent: Intent,
  overrides: Partial<Submission> = {},
): Promise<string | null> {
  const { context, name, key, at, issue, isOnPull, words } = invocation;
  return ifPermitted(invocation, async (settings) => {
    if (!isOnPull) await ensureLabel(await context.publisher(), settings.label);
    await submit(context, { key, verb: name, intent, at, issue, isOnPull, settings, words, ...overrides });
    return null;
  });
}

/** As `requestWork`, for words that may name the branch to build on. */
export async function requestOnBase(
  invocation: Invocation,
  intent: Intent,
  overrides: Partial<Submission> = {},
): Promise<string | null> {
  const { base, words } = splitBase(invocation.words);
  if (base !== null && !isBranchName(base)) return CONVERSATION.badBase;
  return requestWork(invocation, intent, { ...overrides, base, words });
}
