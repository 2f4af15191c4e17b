import { type LessonsView, lessonsSection } from '../../../features/learning/pages.ts';
import { specialistsSection } from '../../../features/specialists/pages.ts';
import type { Profile } from '../../../features/specialists/types.ts';
import { html } from '../../html.ts';
import { INSIGHTS_PATH, repositoryPath, withQuery } from '../../paths.ts';
import { DASHBOARD_PATH, type KnownRepository, type StoredReadiness } from '../../ports.ts';
import type { WebResponse } from '../../route.ts';
import { type Frame, renderDashboard } from '../frame.ts';
import { readinessSection } from './readiness.ts';

export interface RepositoryView extends LessonsView {
  readonly repository: KnownRepository;
  readonly readiness: StoredReadiness;
  readonly specialists: readonly Profile[];
}

export function repositoryPage(frame: Frame, view: RepositoryView): WebResponse {
  const { id, name, url } = view.repository;
  return renderDashboard(frame, {
    area: 'Repositories',
    title: name,
    live: view.readiness.isChecking ? withQuery(repositoryPath(id), { page: view.page }) : null,
    tools: html`
      <a class="button plain" href="${withQuery(DASHBOARD_PATH, { repository: id })}">See tasks</a>
      <a class="button plain" href="${withQuery(INSIGHTS_PATH, { repository: id })}">See insights</a>
      <a class="button plain away" href="${url}">On GitHub</a>`,
    content: html`
      ${readinessSection(frame, id, view.readiness)}
      ${lessonsSection(frame, id, view)}
      ${specialistsSection(view.specialists)}`,
  });
}
