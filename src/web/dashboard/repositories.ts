// The list of repositories, and a repository's own page.

import { suggestedSettings } from '../../doctor/report.ts';
import { count } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import { type Diagnosis, isReady, type Readiness } from '../../store/readiness.ts';
import { type Activity, TaskList } from '../../store/task-list.ts';
import type { ActionRequest, PageRequest } from '../auth/auth.ts';
import { canSee } from '../auth/sessions.ts';
import { type Html, html } from '../html.ts';
import type { KnownRepository, StoredReadiness } from '../ports.ts';
import {
  DASHBOARD_PATH,
  INSIGHTS_PATH,
  pageParam,
  REPOSITORIES_PATH,
  repositoryPath,
  textParam,
  withQuery,
} from '../urls.ts';
import {
  badge,
  capitalised,
  dotted,
  empty,
  output,
  pager,
  section,
  sentence,
  statusIcon,
  type Tone,
} from './components/elements.ts';
import { ago } from './components/format.ts';
import { pageOf } from './components/paging.ts';
import type { DashboardDeps, RepositoryAction } from './deps.ts';
import { actionButton, type Frame, loadFrame, notFound, renderDashboard, seeOther } from './frame.ts';

const REPOSITORIES_PER_PAGE = 30;
const DIAGNOSIS_TONES: Record<Diagnosis['status'], Tone> = { ok: 'good', warning: 'warning', problem: 'bad' };

export async function showRepositoryList(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  const { store, host } = deps;
  const { url, viewer } = request;
  // A maintainer's repositories were listed when they signed in.
  const notice = viewer.isOperator ? await host.refreshRepositories() : null;
  const frame = { ...(await loadFrame(deps, request)), notice };
  const all = await host.repositories(viewer.repositoryIds);
  const { items: shown, page, hasMore } = pageOf(all, url, REPOSITORIES_PER_PAGE);
  const activity = await new TaskList(store.db).activity(shown.map(({ id }) => id));
  const rows: Html[] = [];
  for (const repository of shown) {
    const repositoryActivity = activity.find(({ repositoryId }) => repositoryId === repository.id);
    rows.push(repositoryRow(repository, await host.readiness(repository.id), repositoryActivity, frame.now));
  }
  const advice = viewer.isOperator
    ? 'Install the App on a repository, and it appears here.'
    : 'This page lists the repositories that have the App installed and that you can write to.';
  const href = (to: number): string => withQuery(REPOSITORIES_PATH, { page: to });
  return renderDashboard(frame, {
    area: 'Repositories',
    title: 'Repositories',
    status: 200,
    content: html`
      <div class="card panel">${rows.length > 0 ? html`<ul class="rows">${rows}</ul>` : empty('No repositories', advice)}</div>
      ${pager({ page, hasMore, href }, ['Previous', 'Next'])}`,
  });
}

/** `error` is the reason why the action in `request` failed. */
export async function showRepository(deps: DashboardDeps, request: PageRequest, error?: string): Promise<Response> {
  const { host, secrets, features } = deps;
  const { url, viewer, params } = request;
  const { id = '' } = params;
  const [repository] = canSee(viewer, id) ? await host.repositories([id]) : [];
  if (!repository) return notFound(deps, request);

  const actions = features.flatMap(({ repositoryActions = [] }) => repositoryActions);
  const success = actions.find(({ name }) => name === textParam(url, 'done'))?.notice;
  const frame = await loadFrame(deps, request, { success, error });
  const { last, isChecking } = await host.readiness(id);
  const readiness = { isChecking, last: last && { ...last, readiness: masked(last.readiness, secrets) } };
  const sections = await Promise.all(features.map((feature) => feature.repositorySection(deps, id, request)));
  return renderDashboard(frame, {
    area: 'Repositories',
    title: repository.name,
    liveUrl: isChecking ? withQuery(repositoryPath(id), { page: pageParam(url) }) : null,
    tools: html`
      <a class="button plain" href="${withQuery(DASHBOARD_PATH, { repository: id })}">See tasks</a>
      <a class="button plain" href="${withQuery(INSIGHTS_PATH, { repository: id })}">See insights</a>
      <a class="button plain external" href="${repository.url}">On GitHub</a>`,
    content: html`${readinessSection(frame, id, readiness)}${sections}`,
  });
}

