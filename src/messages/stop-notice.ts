// The whole message about a stop, for a comment or a terminal.
import type { State } from '../core/task/state.ts';
import type { Stop } from '../core/task/stop.ts';
import type { Progress } from '../core/task/task.ts';
import { paragraphs } from '../lib/format.ts';
import type { ActionHints } from './action-hints.ts';
import { describeBill } from './cost.ts';
import { describeEvidence } from './evidence.ts';
import { offerFailingTest } from './failing-test.ts';
import { fenced, folded } from './safe-markdown.ts';
import { describeStop, isSetback } from './stop.ts';

const MAX_DIFF_BYTES = 40_000;
/** GitHub takes 65,536 characters. This leaves room for the marker and for the words around the patches. */
const MAX_NOTICE_BYTES = 62_000;
const MIN_DIFF_BYTES = 2000;

/** Both are empty where the task has none. The operator's secrets must be masked in them already. */
export interface Patches {
  /** The diff of the task's latest change. */
  readonly change: string;
  /** The patch that adds its failing test, and nothing else. */
  readonly test: string;
}

/** Whether this stop needs its own comment. A cancellation or a timed wait does not, since nobody has to act on it. */
export function needsNotice({ cause }: Stop): boolean {
  return !['stopped', 'closed', 'unlabelled', 'replaced', 'gone', 'time'].includes(cause);
}

/** `page` is the address of the task on the dashboard. */
export function stopNotice(
  progress: Progress,
  stop: Stop,
  hints: ActionHints,
  patches: Patches,
  page: string | null = null,
): string {
  const { headline, detail, next } = describeStop(progress, stop, hints);
  const { state } = progress.task;
  const mayPublish =
    progress.publishable && hints.publish && stop.cause !== 'push-approval' && stop.cause !== 'refused';
  const opening = paragraphs(`**${headline}**`, detail);
  const closing = paragraphs(
    next,
    mayPublish && `To open the best attempt as a draft with its current check results, ${hints.publish}.`,
    progress.bill.calls > 0 && `<sub>${describeBill(progress.bill)}</sub>`,
  );
  const room = MAX_NOTICE_BYTES - Buffer.byteLength(opening + closing);
  return paragraphs(
    opening,
    stop.cause === 'push-approval' && changeToApprove(state, patches.change, page),
    isSetback(stop) && !isRefusedForSecret(stop) && workToKeep(state, patches, room),
    closing,
  );
}

function changeToApprove(state: State, diff: string, page: string | null): string {
  return paragraphs(
    describeEvidence(state, state.candidate?.change.tree ?? ''),
    cutWarning(diff, page),
    diff && fenced(diff, MAX_DIFF_BYTES, 'diff'),
  );
}

/** Measures the rendered diff, since masking secrets and spelling out characters change its size. */
function cutWarning(diff: string, page: string | null): string | null {
  if (Buffer.byteLength(fenced(diff, Number.MAX_SAFE_INTEGER, 'diff')) <= MAX_DIFF_BYTES) return null;
  const place = page ? `[the task's page](${page})` : "the task's page of the dashboard";
  return `**The diff is too long for a comment, so its middle is not shown.** Read all of it on ${place} before you approve.`;
}

/** The test gets its room first, since it is of use only when whole. */
function workToKeep(state: State, { change, test }: Patches, room: number): string {
  const offer = state.frozen && test ? offerFailingTest(state.frozen, test, room) : '';
  const limit = Math.min(room - Buffer.byteLength(offer), MAX_DIFF_BYTES);
  const isShown = change && state.status === 'failed' && isFreeOfSecrets(state) && limit >= MIN_DIFF_BYTES;
  return paragraphs(offer, isShown && folded('The last change', fenced(change, limit, 'diff')));
}

/** GitHub's push protection knows kinds of secret that the guard does not. */
function isRefusedForSecret(stop: Stop): boolean {
  return stop.cause === 'refused' && /secret/i.test(stop.failure.summary + stop.failure.detail);
}

/** The guard says so if it found a secret, or could not look. A change that it refused for another reason is shown. */
function isFreeOfSecrets({ candidate, attempts }: State): boolean {
  const verdict = (candidate ?? attempts.findLast((attempt) => attempt.candidate)?.candidate)?.verdicts.guard;
  return verdict !== undefined && !/secret/i.test(verdict.summary + verdict.note);
}
