import { next } from '../../core/pipeline/next.ts';
import { kindSchema } from '../../core/task/routes.ts';
import { type State, statusSchema } from '../../core/task/state.ts';
import { masked } from '../../lib/mask.ts';
import { type Activity, type ListedTask, type TaskFilter, TaskList } from '../../store/task-list.ts';
import type { ActionRequest, PageRequest } from '../auth/auth.ts';
import { canSee } from '../auth/sessions.ts';
import { type Content, type Html, html } from '../html.ts';
import { DASHBOARD_PATH, PAUSE_PATH, taskPath, withQuery } from '../paths.ts';
import type { KnownRepository } from '../ports.ts';
import { capitalised, dotted, empty, type Option, pager, select, statusIcon } from './components/elements.ts';
import { ago, spend } from './components/format.ts';
import {
  proofBadge,
  repositoryName,
  repositorySelect,
  STATUS_TONES,
  threadNumber,
  titleOf,
} from './components/labels.ts';
import type { DashboardDeps } from './deps.ts';
import { actionButton, type Frame, loadFrame, notFound, renderDashboard, seeOther } from './frame.ts';
import { choiceParam, MAX_SEARCH_LENGTH, pageParam, textParam } from './query.ts';

export const TASKS_PER_PAGE = 25;
const PROOFS = ['proven', 'unproven'] as const;

/** The keys are the names of the query parameters. */
type Filters = Pick<TaskFilter, 'status' | 'kind' | 'proof'> & Record<'repository' | 'q', string | undefined>;

interface TaskListView {
  readonly filters: Filters;
  readonly page: number;
  readonly hasMore: boolean;
  readonly tasks: readonly ListedTask[];
  readonly repositories: readonly KnownRepository[];
  readonly activity: readonly Activity[];
  readonly spentToday: Pick<ListedTask, 'usd' | 'tokens'>;
}

export async function showTaskList(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  const { url, viewer } = request;
  const filters: Filters = {
    q: textParam(url, 'q'),
    repository: textParam(url, 'repository'),
    status: choiceParam(url, 'status', statusSchema.options),
    kind: choiceParam(url, 'kind', kindSchema.options),
    proof: choiceParam(url, 'proof', PROOFS),
  };
  if (filters.repository && !canSee(viewer, filters.repository)) return notFound(deps, request);

  const repositoryIds = filters.repository ? [filters.repository] : viewer.repositoryIds;
  const page = pageParam(url);
  const range = { offset: (page - 1) * TASKS_PER_PAGE, limit: TASKS_PER_PAGE + 1 };
  const taskList = new TaskList(deps.store.db);
  const found = await taskList.find({ ...filters, repositoryIds, text: filters.q }, range);
  return taskListPage(await loadFrame(deps, request), {
    filters,
    page,
    hasMore: found.length > TASKS_PER_PAGE,
    tasks: found.slice(0, TASKS_PER_PAGE).map((task) => ({ ...task, title: masked(task.title, deps.secrets) })),
    repositories: await deps.host.repositories(viewer.repositoryIds),
    activity: await taskList.activity(repositoryIds),
    spentToday: await taskList.spentToday(repositoryIds),
  });
}

export async function pauseOrResume(
  deps: DashboardDeps,
  request: ActionRequest,
  action: 'pause' | 'resume',
): Promise<Response> {
  const { viewer } = request;
  if (!viewer.isOperator) return notFound(deps, request);
  await (action === 'pause' ? deps.store.controls.pause(viewer.name) : deps.store.controls.resume());
  await deps.host.record({ actor: viewer, action });
  return seeOther(DASHBOARD_PATH);
}

function taskListPage(frame: Frame, view: TaskListView): Response {
  const { filters, page, hasMore, tasks } = view;
  const href = (to: number): string => withQuery(DASHBOARD_PATH, { ...filters, page: to > 1 ? to : null });
  const rows = tasks.map((task) => taskRow(frame, view, task));
  return renderDashboard(frame, {
    area: 'Tasks',
    title: 'Tasks',
    // These filters may read every task's documents, which is too costly to repeat every few seconds.
    liveUrl: page === 1 && !(filters.q || filters.kind || filters.proof) ? href(page) : null,
    tools: frame.viewer.isOperator && !frame.paused && actionButton(frame, PAUSE_PATH, 'Pause all work'),
    content: html`
      ${tiles(view)}${filterForm(view)}
      <div class="card panel" id="tasks">
        ${rows.length > 0 ? html`<ol class="rows" id="rows" aria-label="Tasks">${rows}</ol>` : emptyList(view)}
      </div>
      ${pager({ page, hasMore, href }, ['Newer', 'Older'])}`,
  });
}

function tiles({ activity, spentToday, filters: { repository } }: TaskListView): Html {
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

function filterForm({ filters, repositories }: TaskListView): Html {
  const choice = (name: 'status' | 'kind' | 'proof', values: readonly string[]): Html => {
    const options = values.map((value): Option => [value, capitalised(value)]);
    return select(name, capitalised(name), [['', `Any ${name}`], ...options], filters[name]);
  };
  return html`
    <form class="filters" id="filters" role="search" action="${DASHBOARD_PATH}">
      <input type="search" name="q" value="${filters.q}" maxlength="${MAX_SEARCH_LENGTH}" aria-label="Search"
        placeholder="Search by title or #number">
      ${repositorySelect(repositories, filters.repository)}
      ${choice('status', statusSchema.options)}${choice('kind', kindSchema.options)}${choice('proof', PROOFS)}
      <button class="button plain">Filter</button>
    </form>`;
}

function taskRow({ now }: Frame, { repositories }: TaskListView, task: ListedTask): Html {
  const { id, state } = task;
  const number = threadNumber(task.origin);
  const source = `${repositoryName(repositories, task.repositoryId)}${number ? ` #${number}` : ''}`;
  return html`
    <li class="row task-row" id="task-${id}">
      ${statusIcon(STATUS_TONES[state.status])}
      <div class="row-main">
        <a class="row-title" href="${taskPath(id)}">${titleOf(task.title)}</a>
        ${dotted(source, state.kind, statusText(state))}
      </div>
      <div class="row-facts">
        <span>${proofBadge(state)}</span><span>${task.tokens > 0 && spend(task)}</span>${ago(task.createdAt, now)}
      </div>
    </li>`;
}

function statusText(state: State): string {
  const { status, stop, delivery } = state;
  if (status === 'running') return `running: ${next(state).join(', ')}`;
  if (stop) return `${status}: ${stop.cause.replace('-', ' ')}`;
  return delivery?.pull && status === 'succeeded' ? `pull request #${delivery.pull.number}` : status;
}

function emptyList({ filters, page }: TaskListView): Html {
  return page > 1 || Object.values(filters).some(Boolean)
    ? empty('No task matches', html`Try fewer filters, or <a href="${DASHBOARD_PATH}">see all tasks</a>.`)
    : empty('No tasks yet', html`Label an issue <code>agent:fix</code>, and it appears here.`);
}