export async function checkRepository(deps: DashboardDeps, request: ActionRequest): Promise<Response> {
  const { id = '' } = request.params;
  if (!(await request.mayChange(id))) return notFound(deps, request);
  const { ok, message } = await deps.host.checkReadiness(id, request.click);
  return ok ? seeOther(repositoryPath(id)) : showRepository(deps, request, message);
}

export async function runRepositoryAction(
  deps: DashboardDeps,
  request: ActionRequest,
  action: RepositoryAction,
): Promise<Response> {
  const { id = '' } = request.params;
  if (!(await request.mayChange(id))) return notFound(deps, request);
  const error = await action.run(deps, id, request);
  if (error) return showRepository(deps, request, error);
  return seeOther(withQuery(repositoryPath(id), { done: action.name, page: pageParam(request.url) }));
}

function repositoryRow(
  { id, name }: KnownRepository,
  readiness: StoredReadiness,
  activity: Activity | undefined,
  now: Date,
): Html {
  const [tone, verdict] = readinessStatus(readiness);
  const openCounts = (['running', 'queued', 'waiting'] as const).map(
    (status) => activity?.[status] && `${activity[status]} ${status}`,
  );
  return html`
    <li class="row task-row">
      ${statusIcon(tone)}
      <div class="row-main">
        <a class="row-title" href="${repositoryPath(id)}">${name}</a>
        ${dotted(verdict, count(activity?.tasks ?? 0, 'task'), ...openCounts)}
      </div>
      ${activity && html`<div class="row-facts"><span>Last active ${ago(activity.lastAt, now)}</span></div>`}
    </li>`;
}

function readinessStatus({ last, isChecking }: StoredReadiness): [Tone, verdict: string] {
  if (isChecking) return ['busy', 'Checking'];
  if (!last) return ['due', 'Not checked'];
  return isReady(last.readiness) ? ['good', 'Ready'] : ['bad', 'Not ready'];
}

function readinessSection(frame: Frame, repositoryId: string, stored: StoredReadiness): Html {
  const { last, isChecking } = stored;
  const button = actionButton(frame, `${repositoryPath(repositoryId)}/check`, last ? 'Check again' : 'Check now');
  const checked = last && html`<small>Checked ${ago(last.at, frame.now)}</small>`;
  const aside = html`<div class="actions">${checked}${!isChecking && button}</div>`;
  const content = last
    ? diagnosisList(last.readiness)
    : empty(
        isChecking ? 'Checking' : 'Not checked yet',
        "A check installs the repository's dependencies and runs its tests in the sandbox.",
      );
  return section('readiness', html`Readiness ${badge(...readinessStatus(stored))}`, content, aside);
}

function diagnosisList(readiness: Readiness): Html {
  const rows = readiness.diagnoses.map(
    ({ subject, status, finding, cure, detail }) => html`
      <li class="row check">
        ${statusIcon(DIAGNOSIS_TONES[status], status)}<strong>${capitalised(subject)}</strong>
        <div class="stack">
          <p>${sentence(finding)}</p>${cure && html`<p class="hint">${sentence(cure)}</p>`}${detail && output(detail)}
        </div>
      </li>`,
  );
  const settings = suggestedSettings(readiness);
  const suggestion = html`
    <details class="more">
      <summary>Suggested <code>.github/agent.yml</code></summary>${settings && output(settings)}
    </details>`;
  return html`<ul class="rows">${rows}${settings && html`<li class="row">${suggestion}</li>`}</ul>`;
}
