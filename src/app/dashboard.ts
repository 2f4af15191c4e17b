import type { Hono } from 'hono';
import { learningPages } from '../features/learning/pages.ts';
import { specialistPages } from '../features/specialists/pages.ts';
import { GitHubDashboard } from '../hosts/github/dashboard/dashboard.ts';
import { gitHubMaintainers } from '../hosts/github/dashboard/sign-in.ts';
import { Auth } from '../web/auth/auth.ts';
import { dashboardRoutes } from '../web/dashboard/routes.ts';
import type { ServerDeps } from './app-context.ts';

/** Connects the dashboard to GitHub and to the features that have pages. */
export function createDashboard({ store, queue, log, environment, adminTokenHash, github }: ServerDeps): Hono {
  const { publicUrl, allowedOwners, oauth, retention } = environment;
  const hostDeps = { ...github, store, queue, log, publicUrl, allowedOwners, apiUrl: environment.github.apiUrl };
  const maintainers = gitHubMaintainers(hostDeps, oauth);
  return dashboardRoutes({
    auth: new Auth({ store, log, publicUrl, adminTokenHash, maintainers }),
    host: new GitHubDashboard(hostDeps),
    store,
    log,
    secrets: github.secrets,
    transcriptDays: retention.transcriptDays,
    features: [learningPages, specialistPages],
  });
}
