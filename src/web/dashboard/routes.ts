import { DASHBOARD_PATH } from '../ports.ts';
import type { Route } from '../route.ts';
import type { DashboardDeps } from './deps.ts';
import { insightRoutes } from './insights/routes.ts';
import { seeOther } from './replies.ts';
import { repositoryRoutes } from './repositories.ts';
import { taskRoutes } from './task/routes.ts';
import { taskListRoutes } from './tasks/routes.ts';

export function pageRoutes(parts: DashboardDeps): Route[] {
  return [
    { method: 'GET', path: '/', handle: async () => seeOther(DASHBOARD_PATH) },
    ...taskListRoutes(parts),
    ...taskRoutes(parts),
    ...repositoryRoutes(parts),
    ...insightRoutes(parts),
  ];
}
