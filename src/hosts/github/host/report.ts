import type { Runner } from '../../../core/runner/runner.ts';
import { isActive } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { unreadNotice } from '../../../messages/attachments.ts';
import { checkOutput } from '../../../messages/check-run.ts';
import { prose } from '../../../messages/inert.ts';
import { threadReply } from '../../../messages/replies.ts';
import { statusComment } from '../../../messages/status.ts';
import { latestChange, needsNotice, stopNotice } from '../../../messages/stop.ts';
import { paragraphs } from '../../../messages/text.ts';
import { commentVoice } from '../../../messages/voice.ts';
import { taskUrl } from '../../../web/ports/dashboard.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { isPermanent, orNull } from '../api/faults.ts';
import { type CheckState, ensureCheckRun } from '../publish/check-runs.ts';
import { ensureComment } from '../publish/comments.ts';
import type { Publisher } from '../publish/publisher.ts';
import { ensureReply, resolveThreads } from '../publish/review-threads.ts';
import { judgedHead } from '../threads/follow-up.ts';
import type { Links } from '../threads/links.ts';
import type { Origin } from '../threads/origin.ts';
import { refreshPull } from './pull.ts';

const MAX_ANSWER_BYTES = 30_000;

export interface Reporting {
  readonly publisher: Publisher;
  readonly runner: Runner;
  readonly mirror: Mirror;
  readonly links: Links;
  readonly origin: Origin;
  readonly progress: Progress;
}

/** Makes GitHub show what the task says. A part that GitHub refuses for good keeps no other from being shown. */
export async function report(reporting: Reporting): Promise<void> {
  for (const show of [checks, status, notice, assignee, evidence, replies]) {
    await show(reporting).catch((error: unknown) => {
      if (!isPermanent(error)) throw error;
      reporting.publisher.parts.log.warn(
        { err: error, task: reporting.progress.task.id },
        `GitHub refused the task's ${show.name}`,
      );
    });
  }
}

async function checks({ publisher, links, origin, progress }: Reporting): Promise<void> {
  const { state } = progress.task;
  const [sha, pull] = [judgedHead(progress.task), origin.pull ?? state.delivery?.pull];
  if (!sha || !pull) return;
  await links.setHead(sha, pull.number);
  const isOpen = isActive(state.status) || state.stop?.cause === 'time';
  const { openChecks } = publisher.parts.store;
  const head = { ...progress.task, sha };
  const detailsUrl = taskUrl(publisher.parts.publicUrl, progress.task.id);
  if (isOpen) await openChecks.add(head);
  for (const { check, conclusion } of progress.conclusions) {
    const shown: CheckState = isOpen
      ? { status: state.status === 'running' ? 'in_progress' : 'queued' }
      : { status: 'completed', conclusion, output: checkOutput(state, check, conclusion, sha) };
    await ensureCheckRun(publisher, { check, sha, detailsUrl, ...shown });
  }
  if (!isOpen) await openChecks.remove(head);
}

/** Whoever asked for a pull request is the one to see it through. */
async function assignee({ publisher, origin: { pull, requester }, progress }: Reporting): Promise<void> {
  const { api, ref } = publisher.repository;
  const number = progress.task.state.delivery?.pull?.number;
  if (pull || !number || !requester) return;
  await publisher.once(`assigned:${number}`, () =>
    orNull(api.issues.addAssignees({ ...ref, issue_number: number, assignees: [requester] }), 403, 404, 422),
  );
}

async function evidence({ publisher, origin, progress }: Reporting): Promise<void> {
  const { status, accepted, delivery } = progress.task.state;
  const head = judgedHead(progress.task);
  // The task that opens a pull request writes its body then, and only an acceptance outdates that.
  const pull = origin.pull ? origin.pull.isOurs && origin.pull : accepted && delivery?.pull;
  if (head && pull && status === 'succeeded') await refreshPull(publisher, progress, pull.number, head);
}

async function replies({ publisher, origin, progress: { task } }: Reporting): Promise<void> {
  const { status, stop, candidate } = task.state;
  if (!origin.pull || !(status === 'succeeded' || status === 'failed' || stop?.cause === 'blocked')) return;
  for (const { id } of task.brief.remarks) {
    await ensureReply(
      publisher,
      origin.pull.number,
      id,
      `thread:${task.id}:${id}:${status === 'succeeded'}`,
      threadReply(task.state, id),
    );
  }
  const done = task.brief.remarks.filter(({ id }) =>
    candidate?.change.replies.some((reply) => reply.remark === id && reply.done),
  );
  if (status === 'succeeded')
    await resolveThreads(
      publisher,
      origin.pull.number,
      done.map(({ id }) => id),
    );
}

async function status({ publisher, origin, progress }: Reporting): Promise<void> {
  if (origin.isQuiet) return;
  const text = statusComment(progress, taskUrl(publisher.parts.publicUrl, progress.task.id));
  await ensureComment(publisher, origin.number, `status:${progress.task.id}`, text);
}

/** An edit notifies nobody, so what needs a person is a comment of its own. */
async function notice({ publisher, runner, mirror, origin, progress }: Reporting): Promise<void> {
  const { id, state } = progress.task;
  const post = (text: string): Promise<number> =>
    ensureComment(publisher, origin.number, `notice:${id}:${state.stops}`, text);
  if (state.status === 'succeeded' && state.answer !== null)
    await post(paragraphs(prose(state.answer, MAX_ANSWER_BYTES), origin.isQuiet && unreadNotice(state)));
  if (!state.stop || !needsNotice(state.stop)) return;
  const change = latestChange(state);
  const isHere = change && (await mirror.history.has(change.to));
  const diff = isHere ? await runner.diff(progress.task, change.from, change.to) : '';
  const page = taskUrl(publisher.parts.publicUrl, id);
  await post(stopNotice(progress, state.stop, commentVoice(state.kind), publisher.mask(diff), page));
}
