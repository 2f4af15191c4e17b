import { pageRoutes } from '../web/dashboard/routes.ts';
import type { Route } from '../web/route.ts';
import { openAccess } from './access.ts';
import type { ServerDeps } from './server-deps.ts';

export function dashboardRoutes(front: ServerDeps): Route[] {
  const { store, log, environment, github } = front;
  const { access, dashboard } = openAccess(front);
  const { transcriptDays } = environment.retention;
  return [...access.routes, ...pageRoutes({ access, dashboard, store, log, secrets: github.secrets, transcriptDays })];
}
