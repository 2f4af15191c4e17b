import { failingTestPatch } from '../../../core/runner/failing-test.ts';
import type { Runner } from '../../../core/runner/runner.ts';
import { onlyAnswers } from '../../../core/task/routes.ts';
import { mentionAsksFor, type State } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { paragraphs } from '../../../lib/format.ts';
import { commentHints } from '../../../messages/action-hints.ts';
import { unreadNotice } from '../../../messages/attachments.ts';
import { checkOutput } from '../../../messages/check-run.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import { threadReply } from '../../../messages/replies.ts';
import { prose } from '../../../messages/safe-markdown.ts';
import { statusComment } from '../../../messages/status.ts';
import { latestChange } from '../../../messages/stop.ts';
import { needsNotice, stopNotice } from '../../../messages/stop-notice.ts';
import type { Links } from '../../../store/links.ts';
import { taskUrl } from '../../../web/ports.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { isPermanent, orNull } from '../api/errors.ts';
import { judgedHead, type Origin } from '../threads/request.ts';
import { isBusy } from '../threads/steering.ts';
import { type CheckState, ensureCheckRun } from './check-runs.ts';
import { ensureComment, ensureReply, resolveThreads } from './comments.ts';
import type { Publisher } from './publisher.ts';
import { refreshPull } from './pull-request.ts';

const MAX_ANSWER_BYTES = 30_000;

interface ReportInput {
  readonly publisher: Publisher;
  readonly runner: Runner;
  readonly mirror: Mirror;
  readonly links: Links;
  readonly origin: Origin;
  readonly progress: Progress;
}

/** Updates GitHub to show the task's state. If GitHub permanently refuses one part, the others are still shown. */
export async function report(input: ReportInput): Promise<void> {
  for (const show of [checks, status, answer, notice, assignee, evidence, replies]) {
    await show(input).catch((error: unknown) => {
      if (!isPermanent(error)) throw error;
      const { publisher, progress } = input;
      publisher.deps.log.warn({ err: error, task: progress.task.id }, `GitHub refused the task's ${show.name}`);
    });
  }
}

async function checks({ publisher, links, origin, progress }: ReportInput): Promise<void> {
  const { state } = progress.task;
  const [sha, pull] = [judgedHead({ ...progress.task, origin }), origin.pull ?? state.delivery?.pull];
  if (!sha || !pull) return;
  await links.updateCommit(sha, { pull: pull.number });
  const isOpen = isBusy(progress.task);
  const { openChecks } = publisher.deps.store;
  const head = { ...progress.task, sha };
  const detailsUrl = taskUrl(publisher.deps.publicUrl, progress.task.id);
  if (isOpen) await openChecks.add(head);
  for (const { check, conclusion } of progress.conclusions) {
    // Only the gates are concluded when a task abandons a commit, so no other check is shown before its conclusion.
    if (isOpen && check === 'quality') continue;
    const checkState: CheckState = isOpen
      ? { status: state.status === 'running' ? 'in_progress' : 'queued' }
      : { status: 'completed', conclusion, output: checkOutput(state, check, conclusion, sha) };
    await ensureCheckRun(publisher, { check, sha, detailsUrl, ...checkState });
  }
  if (!isOpen) await openChecks.remove(head);
}

/** Assigns the pull request to the person who asked for it. */
async function assignee({ publisher, origin: { pull, requester }, progress }: ReportInput): Promise<void> {
  const { api, ref } = publisher.repository;
  const number = progress.task.state.delivery?.pull?.number;
  if (pull || !number || !requester) return;
  await publisher.once(`assigned:${number}`, () =>
    orNull(api.issues.addAssignees({ ...ref, issue_number: number, assignees: [requester] }), 403, 404, 422),
  );
}

async function evidence({ publisher, origin, progress }: ReportInput): Promise<void> {
  const { status, accepted, delivery } = progress.task.state;
  const head = judgedHead({ ...progress.task, origin });
  // The task that opens a pull request has already written its body, which only an acceptance makes out of date.
  const pull = origin.pull ? origin.pull.isOurs && origin.pull : accepted && delivery?.pull;
  if (head && pull && status === 'succeeded') await refreshPull(publisher, progress, pull.number, head);
}

async function replies({ publisher, origin, progress: { task } }: ReportInput): Promise<void> {
  const { kind, status, stop, candidate } = task.state;
  if (
    !origin.pull ||
    onlyAnswers(kind) ||
    !(status === 'succeeded' || status === 'failed' || stop?.cause === 'blocked')
  )
    return;
  const isDone = (id: number): boolean =>
    Boolean(candidate?.change.replies.some((each) => each.remark === id && each.done));
  const ids = task.brief.remarks.map(({ id }) => id);
  for (const id of ids) {
    const key = `thread:${task.id}:${id}:${status === 'succeeded'}`;
    await ensureReply(publisher, origin.pull.number, id, key, threadReply(task.state, id));
  }
  if (status === 'succeeded') await resolveThreads(publisher, origin.pull.number, ids.filter(isDone));
}

async function status({ publisher, origin, progress }: ReportInput): Promise<void> {
  if (origin.isQuiet) return;
  const text = statusComment(progress, taskUrl(publisher.deps.publicUrl, progress.task.id));
  await ensureComment(publisher, origin.number, `status:${progress.task.id}`, text);
}

/** Posts the answer where it was asked for: in a review's thread, or else in the conversation. */
async function answer({ publisher, origin, progress: { task } }: ReportInput): Promise<void> {
  const { id, state, brief } = task;
  const text = answerText(state, origin);
  if (!text) return;
  const key = `notice:${id}:${state.stops}`;
  const [first, ...others] = origin.mention?.words ? [] : brief.remarks;
  if (!first) {
    await ensureComment(publisher, origin.number, key, text);
    return;
  }
  await ensureReply(publisher, origin.number, first.id, key, text);
  for (const other of others)
    await ensureReply(publisher, origin.number, other.id, `${key}:${other.id}`, CONVERSATION.answeredIn(first.id));
}

function answerText(state: State, { isQuiet }: Origin): string | null {
  if (state.status !== 'succeeded') return null;
  const asked = mentionAsksFor(state);
  if (asked === 'command' || asked === 'nothing') return CONVERSATION[asked];
  return state.answer === null
    ? null
    : paragraphs(prose(state.answer, MAX_ANSWER_BYTES), isQuiet && unreadNotice(state));
}

/** Posts a stop as a new comment, because editing the status comment notifies nobody. */
async function notice({ publisher, runner, mirror, origin, progress }: ReportInput): Promise<void> {
  const { id, state } = progress.task;
  if (!state.stop || !needsNotice(state.stop)) return;
  const change = latestChange(state);
  const isInMirror = change && (await mirror.history.has(change.to));
  const diff = isInMirror ? await runner.diff(progress.task, change.from, change.to) : '';
  const patches = publisher.mask({ change: diff, test: await failingTestPatch(state, mirror) });
  const page = taskUrl(publisher.deps.publicUrl, id);
  const text = stopNotice(progress, state.stop, commentHints(state.kind), patches, page);
  await ensureComment(publisher, origin.number, `notice:${id}:${state.stops}`, text);
}
