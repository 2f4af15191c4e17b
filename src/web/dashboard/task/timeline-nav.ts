import { hasEnded } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { type Html, html } from '../../html.ts';
import { taskPath, withQuery } from '../../urls.ts';
import { statusIcon, type Tone } from '../components/elements.ts';
import { elapsed, FINE_DIGITS, spend } from '../components/format.ts';
import { isRun, type StageRun, type TaskEvent } from './timeline.ts';

export const RUN_TONES: Record<StageRun['status'], Tone> = {
  running: 'busy',
  passed: 'good',
  failed: 'bad',
  errored: 'warning',
  held: 'held',
  skipped: 'off',
  cancelled: 'off',
  interrupted: 'off',
};

const EVENT_LABELS: Record<TaskEvent['type'], string> = {
  retry: 'Resumed on request',
  approve: 'Approved',
  publish: 'Asked to publish as it is',
  wake: 'Resumed after waiting',
  overrun: 'Ran out of budget',
  cancel: 'Cancelled',
};

/** Renders the timeline, followed by the stages that are still to come. Each run links to its transcript. */
export function timelineNav(
  { task, steps }: Progress,
  timeline: readonly (StageRun | TaskEvent)[],
  shownRun: StageRun | null,
  now: Date,
): Html {
  const activeRuns = timeline.filter(isRun).filter(({ status }) => status === 'running');
  const dueSteps = steps.filter(
    ({ stage, status }) => (status === 'due' || status === 'running') && activeRuns.every((run) => run.stage !== stage),
  );
  const past = timeline.map((item) =>
    isRun(item)
      ? runItem(task.id, item, item.key === shownRun?.key, now)
      : html`<li class="event" id="${item.key}">${EVENT_LABELS[item.type]}</li>`,
  );
  const future = dueSteps.map(
    ({ stage }) =>
      html`<li id="due-${stage}"><span class="step">${statusIcon('due', 'due')}<span>${stage}</span></span></li>`,
  );
  return html`
    <nav class="timeline" id="timeline" aria-label="Timeline">
      <a class="step summary" href="${taskPath(task.id)}" ${!shownRun && html`aria-current="page"`}>Summary</a>
      <ol>${past}${!hasEnded(task.state.status) && future}</ol>
    </nav>`;
}

export function runPath(taskId: string, { key }: StageRun, page?: number): string {
  return withQuery(taskPath(taskId), { stage: key, page });
}

export function durationOf({ beginning, ending, status }: StageRun, now: Date): string | null {
  const end = status === 'running' ? now : ending?.at;
  return beginning && end ? elapsed(end.getTime() - beginning.at.getTime()) : null;
}

export function costOf({ calls }: StageRun): string | null {
  if (calls.length === 0) return null;
  const usd = calls.reduce<number | null>(
    (sum, call) => (sum === null || call.usd === null ? null : sum + call.usd),
    0,
  );
  return spend({ usd, tokens: calls.reduce((sum, call) => sum + call.tokens, 0) }, FINE_DIGITS);
}

function runItem(taskId: string, run: StageRun, isShown: boolean, now: Date): Html {
  const { key, stage, ordinal, status } = run;
  return html`
    <li id="run-${key}">
      <a class="step" href="${runPath(taskId, run)}#pane" ${isShown && html`aria-current="page"`}>
        ${statusIcon(RUN_TONES[status], status)}<span>${stage}${ordinal > 1 && html` <small>${ordinal}</small>`}</span>
        <small>${costOf(run)}</small><small>${durationOf(run, now)}</small>
      </a>
    </li>`;
}
