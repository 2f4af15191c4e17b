import { next } from '../../core/pipeline/next.ts';
import { kindSchema } from '../../core/task/routes.ts';
import { type State, type Status, statusSchema } from '../../core/task/state.ts';
import { masked } from '../../lib/redact.ts';
import { type Activity, type ListedTask, type TaskFilter, TaskList } from '../../store/task-list.ts';
import type { ActionRequest, PageRequest } from '../auth/auth.ts';
import { canSee } from '../auth/sessions.ts';
import { type Content, type Html, html } from '../html.ts';
import type { KnownRepository } from '../ports.ts';
import {
  choiceParam,
  DASHBOARD_PATH,
  IGNORED_PATH,
  MAX_SEARCH_LENGTH,
  PAUSE_PATH,
  pageParam,
  taskPath,
  textParam,
  withQuery,
} from '../urls.ts';
import { capitalised, dotted, empty, type Option, pager, select, statusIcon } from './components/elements.ts';
import {
  ago,
  proofBadge,
  repositoryName,
  repositorySelect,
  STATUS_TONES,
  spend,
  threadNumber,
  titleOf,
} from './components/format.ts';
import type { DashboardDeps } from './deps.ts';
import { actionButton, type Frame, loadFrame, notFound, renderDashboard, seeOther } from './frame.ts';
import { needsSection } from './needs-you.ts';
import { loadQueued, queuedSection } from './queued.ts';
import { noticeFor } from './task/notices.ts';

export const TASKS_PER_PAGE = 25;
const PROOFS = ['proven', 'unproven'] as const;

/** The keys are the names of the query parameters. */
type Filters = Pick<TaskFilter, 'status' | 'kind' | 'proof'> & Record<'repository' | 'q', string | undefined>;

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
  const href = (to: number): string => withQuery(DASHBOARD_PATH, { ...filters, page: to > 1 ? to : null });
  // A page past the end leads to the first, since finding the last would mean reading every task.
  if (found.length === 0 && page > 1) return seeOther(href(1));
  const repositories = await deps.host.repositories(viewer.repositoryIds);
  const queued = await loadQueued(deps, repositoryIds);
  const activity = [...(await taskList.activity(repositoryIds)), { running: 0, queued: queued.total, waiting: 0 }];
  const totals = tiles(activity, await taskList.spentToday(repositoryIds), filters);
  const frame = await loadFrame(deps, request, { success: noticeFor(url) });
  const isOverview = page === 1 && !(filters.q || filters.kind || filters.proof);
  const showsStatus = (status: Status): boolean => isOverview && (filters.status ?? status) === status;
  const needs = showsStatus('waiting') && (await needsSection(deps, frame, repositoryIds));
  const requests = showsStatus('queued') && queuedSection(frame, queued, repositories);

  const rows = found
    .slice(0, TASKS_PER_PAGE)
    .map((task) => taskRow({ ...task, title: masked(task.title, deps.secrets) }, repositories, frame));
  return renderDashboard(frame, {
    area: 'Tasks',
    title: 'Tasks',
    // No live updates with these filters, because reading every task's documents every few seconds is too costly.
    liveUrl: isOverview ? href(page) : null,
    tools: html`
      <a class="button plain" href="${withQuery(IGNORED_PATH, { repository: filters.repository })}">Why did nothing happen?</a>
      ${viewer.isOperator && !frame.paused && actionButton(frame, PAUSE_PATH, 'Pause all work')}`,
    content: html`
      ${needs}${totals}${requests}${filterForm(filters, repositories)}
      <div class="card panel" id="tasks">
        ${rows.length > 0 ? html`<ol class="rows" id="rows" aria-label="Tasks">${rows}</ol>` : emptyList(filters)}
      </div>
      ${pager({ page, hasMore: found.length > TASKS_PER_PAGE, href }, ['Newer', 'Older'])}`,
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

function tiles(
  activity: readonly Pick<Activity, 'running' | 'queued' | 'waiting'>[],
  spentToday: Pick<ListedTask, 'usd' | 'tokens'>,
  { repository }: Filters,
): Html {
  const statusTiles = (['running', 'queued', 'waiting'] as const).map((status) => {
    const total = activity.reduce((sum, each) => sum + each[status], 0);
    const href = withQuery(DASHBOARD_PATH, { repository, status });
    return tile(capitalised(status), html`<a href="${href}" aria-label="${total} ${status}">${total}</a>`);
  });
  return html`<dl class="tiles" id="tiles">${statusTiles}${tile('Spent today (UTC)', spend(spentToday))}</dl>`;
}

function tile(label: string, value: Content): Html {
  return html`<div class="tile"><dt>${label}</dt><dd>${value}</dd></div>`;
}

function filterForm(filters: Filters, repositories: readonly KnownRepository[]): Html {
  const choice = (name: 'status' | 'kind' | 'proof', values: readonly string[]): Html => {
    const options = values.map((value): Option => [value, capitalised(value)]);
    return select(name, capitalised(name), [['', `Any ${name}`], ...options], filters[name]);
  };
  return html`
    <form class="filters" id="filters" role="search" action="${DASHBOARD_PATH}">
      <input type="search" name="q" value="${filters.q}" maxlength="${MAX_SEARCH_LENGTH}" aria-label="Search"
        placeholder="Title, repository, #number or URL">
      ${repositorySelect(repositories, filters.repository)}
      ${choice('status', statusSchema.options)}${choice('kind', kindSchema.options)}${choice('proof', PROOFS)}
      <button class="button plain">Filter</button>
    </form>`;
}

function taskRow(task: ListedTask, repositories: readonly KnownRepository[], { now, paused }: Frame): Html {
  const { id, state } = task;
  const number = threadNumber(task.origin);
  const source = `${repositoryName(repositories, task.repositoryId)}${number ? ` #${number}` : ''}`;
  return html`
    <li class="row task-row" id="task-${id}">
      ${statusIcon(STATUS_TONES[state.status])}
      <div class="row-main">
        <a class="row-title" href="${taskPath(id)}">${titleOf(task.title)}</a>
        ${dotted(source, state.kind, paused && state.status === 'queued' ? 'paused' : statusText(state))}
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

function emptyList(filters: Filters): Html {
  return Object.values(filters).some(Boolean)
    ? empty('No task matches', html`Try fewer filters, or <a href="${DASHBOARD_PATH}">see all tasks</a>.`)
    : empty('No tasks yet', html`Label an issue <code>agent:fix</code>, and it appears here.`);
}
