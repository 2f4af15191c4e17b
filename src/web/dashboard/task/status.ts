// The card that shows a task's status and what the viewer can do about it.

import { onlyAnswers } from '../../../core/task/routes.ts';
import { hasEnded, isActive } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { shortSha } from '../../../lib/format.ts';
import type { ActionHints } from '../../../messages/stop.ts';
import { describeStop } from '../../../messages/stop.ts';
import { type Html, html } from '../../html.ts';
import { taskPath } from '../../urls.ts';
import { sentence, statusIcon } from '../components/elements.ts';
import { STATUS_TONES } from '../components/format.ts';
import { actionButton, type Frame } from '../frame.ts';
import { stopDetail } from './result.ts';

export const MAX_GUIDANCE_LENGTH = 5000;

const ACTION_HINTS: ActionHints = {
  retry: 'press Retry',
  guide: 'retry with your answer as guidance',
  approve: 'comment `/agent approve` on GitHub',
  publish: null,
};

export interface TaskStatusView {
  readonly progress: Progress;
  readonly isStopping: boolean;
  /** The id of the thread's latest task, if that is another. Only the latest can be retried or stopped. */
  readonly successor: string | null;
  /** The guidance of a retry that failed, so that the viewer can edit it. */
  readonly draftGuidance: string | null;
}

export function statusCard(frame: Frame, view: TaskStatusView): Html {
  const { progress, successor, isStopping } = view;
  const { id, state } = progress.task;
  const [headline, advice] = statusWording(view);
  const nextStep = successor
    ? html`<a href="${taskPath(successor)}">A later task</a> has replaced this one.`
    : advice && sentence(advice);
  return html`
    <section class="card status" id="status" aria-label="Status">
      ${statusIcon(STATUS_TONES[state.status], state.status)}
      <div class="status-text" id="status-text">
        <h2 aria-live="polite">${headline}</h2>
        ${state.stop && stopDetail(state.stop)}
        ${nextStep && html`<p class="hint">${nextStep}</p>`}
      </div>
      ${!hasEnded(state.status) && !isStopping && actionButton(frame, `${taskPath(id)}/stop`, 'Stop', 'plain danger')}
      ${!isActive(state.status) && !successor && retryForm(frame, view)}
    </section>`;
}

function statusWording({ progress, isStopping }: TaskStatusView): [headline: string, advice?: string] {
  const { state } = progress.task;
  if (isStopping) return ['Stopping.'];
  // Use a plain headline, because the usual one for this cause contains the reason with Markdown escapes.
  if (state.stop?.cause === 'gone') return ['Cancelled.'];
  if (state.stop) {
    const { headline, next } = describeStop(progress, state.stop, ACTION_HINTS);
    return [headline, next];
  }
  if (state.status === 'queued') return ['Waiting for a worker.'];
  if (state.status === 'running') {
    const { number, of } = progress.attempt;
    return [number > 1 ? `Working on attempt ${number} of ${of}.` : 'Working on it.'];
  }
  if (onlyAnswers(state.kind)) return ['Answered.'];
  if (!state.delivery) return [`Checked ${shortSha(state.pins?.start ?? '')}.`];
  const verb =
    state.kind === 'revise' || state.kind === 'update' ? `Pushed ${shortSha(state.delivery.head)} to` : 'Opened';
  return [`${verb} pull request #${state.delivery.pull?.number}${state.publishing ? ' without further changes' : ''}.`];
}

function retryForm({ formFields }: Frame, { progress: { task }, draftGuidance }: TaskStatusView): Html | null {
  if (onlyAnswers(task.state.kind)) return null;
  const form = html`
    <form class="retry-form field" id="retry-form" method="post" action="${taskPath(task.id)}/retry">
      ${formFields}
      <label for="guidance">Guidance (optional)</label>
      <textarea id="guidance" name="guidance" rows="2" maxlength="${MAX_GUIDANCE_LENGTH}">${draftGuidance}</textarea>
      <div class="actions">
        <button class="button">Retry</button><p class="hint">A retry uses the issue's current text.</p>
      </div>
    </form>`;
  if (draftGuidance !== null || task.state.status === 'waiting') return form;
  return html`<details class="retry" id="retry"><summary class="button plain">Retry…</summary>${form}</details>`;
}
