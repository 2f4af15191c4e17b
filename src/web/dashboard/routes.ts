import { DASHBOARD_PATH } from '../ports/dashboard.ts';
import type { Route } from '../route.ts';
import { insightRoutes } from './insights/routes.ts';
import type { DashboardParts } from './parts.ts';
import { seeOther } from './replies.ts';
import { repositoryRoutes } from './repositories/routes.ts';
import { taskRoutes } from './task/routes.ts';
import { taskListRoutes } from './tasks/routes.ts';

export function pageRoutes(parts: DashboardParts): Route[] {
  return [
    { method: 'GET', path: '/', handle: async () => seeOther(DASHBOARD_PATH) },
    ...taskListRoutes(parts),
    ...taskRoutes(parts),
    ...repositoryRoutes(parts),
    ...insightRoutes(parts),
  ];
}
