// The card that shows a task's status and what the viewer can do about it.

import { awaitsApproval } from '../../../core/pipeline/commands.ts';
import { onlyAnswers } from '../../../core/task/routes.ts';
import { hasEnded, isActive, mentionAsksFor, type State } from '../../../core/task/state.ts';
import type { Stop } from '../../../core/task/stop.ts';
import type { Progress } from '../../../core/task/task.ts';
import { shortSha } from '../../../lib/format.ts';
import type { ActionHints } from '../../../messages/action-hints.ts';
import { describeStop } from '../../../messages/stop.ts';
import type { QueuedRequest } from '../../../store/queued-requests.ts';
import { type Html, html } from '../../html.ts';
import { taskPath, withdrawPath, withQuery } from '../../urls.ts';
import { prose, sentence, statusIcon } from '../components/elements.ts';
import { STATUS_TONES } from '../components/format.ts';
import { actionButton, type Frame } from '../frame.ts';
import { guidanceField, submitRow, taskForm } from './decision.ts';
import type { TaskStatus } from './load.ts';
import { stopDetail } from './result.ts';

const ACTION_HINTS: ActionHints = {
  retry: 'press Retry',
  guide: 'retry with your answer as guidance',
  approve: 'approve it in the Summary',
  publish: null,
};

type Wording = [headline: string, advice?: string];

export interface TaskStatusView extends TaskStatus {
  /** The guidance of a retry that failed, so that the viewer can edit it. */
  readonly draftGuidance: string | null;
}

export function statusCard(frame: Frame, view: TaskStatusView): Html {
  const { progress, successor, isStopping, queued, offersApproval, draftGuidance } = view;
  const { id, state } = progress.task;
  const [headline, advice] = statusWording(frame, view);
  const isOpenToRetry = !isActive(state.status) && !successor && queued.length === 0;
  const nextStep =
    (successor && html`<a href="${taskPath(successor)}">A later task</a> has replaced this one.`) ||
    (offersApproval && html`<a href="${taskPath(id)}#decision">Read and approve it</a> in the Summary.`) ||
    (advice && queued.length === 0 && sentence(advice));
  return html`
    <section class="card status" id="status" aria-label="Status">
      ${statusIcon(STATUS_TONES[state.status], state.status)}
      <div class="status-text" id="status-text">
        <h2 aria-live="polite">${headline}</h2>
        ${state.stop && stopDetail(state.stop)}
        ${nextStep && html`<p class="hint">${nextStep}</p>`}
        ${queued.map((request) => queuedNote(frame, request, id))}
        ${!isOpenToRetry && draftGuidance && quotation('Not sent', draftGuidance)}
      </div>
      ${!hasEnded(state.status) && !isStopping && actionButton(frame, `${taskPath(id)}/stop`, 'Stop', 'plain danger')}
      ${isOpenToRetry && retryForm(frame, view)}
    </section>`;
}

export function stopWording(progress: Progress, stop: Stop): Wording {
  // Use a plain headline, because the usual one for this cause contains the reason with Markdown escapes.
  if (stop.cause === 'gone') return ['Cancelled.'];
  const { headline, next } = describeStop(progress, stop, ACTION_HINTS);
  return [headline, next];
}

function statusWording({ paused }: Frame, { progress, isStopping }: TaskStatusView): Wording {
  const { state } = progress.task;
  if (isStopping) return ['Stopping.'];
  if (state.stop) return stopWording(progress, state.stop);
  if (state.status === 'queued')
    return paused ? ['Paused.', 'It continues when work is resumed.'] : ['Waiting for a worker.'];
  if (state.status === 'running') {
    const { number, of } = progress.attempt;
    return [number > 1 ? `Working on attempt ${number} of ${of}.` : 'Working on it.'];
  }
  return successWording(state);
}

function successWording(state: State): Wording {
  if (onlyAnswers(state.kind))
    return [mentionAsksFor(state) === 'change' ? 'Passed on as a request for a change.' : 'Answered.'];
  if (!state.delivery) return [`Checked ${shortSha(state.pins?.start ?? '')}.`];
  const verb =
    state.kind === 'revise' || state.kind === 'update' ? `Pushed ${shortSha(state.delivery.head)} to` : 'Opened';
  return [`${verb} pull request #${state.delivery.pull?.number}${state.publishing ? ' without further changes' : ''}.`];
}

function queuedNote(frame: Frame, request: QueuedRequest, taskId: string): Html {
  const until = frame.paused ? 'until work is resumed' : 'for its turn';
  return html`
    <div class="queued-note stack" id="request-${request.id}">
      <p><strong>A request to ${request.verb} is saved, and waits ${until}.</strong></p>
      ${request.words && quotation('Guidance', request.words)}${actionButton(frame, withQuery(withdrawPath(request.id), { task: taskId }), 'Withdraw')}
    </div>`;
}

export function quotation(label: string, text: string): Html {
  return html`<blockquote><span class="role">${label}</span>${prose(text)}</blockquote>`;
}

/** Words never approve. Where approval is awaited, the form is therefore closed and says what sending it costs. */
function retryForm(frame: Frame, { progress: { task }, draftGuidance }: TaskStatusView): Html | null {
  const { state } = task;
  if (onlyAnswers(state.kind)) return null;
  const asksForChanges = awaitsApproval(state);
  const fields = asksForChanges
    ? [
        guidanceField(task, 'What should change?', true, draftGuidance),
        submitRow(
          state.stop?.cause === 'plan-approval' ? 'Plan again' : 'Redo the change',
          'This does not approve it. Redgreen works again, at further cost, and then asks again.',
          'plain',
        ),
      ]
    : [
        guidanceField(task, 'Guidance (optional)', false, draftGuidance),
        submitRow('Retry', "A retry uses the issue's current text."),
      ];
  const form = html`<div class="retry-form">${taskForm({ frame, task }, 'retry', fields)}</div>`;
  if (draftGuidance !== null || (state.status === 'waiting' && !asksForChanges)) return form;
  const label = asksForChanges ? 'Change…' : 'Retry…';
  return html`<details class="retry" id="retry"><summary class="button plain">${label}</summary>${form}</details>`;
}
