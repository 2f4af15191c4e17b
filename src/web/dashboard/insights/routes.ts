import { INSIGHTS_PATH } from '../../paths.ts';
import type { Route, WebResponse } from '../../route.ts';
import { canSee, type PageRequest } from '../access/access.ts';
import type { DashboardDeps } from '../deps.ts';
import { insightsPage, SPANS } from '../insights.ts';
import { choiceIn, textIn } from '../query.ts';
import { frameFor, notFound } from '../replies.ts';

export function insightRoutes(parts: DashboardDeps): Route[] {
  return [parts.access.page(INSIGHTS_PATH, (request) => show(parts, request))];
}

async function show(parts: DashboardDeps, request: PageRequest): Promise<WebResponse> {
  const { url, viewer } = request;
  const repository = textIn(url, 'repository');
  if (repository && !canSee(viewer, repository)) return notFound(parts, request);

  const frame = await frameFor(parts, request);
  const span = Number(choiceIn(url, 'weeks', SPANS) ?? SPANS[0]);
  const scope = { repositoryIds: repository ? [repository] : viewer.repositoryIds, from: monday(frame.now, span - 1) };
  const groups = await parts.store.value.by('week', scope);
  const mondays = Array.from({ length: span }, (_, index) => monday(frame.now, span - 1 - index));
  return insightsPage(frame, {
    repositories: await parts.dashboard.repositories(viewer.repositoryIds),
    repository,
    whole: await parts.store.value.whole(scope),
    weeks: mondays.map((day) => ({
      monday: day,
      figures: groups.find(({ key }) => key === day.toISOString().slice(0, 10)),
    })),
  });
}

/** The start of a week in UTC. */
function monday(now: Date, weeksAgo: number): Date {
  const sinceMonday = (now.getUTCDay() + 6) % 7;
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate() - sinceMonday - 7 * weeksAgo));
}
