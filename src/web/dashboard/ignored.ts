// The page "Why did nothing happen?".

import { IGNORE_REASONS, type IgnoredEvent, KEPT_EVENTS } from '../../store/ignored.ts';
import type { PageRequest } from '../auth/auth.ts';
import { canSee } from '../auth/sessions.ts';
import { type Html, html } from '../html.ts';
import type { KnownRepository } from '../ports.ts';
import { choiceParam, IGNORED_PATH, pageParam, textParam, withQuery } from '../urls.ts';
import { dotted, empty, type Option, pager, select, sentence, statusIcon } from './components/elements.ts';
import { ago, repositorySelect } from './components/format.ts';
import type { DashboardDeps } from './deps.ts';
import { loadFrame, notFound, renderDashboard, seeOther } from './frame.ts';
import { EXPLANATIONS } from './ignored-reasons.ts';

const EVENTS_PER_PAGE = 25;

const UNLISTED = html`
  <p class="hint">Ordinary labels and comments are not listed. If yours is missing, it may still be queued, or its webhook
    may not have arrived: see Advanced, Recent Deliveries in the App's settings on GitHub. For each reason, a repository
    keeps its last ${KEPT_EVENTS.perRepository} events, and at most ${KEPT_EVENTS.perSender} from one sender.</p>`;

export async function showIgnored(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  const { url, viewer } = request;
  const repository = textParam(url, 'repository');
  if (repository && !canSee(viewer, repository)) return notFound(deps, request);
  const reason = choiceParam(url, 'reason', IGNORE_REASONS);
  const number = Number(/^#?(\d{1,9})$/.exec(textParam(url, 'number') ?? '')?.[1]) || undefined;
  const page = pageParam(url);
  const found = await deps.store.ignored.find(
    { repositoryIds: repository ? [repository] : viewer.repositoryIds, reason, number },
    { offset: (page - 1) * EVENTS_PER_PAGE, limit: EVENTS_PER_PAGE + 1 },
  );
  const href = (to: number): string => withQuery(IGNORED_PATH, { repository, reason, number, page: to });
  if (found.length === 0 && page > 1) return seeOther(href(1));
  const repositories = await deps.host.repositories(viewer.repositoryIds);
  const frame = await loadFrame(deps, request);

  const rows = found.slice(0, EVENTS_PER_PAGE).map((event) => eventRow(event, repositories, frame.now));
  const reasons = IGNORE_REASONS.map((each): Option => [each, EXPLANATIONS[each].title]);
  const nothing =
    repository || reason || number
      ? empty('No event matches', html`Try fewer filters, or <a href="${IGNORED_PATH}">see all events</a>.`)
      : empty('Nothing was ignored', 'A label or a command that starts no work appears here, with the reason.');
  return renderDashboard(frame, {
    area: 'Tasks',
    title: 'Why did nothing happen?',
    subtitle: `Labels, comments and other events of the last ${KEPT_EVENTS.days} days that started no work.`,
    content: html`
      <form class="filters" id="filters" role="search" action="${IGNORED_PATH}">
        <input type="search" name="number" value="${number}" pattern="#?[0-9]{1,9}" inputmode="numeric"
          aria-label="Number of an issue or a pull request" placeholder="Issue or pull request number">
        ${repositorySelect(repositories, repository)}${select('reason', 'Reason', [['', 'Any reason'], ...reasons], reason)}
        <button class="button plain">Filter</button>
      </form>
      <div class="card panel">${rows.length > 0 ? html`<ol class="rows" aria-label="Events">${rows}</ol>` : nothing}</div>
      ${pager({ page, hasMore: found.length > EVENTS_PER_PAGE, href }, ['Newer', 'Older'])}${UNLISTED}`,
  });
}

function eventRow(event: Required<IgnoredEvent>, repositories: readonly KnownRepository[], now: Date): Html {
  const { repositoryId, repositoryName, number, sender, reason, names, at } = event;
  const { title, explain } = EXPLANATIONS[reason];
  const url = repositories.find(({ id }) => id === repositoryId)?.url;
  const place = `${repositoryName ?? `repository ${repositoryId}`} #${number}`;
  return html`
    <li class="row">
      ${statusIcon(reason === 'paused' ? 'held' : 'off')}
      <div class="row-main">
        <strong>${title}</strong>
        ${dotted(url ? html`<a href="${url}/issues/${number}">${place}</a>` : place, sender, ago(at, now))}
        <p class="prose">${sentence(explain(names))}</p>
      </div>
    </li>`;
}
