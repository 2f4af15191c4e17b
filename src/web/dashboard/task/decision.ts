// What a person is asked to approve, and the forms with which they decide.

import { awaitsApproval } from '../../../core/pipeline/commands.ts';
import { summarise } from '../../../core/pipeline/progress.ts';
import type { Task } from '../../../core/task/task.ts';
import { describeLimits, shownSteps } from '../../../messages/plan.ts';
import { type Content, type Html, html } from '../../html.ts';
import { taskPath } from '../../urls.ts';
import { diff } from '../components/diff.ts';
import { prose } from '../components/elements.ts';
import type { Frame } from '../frame.ts';
import { changeView, resultView } from './result.ts';

export const MAX_GUIDANCE_LENGTH = 5000;

const OUTSIDER_WARNING =
  "The model read text from someone without write access, and a push can start this repository's CI with its secrets.";

/** A form about a task. `returnTo` is the list to show afterwards, in place of the task's page. */
export interface TaskForm {
  readonly frame: Frame;
  readonly task: Task;
  readonly returnTo?: string;
}

/** The form names the task's count of stops, so that it applies only to the state that the page showed. */
export function taskForm({ frame, task, returnTo }: TaskForm, action: string, fields: Content): Html {
  return html`
    <form class="task-form field" id="${action}-${task.id}" method="post" action="${taskPath(task.id)}/${action}">
      ${frame.formFields}<input type="hidden" name="stops" value="${task.state.stops}">
      ${returnTo && html`<input type="hidden" name="return_to" value="${returnTo}">`}${fields}
    </form>`;
}

export function guidanceField({ id }: Task, label: string, isRequired: boolean, draft: string | null = null): Html {
  return html`
    <label for="guidance-${id}">${label}</label>
    <textarea id="guidance-${id}" name="guidance" rows="2" maxlength="${MAX_GUIDANCE_LENGTH}"
      ${isRequired && 'required'}>${draft}</textarea>`;
}

export function submitRow(label: string, hint?: string, variant = ''): Html {
  return html`<div class="actions"><button class="button ${variant}">${label}</button>${hint && html`<p class="hint">${hint}</p>`}</div>`;
}

/** Shows a plan or a push that awaits approval, or else an unproven change, with the button that approves it. */
export function approval(form: TaskForm, patch: string | null): Html {
  const { task } = form;
  const { state } = task;
  const button = (label: string, hint: string): Html => taskForm(form, 'approve', submitRow(label, hint));
  if (state.stop?.cause === 'plan-approval')
    return html`${plan(task)}${button('Approve plan', 'Redgreen then makes the change.')}`;

  const proof = state.candidate?.evidence?.proof;
  const change = html`
    ${state.candidate && changeView(state.candidate.change)}
    ${proof?.status === 'unproven' && prose(`Unproven. ${proof.reason}`)}
    ${patch ? diff(patch) : html`<p class="hint">The diff is not kept here. Read it on GitHub.</p>`}`;
  if (!awaitsApproval(state))
    return html`${change}${button('Accept without proof', 'The tester check then passes. Nothing is merged.')}`;
  const hint = state.publishing ? 'It is pushed as a draft.' : 'It is pushed as it is.';
  return html`${change}${state.hasOutsiderText && prose(OUTSIDER_WARNING)}${button('Approve push', hint)}`;
}

function plan({ state, settings }: Task): Html {
  const { steps, attempt } = summarise(state);
  const stages = shownSteps(steps).map(({ stage }) => stage);
  return html`
    ${state.notes.plan && resultView('plan', { status: 'passed', output: state.notes.plan }, state.policy.reviewMode, [])}
    <p class="hint">Route: ${stages.join(' → ')}</p>
    <p class="hint">Limits: ${describeLimits(settings.limits, attempt.of)}.</p>`;
}
