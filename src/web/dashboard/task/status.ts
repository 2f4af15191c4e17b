// Where a task stands, and what the viewer can do about it.

import { hasEnded, isActive } from '../../../core/task/state.ts';
import type { Stop } from '../../../core/task/stop.ts';
import type { Progress } from '../../../core/task/task.ts';
import { describeStop } from '../../../messages/stop.ts';
import { shortSha } from '../../../messages/text.ts';
import type { Voice } from '../../../messages/voice.ts';
import { type Content, type Html, html } from '../../html.ts';
import { taskPath } from '../../ports.ts';
import { mark, sentence, words } from '../components/elements.ts';
import { STATUS_TONES } from '../components/labels.ts';
import { actionButton, type Frame } from '../frame.ts';
import { failureView } from './verdicts.ts';

export const MAX_GUIDANCE_LENGTH = 5000;

const VOICE: Voice = {
  retry: 'press Retry',
  guide: 'retry with your words as guidance',
  approve: 'comment `/agent approve` on GitHub',
  publish: null,
};

export interface Standing {
  readonly progress: Progress;
  readonly isStopping: boolean;
  /** The id of the thread's latest task, if that is another. Retrying and stopping speak only to the latest. */
  readonly successor: string | null;
  /** Guidance that was refused, to be typed on. */
  readonly typed: string | null;
}

export function standingCard(frame: Frame, standing: Standing): Html {
  const { progress, successor, isStopping } = standing;
  const { id, state } = progress.task;
  const [headline, advice] = wording(standing);
  const nextStep = successor
    ? html`<a href="${taskPath(successor)}">A later task</a> has taken over.`
    : advice && sentence(advice);
  return html`
    <section class="card standing" id="standing" aria-label="Status">
      ${mark(STATUS_TONES[state.status], state.status)}
      <div class="standing-text" id="standing-text">
        <h2 aria-live="polite">${headline}</h2>
        ${state.stop && stopDetail(state.stop)}
        ${nextStep && html`<p class="hint">${nextStep}</p>`}
      </div>
      ${!hasEnded(state.status) && !isStopping && actionButton(frame, `${taskPath(id)}/stop`, 'Stop', 'plain danger')}
      ${!isActive(state.status) && !successor && retryForm(frame, standing)}
    </section>`;
}

export function stopDetail(stop: Stop): Content {
  if ('failure' in stop) return failureView(stop.failure);
  if ('question' in stop) return words(stop.question);
  if ('rule' in stop) return words(stop.rule);
  return 'reason' in stop && words(stop.reason);
}

function wording({ progress, isStopping }: Standing): [headline: string, advice?: string] {
  const { state } = progress.task;
  if (isStopping) return ['Stopping.'];
  // Its headline would hold the reason escaped as Markdown.
  if (state.stop?.cause === 'gone') return ['Cancelled.'];
  if (state.stop) {
    const { headline, next } = describeStop(progress, state.stop, VOICE);
    return [headline, next];
  }
  if (state.status === 'queued') return ['Waiting for a worker.'];
  if (state.status === 'running') {
    const { number, of } = progress.attempt;
    return [number > 1 ? `Working on attempt ${number} of ${of}.` : 'Working on it.'];
  }
  if (state.kind === 'question') return ['Answered.'];
  if (!state.delivery) return [`Checked ${shortSha(state.pins?.start ?? '')}.`];
  const done =
    state.kind === 'revise' || state.kind === 'update' ? `Pushed ${shortSha(state.delivery.head)} to` : 'Opened';
  return [`${done} pull request #${state.delivery.pull?.number}${state.publishing ? ', as the change stood' : ''}.`];
}

function retryForm({ formField }: Frame, { progress: { task }, typed }: Standing): Html | null {
  if (task.state.kind === 'question') return null;
  const form = html`
    <form class="retry-form field" id="retry-form" method="post" action="${taskPath(task.id)}/retry">
      ${formField}
      <label for="guidance">Guidance (optional)</label>
      <textarea id="guidance" name="guidance" rows="2" maxlength="${MAX_GUIDANCE_LENGTH}">${typed}</textarea>
      <div class="actions">
        <button class="button">Retry</button><p class="hint">It takes up the issue's text as it is now.</p>
      </div>
    </form>`;
  if (typed !== null || task.state.status === 'waiting') return form;
  return html`<details class="retry" id="retry"><summary class="button plain">Retry…</summary>${form}</details>`;
}
