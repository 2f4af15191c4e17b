// "Needs you": everything that waits for a person, each with what it is about and one button.

import { awaitsApproval } from '../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../core/pipeline/progress.ts';
import { onlyAnswers } from '../../core/task/routes.ts';
import type { State } from '../../core/task/state.ts';
import type { Stop } from '../../core/task/stop.ts';
import type { Progress } from '../../core/task/task.ts';
import { findNeeds } from '../../store/needs.ts';
import { TaskHistory } from '../../store/task-history.ts';
import type { RepositoryIds } from '../../store/task-list.ts';
import type { PageRequest } from '../auth/auth.ts';
import { type Html, html } from '../html.ts';
import type { KnownRepository } from '../ports.ts';
import { DASHBOARD_PATH, NEEDS_PATH, pageParam, taskPath, withQuery } from '../urls.ts';
import { dotted, empty, pager, section, sentence, statusIcon } from './components/elements.ts';
import { ago, repositoryName, threadNumber, titleOf } from './components/format.ts';
import type { DashboardDeps } from './deps.ts';
import { type Frame, loadFrame, renderDashboard, seeOther } from './frame.ts';
import { approval, guidanceField, submitRow, type TaskForm, taskForm } from './task/decision.ts';
import { loadProgress } from './task/load.ts';
import { noticeFor } from './task/notices.ts';
import { stopDetail } from './task/result.ts';
import { stopWording } from './task/status.ts';

export const NEEDS_PER_PAGE = 10;
/** A longer diff is read and approved on its task's page, so that the list stays small enough to update itself. */
export const MAX_LISTED_PATCH_LENGTH = 10_000;

const ASKS_FOR_WORDS: readonly Stop['cause'][] = ['question', 'blocked', 'deadlock', 'not-reproduced', 'untestable'];

interface Need {
  readonly progress: Progress;
  readonly since: Date;
  readonly patch: string | null;
}

interface Needs {
  readonly needs: readonly Need[];
  readonly repositories: readonly KnownRepository[];
  readonly hasMore: boolean;
}

/** Renders the first page of the list for the top of the dashboard, or nothing if nothing waits. */
export async function needsSection(deps: DashboardDeps, frame: Frame, ids: RepositoryIds): Promise<Html | null> {
  const found = await loadNeeds(deps, ids, 1);
  if (found.needs.length === 0) return null;
  const more = found.hasMore && html`<a href="${NEEDS_PATH}">See all that waits</a>`;
  return section('needs', 'Needs you', needsList(frame, found, DASHBOARD_PATH), more);
}

export async function showNeeds(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  const page = pageParam(request.url);
  const found = await loadNeeds(deps, request.viewer.repositoryIds, page);
  if (page > 1 && found.needs.length === 0) return seeOther(NEEDS_PATH);
  const frame = await loadFrame(deps, request, { success: noticeFor(request.url) });
  const href = (to: number): string => withQuery(NEEDS_PATH, { page: to > 1 ? to : null });
  const nothing = empty('Nothing needs you', 'Questions, plans, pushes and unproven changes wait here.');
  return renderDashboard(frame, {
    area: 'Tasks',
    title: 'Needs you',
    subtitle: 'What has waited longest comes first.',
    liveUrl: href(page),
    content: html`
      <div class="card panel" id="needs">${found.needs.length > 0 ? needsList(frame, found, NEEDS_PATH) : nothing}</div>
      ${pager({ page, hasMore: found.hasMore, href }, ['Older', 'Newer'])}`,
  });
}

async function loadNeeds(deps: DashboardDeps, repositoryIds: RepositoryIds, page: number): Promise<Needs> {
  const { store, host } = deps;
  const range = { offset: (page - 1) * NEEDS_PER_PAGE, limit: NEEDS_PER_PAGE + 1 };
  const ids = await findNeeds(store.db, { repositoryIds }, range);
  const needs: Need[] = [];
  for (const id of ids.slice(0, NEEDS_PER_PAGE)) {
    const task = await store.tasks.get(id);
    const { state } = task;
    if (state.status !== 'waiting' && !awaitsAcceptance(state)) continue;
    const tree = isAboutChange(state) && state.candidate?.change.tree;
    const patch = tree ? await new TaskHistory(store.db, id).patchOf(tree) : null;
    needs.push({ progress: await loadProgress(deps, task), since: task.savedAt, patch });
  }
  const repositories = await host.repositories(needs.map(({ progress }) => progress.task.repositoryId));
  return { needs, repositories, hasMore: ids.length > NEEDS_PER_PAGE };
}

function isAboutChange({ status, stop }: State): boolean {
  return status !== 'waiting' || stop?.cause === 'push-approval';
}

function needsList(frame: Frame, { needs, repositories }: Needs, returnTo: string): Html {
  const rows = needs.map(({ progress, since, patch }) => {
    const { task } = progress;
    const { id, state, brief, repositoryId } = task;
    const number = (state.status !== 'waiting' && state.delivery?.pull?.number) || threadNumber(task.origin);
    const [headline, advice] = state.stop ? stopWording(progress, state.stop) : ['The pull request is unproven.'];
    return html`
      <li class="row need" id="need-${id}">
        ${statusIcon('held')}
        <div class="stack">
          <h3><a href="${taskPath(id)}">${titleOf(brief.title)}</a></h3>
          ${dotted(`${repositoryName(repositories, repositoryId)} #${number}`, headline, ago(since, frame.now))}
          ${decision({ frame, task, returnTo }, patch, advice)}
        </div>
      </li>`;
  });
  return html`<ol class="rows">${rows}</ol>`;
}

function decision(form: TaskForm, patch: string | null, advice = ''): Html {
  const { task } = form;
  const { stop, kind } = task.state;
  if (patch && patch.length > MAX_LISTED_PATCH_LENGTH)
    return html`<p><a class="button" href="${taskPath(task.id)}#decision">Read the long diff</a></p>`;
  if (!stop || awaitsApproval(task.state)) return approval(form, patch);
  if (onlyAnswers(kind)) {
    const dismiss = submitRow('Dismiss', 'To ask again, comment /agent ask on GitHub.', 'plain');
    return html`${stopDetail(stop)}${taskForm(form, 'stop', dismiss)}`;
  }
  const fields = ASKS_FOR_WORDS.includes(stop.cause)
    ? html`${guidanceField(task, 'Your answer', true)}${submitRow('Answer')}`
    : html`<p class="hint">${sentence(advice)}</p>${submitRow('Retry')}`;
  return html`${stopDetail(stop)}${taskForm(form, 'retry', fields)}`;
}
