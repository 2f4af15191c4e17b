import { count } from '../../../messages/text.ts';
import type { Activity } from '../../../store/task-list.ts';
import { type Html, html } from '../../html.ts';
import { repositoryPath } from '../../paths.ts';
import type { KnownRepository, StoredReadiness } from '../../ports.ts';
import type { WebResponse } from '../../route.ts';
import { dotted, empty, mark, type Paging, pager } from '../components/elements.ts';
import { ago } from '../components/format.ts';
import { type Frame, renderDashboard } from '../frame.ts';
import { readinessOf } from './readiness.ts';

export interface ListedRepository extends KnownRepository {
  readonly readiness: StoredReadiness;
  readonly activity: Activity | undefined;
}

export function repositoriesPage(frame: Frame, repositories: readonly ListedRepository[], paging: Paging): WebResponse {
  const advice = frame.viewer.isOperator
    ? 'Install the App on a repository, and it appears here.'
    : 'You see those on which the App is installed and to which you can write.';
  const rows = repositories.map((repository) => row(repository, frame.now));
  return renderDashboard(frame, {
    area: 'Repositories',
    title: 'Repositories',
    content: html`
      <div class="card panel">${rows.length > 0 ? html`<ul class="rows">${rows}</ul>` : empty('No repositories', advice)}</div>
      ${pager(paging, ['Previous', 'Next'])}`,
  });
}

function row({ id, name, readiness, activity }: ListedRepository, now: Date): Html {
  const [tone, verdict] = readinessOf(readiness);
  const open = (['running', 'queued', 'waiting'] as const).map(
    (status) => activity?.[status] && `${activity[status]} ${status}`,
  );
  return html`
    <li class="row task-row">
      ${mark(tone)}
      <div class="row-main">
        <a class="row-title" href="${repositoryPath(id)}">${name}</a>
        ${dotted(verdict, count(activity?.tasks ?? 0, 'task'), ...open)}
      </div>
      ${activity && html`<div class="row-facts"><span>Last active ${ago(activity.lastAt, now)}</span></div>`}
    </li>`;
}
