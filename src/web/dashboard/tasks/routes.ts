import { kindSchema } from '../../../core/task/routes.ts';
import { statusSchema } from '../../../core/task/state.ts';
import { masked } from '../../../lib/mask.ts';
import { TaskList } from '../../../store/task-list.ts';
import { PAUSE_PATH, RESUME_PATH } from '../../paths.ts';
import { DASHBOARD_PATH } from '../../ports.ts';
import type { Route, WebResponse } from '../../route.ts';
import { type ActionRequest, canSee, type PageRequest } from '../access/access.ts';
import type { DashboardDeps } from '../deps.ts';
import { choiceIn, pageIn, textIn } from '../query.ts';
import { frameFor, notFound, seeOther } from '../replies.ts';
import { type Filters, PROOFS, tasksPage } from '../task-list.ts';

export const TASKS_PER_PAGE = 25;

export function taskListRoutes(parts: DashboardDeps): Route[] {
  return [
    parts.access.page(DASHBOARD_PATH, (request) => list(parts, request)),
    parts.access.action(PAUSE_PATH, (request) => flip(parts, request, 'pause')),
    parts.access.action(RESUME_PATH, (request) => flip(parts, request, 'resume')),
  ];
}

async function list(parts: DashboardDeps, request: PageRequest): Promise<WebResponse> {
  const { url, viewer } = request;
  const filters: Filters = {
    q: textIn(url, 'q'),
    repository: textIn(url, 'repository'),
    status: choiceIn(url, 'status', statusSchema.options),
    kind: choiceIn(url, 'kind', kindSchema.options),
    proof: choiceIn(url, 'proof', PROOFS),
  };
  if (filters.repository && !canSee(viewer, filters.repository)) return notFound(parts, request);

  const repositoryIds = filters.repository ? [filters.repository] : viewer.repositoryIds;
  const page = pageIn(url);
  const range = { offset: (page - 1) * TASKS_PER_PAGE, limit: TASKS_PER_PAGE + 1 };
  const taskList = new TaskList(parts.store.db);
  const found = await taskList.find({ ...filters, repositoryIds, text: filters.q }, range);
  return tasksPage(await frameFor(parts, request), {
    filters,
    page,
    hasMore: found.length > TASKS_PER_PAGE,
    tasks: found.slice(0, TASKS_PER_PAGE).map((task) => ({ ...task, title: masked(task.title, parts.secrets) })),
    repositories: await parts.dashboard.repositories(viewer.repositoryIds),
    activity: await taskList.activity(repositoryIds),
    spentToday: await taskList.spentToday(repositoryIds),
  });
}

async function flip(parts: DashboardDeps, request: ActionRequest, action: 'pause' | 'resume'): Promise<WebResponse> {
  const { viewer } = request;
  if (!viewer.isOperator) return notFound(parts, request);
  await (action === 'pause' ? parts.store.controls.pause(viewer.name) : parts.store.controls.resume());
  await parts.dashboard.record({ actor: viewer, action });
  return seeOther(DASHBOARD_PATH);
}
