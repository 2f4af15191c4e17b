// The commands that inspect or steer a task that exists, and `help`.
import { awaitsApproval, bestCandidate } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../../core/pipeline/progress.ts';
import { describeFigures } from '../../../messages/cost.ts';
import { helpText, REPLIES } from '../../../messages/replies.ts';
import { statusComment } from '../../../messages/status.ts';
import type { StoredTask } from '../../../store/tasks.ts';
import { taskUrl } from '../../../web/ports.ts';
import { ensureLabel } from '../publish/comments.ts';
import { historyOf, lastJudged, lastPull } from '../threads/request.ts';
import { stopWork } from '../threads/steering.ts';
import { type Command, type Invocation, predates, requestWork } from './command.ts';

export const stop: Command = {
  name: 'stop',
  description: 'Cancels the task',
  allowedOn: 'issues-and-pulls',
  run: async ({ context, key, issue, at }) =>
    (await stopWork(context, { key, number: issue.number, at })) ? null : REPLIES.nothingToStop,
};

export const approve: Command = {
  name: 'approve',
  description: "Lets a plan or a push go ahead. On Redgreen's unproven pull request, accepts it without proof",
  allowedOn: 'issues-and-pulls',
  async run(invocation): Promise<string | null> {
    const { context, issue, isOnPull } = invocation;
    const history = await context.history(issue.number);
    const [latest] = history;
    if (latest && awaitsApproval(latest.state)) return resume(invocation, 'approve', latest);
    const pull = isOnPull ? issue.number : lastPull(history);
    const judged = pull && lastJudged(pull, history);
    if (!judged || !awaitsAcceptance(judged.state)) return REPLIES.nothingToApprove;
    // Accepting needs a comment on the pull request, so that a second approval on the issue accepts nothing by mistake.
    return isOnPull ? resume(invocation, 'accept', judged) : REPLIES.acceptOnPull(pull);
  },
};

export const publish: Command = {
  name: 'publish',
  description: "Opens a stopped task's best attempt as a draft",
  allowedOn: 'issues-and-pulls',
  async run(invocation): Promise<string | null> {
    const [latest] = await invocation.context.history(invocation.issue.number);
    return latest && bestCandidate(latest.state) ? resume(invocation, 'publish', latest) : REPLIES.nothingToPublish;
  },
};

export const status: Command = {
  name: 'status',
  description: "Shows the task's status and the figures for this repository",
  allowedOn: 'issues-and-pulls',
  async run({ context, issue }): Promise<string | null> {
    const { store, runner, publicUrl } = context.deps;
    const thread = await context.links.threadOf(issue.number);
    const [task] = await historyOf(store, thread);
    const waiting = (await store.inbox.pendingRequests(thread)).length;
    const progress = task && (await context.publisher()).mask(await runner.progress(task));
    const figures = await store.value.whole({ repositoryId: context.repositoryKey });
    const comment = progress ? statusComment(progress, taskUrl(publicUrl, progress.task.id)) : null;
    return REPLIES.status(comment, waiting, describeFigures(figures));
  },
};

export const help: Command = {
  name: 'help',
  description: 'Shows this table',
  allowedOn: 'issues-and-pulls',
  async run({ context }): Promise<string | null> {
    const result = await context.settings();
    const label = result.ok && result.settings.enabled ? result.settings.label : null;
    if (label) await ensureLabel(await context.publisher(), label);
    return helpText(context.deps.commands, label, await context.deps.app.login());
  },
};

/** A command that is older than the task's last change is refused, since it would approve what its author has not seen. */
async function resume(
  invocation: Invocation,
  type: 'approve' | 'accept' | 'publish',
  task: StoredTask,
): Promise<string | null> {
  if (predates(invocation, task)) return REPLIES.outdated;
  return requestWork(invocation, { type, taskId: task.id, stops: task.state.stops }, { verb: type, words: null });
}
