// The requests that no worker has taken yet. They have no task to show.

import { masked } from '../../lib/redact.ts';
import { findQueuedRequests, type QueuedRequests } from '../../store/queued-requests.ts';
import type { RepositoryIds } from '../../store/task-list.ts';
import type { ActionRequest } from '../auth/auth.ts';
import { type Html, html } from '../html.ts';
import type { KnownRepository } from '../ports.ts';
import { DASHBOARD_PATH, taskPath, textParam, withdrawPath, withQuery } from '../urls.ts';
import { dotted, preview, section, statusIcon } from './components/elements.ts';
import { repositoryName, titleOf } from './components/format.ts';
import type { DashboardDeps } from './deps.ts';
import { actionButton, type Frame, loadFrame, notFound, renderDashboard, seeOther } from './frame.ts';

const MAX_LISTED_REQUESTS = 25;

export async function loadQueued(deps: DashboardDeps, repositoryIds: RepositoryIds): Promise<QueuedRequests> {
  return masked(await findQueuedRequests(deps.store.db, { repositoryIds }, MAX_LISTED_REQUESTS), deps.secrets);
}

export function queuedSection(
  frame: Frame,
  { requests, total }: QueuedRequests,
  repositories: readonly KnownRepository[],
): Html | null {
  if (total === 0) return null;
  const rows = requests.map(
    (request) => html`
      <li class="row request" id="request-${request.id}">
        ${statusIcon('due')}
        <div class="row-main">
          <strong>${titleOf(request.brief.title)}</strong>
          ${dotted(`${repositoryName(repositories, request.repositoryId)} #${request.number}`, request.verb, request.words && preview(request.words))}
        </div>
        ${actionButton(frame, withdrawPath(request.id), 'Stop', 'plain danger')}
      </li>`,
  );
  const cut = total > requests.length && dotted(`The first ${requests.length} of ${total}`);
  return section('queued', 'Queued requests', html`<ol class="rows">${rows}</ol>`, cut);
}

export async function withdrawRequest(deps: DashboardDeps, request: ActionRequest): Promise<Response> {
  const id = Number(/^\d{1,9}$/.exec(request.params.id ?? '')?.[0] ?? 0);
  const { repositoryIds } = request.viewer;
  const [queued] = (await findQueuedRequests(deps.store.db, { repositoryIds, id }, 1)).requests;
  if (queued && !(await request.mayChange(queued.repositoryId))) return notFound(deps, request);
  const taskId = textParam(request.url, 'task');
  if (queued && (await deps.host.withdraw(queued, request.click)))
    return seeOther(withQuery(taskId ? taskPath(taskId) : DASHBOARD_PATH, { done: 'withdraw' }));
  const error = 'That request no longer waits. If it has become a task, stop the task on its page.';
  return renderDashboard(await loadFrame(deps, request, { error }), {
    area: 'Tasks',
    title: 'Nothing was stopped',
    content: html`<p><a class="button plain" href="${DASHBOARD_PATH}">See your tasks</a></p>`,
  });
}
