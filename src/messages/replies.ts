import type { SettingsError } from '../config/agent-file.ts';
import type { State } from '../core/task/state.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { bullets, code, phrase } from './safe-markdown.ts';

/** The short answers to commands. */
export const REPLIES = {
  unknown: (typed: string, nearest: string): string =>
    `There is no command ${code(typed)}. Did you mean \`/agent ${nearest}\`? \`/agent help\` lists them all.`,
  onlyOnPulls: (verb: string): string =>
    `\`/agent ${verb}\` works on a pull request, and this issue has no open one of Redgreen's.`,
  onlyOnIssues: (verb: string): string => `\`/agent ${verb}\` works on an issue, not on a pull request.`,
  alreadyOpen: (pull: number): string =>
    `#${pull} is already open for this issue. To change it, comment \`/agent retry <your words>\`. To start over, close it first.`,
  otherBase: (pull: number): string =>
    `#${pull} is open, and targets another branch than \`--base\` names. Close or merge it first, or open an issue for the other branch.`,
  tooMany: (limit: number): string =>
    `${limit} requests are already waiting here, so this one was dropped. Ask again when they are done.`,
  status: (task: string | null, waiting: number, figures: string | null): string =>
    paragraphs(
      task ?? (waiting === 0 && 'Redgreen has no task here. To start one, comment `/agent fix`.'),
      waiting > 0 && `Waiting for a worker: ${count(waiting, 'request')}.`,
      figures,
    ),
  lacksPermission: (names: readonly string[]): string =>
    `The App lacks write permission on ${names.map((name) => `\`${name}\``).join(', ')}. An owner must grant it in the installation's settings.`,
  noQuestion: 'Put the question after the command: `/agent ask <question>`.',
  nothingToApprove: 'Nothing here is waiting for approval.',
  acceptOnPull: (pull: number): string =>
    `Nothing here is waiting for approval. To accept #${pull} without proof, comment \`/agent approve\` there.`,
  nothingToPublish:
    'There is nothing to publish. That needs a failed or waiting task with an attempt that passed the guard and has no open security objection.',
  nothingToStop: 'Nothing is running here.',
  outdated:
    'The task has moved on since that command, so it was not carried out. `/agent status` shows its current state.',
  notPermitted:
    "This repository's `agent.yml` does not let you start Redgreen: see `enabled`, `min_role` and `allowed_users`.",
  issueClosed: 'This issue is closed, so Redgreen leaves it alone. Reopen it, then ask again.',
  pullClosed:
    'This pull request is closed, so Redgreen leaves it alone. Reopen it, or comment `/agent fix` on the issue.',
  fork: 'This pull request comes from a fork, to which Redgreen cannot push. `/agent review` can still check it.',
  defaultBranch: "This pull request's branch is the default branch, to which Redgreen never pushes.",
  /** Tasks store this text, and learning compares with it to recognise that no person wrote it. Do not reword it. */
  defaultGuidance:
    'Make this pull request do all that it sets out to do, with its tests passing, and mend what its checks found.',
};

export function helpText(
  commands: readonly { readonly name: string; readonly args?: string; readonly description: string }[],
  label: string | null,
  login: string,
): string {
  const rows = commands.map(
    ({ name, args, description }) => `| \`/agent ${args ? `${name} ${args}` : name}\` | ${description} |`,
  );
  return paragraphs(
    label && `Label an issue ${code(label)} to get a pull request for it.`,
    `Mention ${code(`@${login.replace('[bot]', '')}`)} with a question, or with a change that you want. When Redgreen asks you something, just reply.`,
    ['| Command | Effect |', '| --- | --- |', ...rows].join('\n'),
  );
}

export function describeSettingsError({ file, line, key, message }: SettingsError): string {
  return `${code(file)}${line ? `, line ${line}` : ''}${key ? `, ${code(key)}` : ''}: ${phrase(message, 600)}`;
}

export function invalidSettings(errors: readonly SettingsError[]): string {
  return paragraphs(
    '**`agent.yml` is invalid, so nothing was started.**',
    bullets(errors.map(describeSettingsError)),
    'Fix it on the default branch, then ask again.',
  );
}

/** The reply to one inline comment of a review. */
export function threadReply({ delivery, candidate, stop }: State, remark: number): string {
  if (!delivery)
    return stop?.cause === 'blocked'
      ? `Not changed. ${phrase(stop.reason, 1500)}`
      : 'Not changed: the task failed, and its comment below says why.';
  const reply = candidate?.change.replies.find((each) => each.remark === remark);
  if (!reply) return `Pushed ${shortSha(delivery.head)}. The coder did not report on this comment, so please check it.`;
  return `${reply.done ? `Done in ${shortSha(delivery.head)}.` : 'Not changed.'} ${phrase(reply.text, 1500)}`.trim();
}
