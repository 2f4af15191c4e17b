import { Hono } from 'hono';
import type { ActionRequest } from '../auth/auth.ts';
import {
  AUDIT_PATH,
  DASHBOARD_PATH,
  IGNORED_PATH,
  INSIGHTS_PATH,
  NEEDS_PATH,
  PAUSE_PATH,
  REPOSITORIES_PATH,
  REQUESTS_PATH,
  RESUME_PATH,
} from '../urls.ts';
import { exportAuditLog } from './audit-export.ts';
import type { DashboardDeps } from './deps.ts';
import { showIgnored } from './ignored.ts';
import { showInsights } from './insights.ts';
import { showNeeds } from './needs-you.ts';
import { withdrawRequest } from './queued.ts';
import { checkRepository, runRepositoryAction, showRepository, showRepositoryList } from './repositories.ts';
import { actOnTask, TASK_ACTIONS } from './task/actions.ts';
import { showTask } from './task/page.ts';
import { pauseOrResume, showTaskList } from './task-list.ts';

const TASK_PATH = `${DASHBOARD_PATH}/tasks/:id`;
const REPOSITORY_PATH = `${REPOSITORIES_PATH}/:id`;

export function dashboardRoutes(deps: DashboardDeps): Hono {
  const { auth, features } = deps;
  const routes = new Hono()
    .route('/', auth.routes)
    .get('/', (c) => c.redirect(DASHBOARD_PATH, 303))
    .get(
      AUDIT_PATH,
      auth.download((c, visible) => exportAuditLog(deps, c, visible)),
    );

  const pages = {
    [DASHBOARD_PATH]: showTaskList,
    [NEEDS_PATH]: showNeeds,
    [TASK_PATH]: showTask,
    [REPOSITORIES_PATH]: showRepositoryList,
    [REPOSITORY_PATH]: showRepository,
    [INSIGHTS_PATH]: showInsights,
    [IGNORED_PATH]: showIgnored,
  };
  for (const [path, show] of Object.entries(pages))
    routes.get(
      path,
      auth.page((request) => show(deps, request)),
    );

  const post = (path: string, handle: (request: ActionRequest) => Promise<Response>): void => {
    routes.post(path, auth.action(handle));
    // A refused form leaves its address in the browser. Opening that leads to the nearest page above it.
    const depth = Math.max(
      ...Object.keys(pages).map((page) => (path.startsWith(`${page}/`) ? page.split('/').length : 0)),
    );
    routes.get(path, (c) => {
      const { pathname, search } = new URL(c.req.url);
      return c.redirect(pathname.split('/', depth).join('/') + search, 303);
    });
  };
  post(PAUSE_PATH, (request) => pauseOrResume(deps, request, 'pause'));
  post(RESUME_PATH, (request) => pauseOrResume(deps, request, 'resume'));
  for (const action of TASK_ACTIONS) post(`${TASK_PATH}/${action}`, (request) => actOnTask(deps, request, action));
  post(`${REQUESTS_PATH}/:id/stop`, (request) => withdrawRequest(deps, request));
  post(`${REPOSITORY_PATH}/check`, (request) => checkRepository(deps, request));
  for (const action of features.flatMap(({ repositoryActions = [] }) => repositoryActions))
    post(REPOSITORY_PATH + action.path, (request) => runRepositoryAction(deps, request, action));
  return routes;
}
