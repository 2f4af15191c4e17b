import { GitHubDashboard } from '../hosts/github/dashboard/dashboard.ts';
import { gitHubMaintainers } from '../hosts/github/dashboard/maintainers.ts';
import { Guard } from '../web/auth/auth.ts';
import type { Access } from '../web/dashboard/access/access.ts';
import type { DashboardHost } from '../web/ports.ts';
import type { ServerDeps } from './server-deps.ts';

/** Who may enter the dashboard, and what its buttons do. */
export function openAccess(front: ServerDeps): { access: Access; dashboard: DashboardHost } {
  const { store, queue, log, adminToken, environment, github } = front;
  const { publicUrl, allowedOwners, oauth } = environment;
  const parts = { ...github, store, queue, log, publicUrl, allowedOwners, apiUrl: environment.github.apiUrl };
  return {
    access: new Guard({ ...parts, adminToken, maintainers: gitHubMaintainers(parts, oauth) }),
    dashboard: new GitHubDashboard(parts),
  };
}
