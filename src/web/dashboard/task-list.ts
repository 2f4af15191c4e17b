import { next } from '../../core/pipeline/next.ts';
import { kindSchema } from '../../core/task/routes.ts';
import { type State, statusSchema } from '../../core/task/state.ts';
import type { Activity, ListedTask, TaskFilter } from '../../store/task-list.ts';
import { type Content, type Html, html } from '../html.ts';
import { PAUSE_PATH, withQuery } from '../paths.ts';
import { DASHBOARD_PATH, type KnownRepository, taskPath } from '../ports.ts';
import type { WebResponse } from '../route.ts';
import { capitalised, dotted, empty, mark, type Option, pager, select } from './components/elements.ts';
import { ago, spend } from './components/format.ts';
import { nameAmong, numberOf, proofBadge, repositoryChoice, STATUS_TONES, titleOf } from './components/labels.ts';
import { actionButton, type Frame, renderDashboard } from './frame.ts';
import { MAX_SEARCH_LENGTH } from './query.ts';

export const PROOFS = ['proven', 'unproven'] as const;

/** As they are named in the address. */
export type Filters = Pick<TaskFilter, 'status' | 'kind' | 'proof'> & Record<'repository' | 'q', string | undefined>;

export interface TasksView {
  readonly filters: Filters;
  readonly page: number;
  readonly hasMore: boolean;
  readonly tasks: readonly ListedTask[];
  readonly repositories: readonly KnownRepository[];
  readonly activity: readonly Activity[];
  readonly spentToday: Pick<ListedTask, 'usd' | 'tokens'>;
}

export function tasksPage(frame: Frame, view: TasksView): WebResponse {
  const { filters, page, hasMore, tasks } = view;
  const href = (to: number): string => withQuery(DASHBOARD_PATH, { ...filters, page: to > 1 ? to : null });
  const rows = tasks.map((task) => row(frame, view, task));
  return renderDashboard(frame, {
    area: 'Tasks',
    title: 'Tasks',
    // These filters may read every task's documents, which is too much to do unasked.
    live: page === 1 && !(filters.q || filters.kind || filters.proof) ? href(page) : null,
    tools: frame.viewer.isOperator && !frame.paused && actionButton(frame, PAUSE_PATH, 'Pause all work'),
    content: html`
      ${tiles(view)}${filterForm(view)}
      <div class="card panel" id="tasks">
        ${rows.length > 0 ? html`<ol class="rows" id="rows" aria-label="Tasks">${rows}</ol>` : nothing(view)}
      </div>
      ${pager({ page, hasMore, href }, ['Newer', 'Older'])}`,
  });
}

function tiles({ activity, spentToday, filters: { repository } }: TasksView): Html {
  const open = (['running', 'queued', 'waiting'] as const).map((status) => {
    const total = activity.reduce((sum, each) => sum + each[status], 0);
    const href = withQuery(DASHBOARD_PATH, { repository, status });
    return tile(capitalised(status), html`<a href="${href}" aria-label="${total} ${status}">${total}</a>`);
  });
  return html`<dl class="tiles" id="tiles">${open}${tile('Spent today (UTC)', spend(spentToday))}</dl>`;
}

function tile(label: string, value: Content): Html {
  return html`<div class="tile"><dt>${label}</dt><dd>${value}</dd></div>`;
}

function filterForm({ filters, repositories }: TasksView): Html {
  const choice = (name: 'status' | 'kind' | 'proof', values: readonly string[]): Html => {
    const options = values.map((value): Option => [value, capitalised(value)]);
    return select(name, capitalised(name), [['', `Any ${name}`], ...options], filters[name]);
  };
  return html`
    <form class="filters" id="filters" role="search" action="${DASHBOARD_PATH}">
      <input type="search" name="q" value="${filters.q}" maxlength="${MAX_SEARCH_LENGTH}" aria-label="Search"
        placeholder="Search by title or #number">
      ${repositoryChoice(repositories, filters.repository)}
      ${choice('status', statusSchema.options)}${choice('kind', kindSchema.options)}${choice('proof', PROOFS)}
      <button class="button plain">Filter</button>
    </form>`;
}

function row({ now }: Frame, { repositories }: TasksView, task: ListedTask): Html {
  const { id, state } = task;
  const number = numberOf(task.origin);
  const place = `${nameAmong(repositories, task.repositoryId)}${number ? ` #${number}` : ''}`;
  return html`
    <li class="row task-row" id="task-${id}">
      ${mark(STATUS_TONES[state.status])}
      <div class="row-main">
        <a class="row-title" href="${taskPath(id)}">${titleOf(task.title)}</a>
        ${dotted(place, state.kind, standing(state))}
      </div>
      <div class="row-facts">
        <span>${proofBadge(state)}</span><span>${task.tokens > 0 && spend(task)}</span>${ago(task.createdAt, now)}
      </div>
    </li>`;
}

function standing(state: State): string {
  const { status, stop, delivery } = state;
  if (status === 'running') return `running: ${next(state).join(', ')}`;
  if (stop) return `${status}: ${stop.cause.replace('-', ' ')}`;
  return delivery?.pull && status === 'succeeded' ? `pull request #${delivery.pull.number}` : status;
}

function nothing({ filters, page }: TasksView): Html {
  return page > 1 || Object.values(filters).some(Boolean)
    ? empty('No task matches', html`Try fewer filters, or <a href="${DASHBOARD_PATH}">see all tasks</a>.`)
    : empty('No tasks yet', html`Label an issue <code>agent:fix</code>, and it appears here.`);
}
