import { hasEnded } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { type Html, html } from '../../html.ts';
import { withQuery } from '../../paths.ts';
import { taskPath } from '../../ports.ts';
import { mark, type Tone } from '../components/elements.ts';
import { elapsed, FINE, spend } from '../components/format.ts';
import { isRun, type Run, type Turn } from './timeline.ts';

export const RUN_TONES: Record<Run['status'], Tone> = {
  running: 'busy',
  passed: 'good',
  failed: 'bad',
  errored: 'warning',
  held: 'held',
  skipped: 'off',
  cancelled: 'off',
  interrupted: 'off',
};

const TURNS: Record<Turn['type'], string> = {
  retry: 'Resumed on request',
  approve: 'Approved',
  publish: 'Asked to publish as it stands',
  wake: 'Went on after waiting',
  overrun: 'Ran out of budget',
  cancel: 'Cancelled',
};

/** The timeline, with the stages that are still due at its end. Each run links to its transcript. */
export function rail({ task, steps }: Progress, timeline: readonly (Run | Turn)[], shown: Run | null, now: Date): Html {
  const running = timeline.filter(isRun).filter(({ status }) => status === 'running');
  const due = steps.filter(
    ({ stage, status }) => (status === 'due' || status === 'running') && running.every((run) => run.stage !== stage),
  );
  const past = timeline.map((item) =>
    isRun(item)
      ? runItem(task.id, item, item.key === shown?.key, now)
      : html`<li class="turn" id="${item.key}">${TURNS[item.type]}</li>`,
  );
  const future = due.map(
    ({ stage }) =>
      html`<li id="due-${stage}"><span class="stop">${mark('due', 'due')}<span>${stage}</span></span></li>`,
  );
  return html`
    <nav class="rail" id="rail" aria-label="Timeline">
      <a class="stop summary" href="${taskPath(task.id)}" ${!shown && html`aria-current="page"`}>Summary</a>
      <ol>${past}${!hasEnded(task.state.status) && future}</ol>
    </nav>`;
}

export function runPath(taskId: string, { key }: Run, page?: number): string {
  return withQuery(taskPath(taskId), { stage: key, page });
}

export function durationOf({ beginning, ending, status }: Run, now: Date): string | null {
  const end = status === 'running' ? now : ending?.at;
  return beginning && end ? elapsed(end.getTime() - beginning.at.getTime()) : null;
}

export function costOf({ calls }: Run): string | null {
  if (calls.length === 0) return null;
  const usd = calls.reduce<number | null>(
    (sum, call) => (sum === null || call.usd === null ? null : sum + call.usd),
    0,
  );
  return spend({ usd, tokens: calls.reduce((sum, call) => sum + call.tokens, 0) }, FINE);
}

function runItem(taskId: string, run: Run, isShown: boolean, now: Date): Html {
  const { key, stage, ordinal, status } = run;
  return html`
    <li id="run-${key}">
      <a class="stop" href="${runPath(taskId, run)}#pane" ${isShown && html`aria-current="page"`}>
        ${mark(RUN_TONES[status], status)}<span>${stage}${ordinal > 1 && html` <small>${ordinal}</small>`}</span>
        <small>${costOf(run)}</small><small>${durationOf(run, now)}</small>
      </a>
    </li>`;
}
