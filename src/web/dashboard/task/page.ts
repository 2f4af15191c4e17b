import { failingTestTree } from '../../../core/runner/failing-test.ts';
import { hasEnded, type State } from '../../../core/task/state.ts';
import { count } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import { TaskHistory } from '../../../store/task-history.ts';
import type { StoredEntry } from '../../../store/transcripts.ts';
import type { PageRequest } from '../../auth/auth.ts';
import { canSee } from '../../auth/sessions.ts';
import { type Html, html } from '../../html.ts';
import type { KnownRepository } from '../../ports.ts';
import { DASHBOARD_PATH, pageParam, taskPath, textParam, withQuery } from '../../urls.ts';
import { badge, capitalised, dotted, empty, pager, section, statusIcon } from '../components/elements.ts';
import { ago, elapsed, repositoryName, spend, threadNumber, titleOf } from '../components/format.ts';
import type { DashboardDeps, OutputView } from '../deps.ts';
import { type Frame, loadFrame, notFound, renderDashboard, seeOther } from '../frame.ts';
import { approval } from './decision.ts';
import { loadStatus } from './load.ts';
import { doneParam, noticeFor } from './notices.ts';
import { resultView } from './result.ts';
import { statusCard, type TaskStatusView } from './status.ts';
import { type Patches, shownCandidate, summary } from './summary.ts';
import { isRun, type StageRun, type TaskEvent, timelineOf } from './timeline.ts';
import { costOf, durationOf, RUN_TONES, runPath, timelineNav } from './timeline-nav.ts';
import { paginate, transcript } from './transcript.ts';

const DAY_MS = 86_400_000;
const NOT_RESTARTED = "Nothing was started. The request was stopped, or Redgreen's reply on GitHub says why not.";

interface RunPane {
  readonly run: StageRun;
  readonly entries: readonly StoredEntry[];
  readonly page: number;
  readonly pages: number;
}

interface TaskView extends TaskStatusView {
  readonly createdAt: Date;
  readonly repository: KnownRepository | undefined;
  readonly timeline: readonly (StageRun | TaskEvent)[];
  /** One run's transcript, or else the summary with the latest change. */
  readonly pane: RunPane | Patches;
  readonly transcriptDays: number;
  readonly outputViews: readonly OutputView[];
  /** The viewer has retried this ended task, and is led to its successor once there is one. */
  readonly isRestart: boolean;
}

/** An action that failed, with the guidance that the viewer had typed. */
interface FailedAction {
  readonly error: string;
  readonly guidance: string | null;
}

export async function showTask(
  deps: DashboardDeps,
  request: PageRequest,
  failedAction?: FailedAction,
): Promise<Response> {
  const { store, secrets, transcriptDays } = deps;
  const { url, viewer } = request;
  const id = taskIdOf(request);
  const history = new TaskHistory(store.db, id);
  const repositoryId = await history.repositoryId();
  if (!repositoryId || !canSee(viewer, repositoryId)) return notFound(deps, request);

  const { createdAt, ...status } = await loadStatus(deps, id);
  const { progress, successor, queued } = status;
  const isRestart = doneParam(url) === 'restart';
  if (isRestart && successor) return seeOther(taskPath(successor));

  const { state } = progress.task;
  const timeline = timelineOf(await history.outline(), state);
  const run = timeline.filter(isRun).find(({ key }) => key === textParam(url, 'stage'));
  const error = failedAction?.error ?? (isRestart && queued.length === 0 ? NOT_RESTARTED : undefined);
  return taskPage(await loadFrame(deps, request, { success: noticeFor(url), error }), {
    ...status,
    createdAt,
    draftGuidance: failedAction?.guidance ?? null,
    repository: (await deps.host.repositories([repositoryId]))[0],
    timeline,
    pane: run ? await loadRunPane(history, run, url, secrets) : await loadPatches(history, state),
    transcriptDays,
    isRestart,
    outputViews: deps.features.flatMap(({ outputViews = [] }) => outputViews),
  });
}

async function loadPatches(history: TaskHistory, state: State): Promise<Patches> {
  const [tree, testTree] = [shownCandidate(state)?.change.tree, state.stop && failingTestTree(state)];
  return {
    patch: tree ? await history.patchOf(tree) : null,
    testPatch: testTree ? await history.patchOf(testTree) : null,
  };
}

/** A running stage opens at its last page. Its transcript was masked when it was written. */
async function loadRunPane(
  history: TaskHistory,
  run: StageRun,
  url: URL,
  secrets: readonly string[],
): Promise<RunPane> {
  const pages = run.beginning ? paginate(await history.sizes(run.beginning)) : [];
  const last = Math.max(pages.length, 1);
  const page = run.status === 'running' && !url.searchParams.has('page') ? last : Math.min(pageParam(url), last);
  const ending = run.ending && { ...run.ending, outcome: masked(run.ending.outcome, secrets) };
  return { run: { ...run, ending }, entries: await history.entries(pages[page - 1] ?? []), page, pages: last };
}

export function taskIdOf({ params }: PageRequest): string {
  return params.id?.toLowerCase() ?? '';
}

function taskPage(frame: Frame, view: TaskView): Response {
  const { progress, timeline, pane } = view;
  const { task } = progress;
  const currentPath = 'run' in pane ? runPath(task.id, pane.run, pane.page) : taskPath(task.id);
  const mayChange = !hasEnded(task.state.status) || view.queued.length > 0;
  const liveUrl = view.isRestart ? withQuery(taskPath(task.id), { done: 'restart' }) : currentPath;
  const summaryOf = (patches: Patches): Html =>
    summary(progress, patches, view.offersApproval ? approval({ frame, task }, patches.patch) : null);
  return renderDashboard(frame, {
    area: 'Tasks',
    title: titleOf(task.brief.title),
    subtitle: subtitle(view, frame.now),
    tools: links(view),
    liveUrl: mayChange ? liveUrl : null,
    content: html`
      ${statusCard(frame, view)}${retentionNote(view, frame.now)}
      <div class="task" id="task">
        ${timelineNav(progress, timeline, 'run' in pane ? pane.run : null, frame.now)}
        <div id="pane">${'run' in pane ? runPane(view, pane, frame.now) : summaryOf(pane)}</div>
      </div>`,
  });
}

function subtitle({ progress: { task, bill }, repository, createdAt }: TaskView, now: Date): Html {
  const name = repositoryName(repository ? [repository] : [], task.repositoryId);
  return dotted(
    html`<a href="${withQuery(DASHBOARD_PATH, { repository: task.repositoryId })}">${name}</a>`,
    task.state.kind,
    ago(createdAt, now),
    bill.minutes > 0 && `${elapsed(bill.minutes * 60_000)} of work`,
    bill.calls > 0 && spend(bill),
  );
}

function links({ progress: { task }, repository }: TaskView): Html | null {
  if (!repository) return null;
  const link = (label: string, path: string, number: number): Html =>
    html`<a class="button plain external" href="${repository.url}/${path}/${number}">${label} #${number}</a>`;
  const requestedOn = threadNumber(task.origin);
  const isOnPull = ['review', 'revise', 'update'].includes(task.state.kind ?? '');
  const pull = task.state.delivery?.pull?.number ?? (isOnPull ? requestedOn : null);
  return html`${requestedOn && requestedOn !== pull && link('Issue', 'issues', requestedOn)}${pull && link('Pull request', 'pull', pull)}`;
}

function retentionNote({ timeline, transcriptDays }: TaskView, now: Date): Html | null {
  const isExpired = ({ beginning, ending }: StageRun): boolean =>
    !beginning && ending !== null && now.getTime() - ending.at.getTime() >= transcriptDays * DAY_MS;
  if (!timeline.filter(isRun).some(isExpired)) return null;
  return html`
    <div class="banner off" id="expired">
      ${statusIcon('off')}
      <p>Prompts, commands and diffs are kept for ${count(transcriptDays, 'day')}, so this task's have been deleted.
        Its verdicts, evidence and cost remain.</p>
    </div>`;
}

function runPane(
  { progress: { task }, outputViews }: TaskView,
  { run, entries, page, pages }: RunPane,
  now: Date,
): Html {
  const { stage, ordinal, status, ending, calls } = run;
  const title = html`${capitalised(stage)}${ordinal > 1 && `, run ${ordinal}`} ${badge(RUN_TONES[status], status)}`;
  const result = ending && resultView(stage, ending.outcome, task.state.policy.reviewMode, outputViews);
  const figures = dotted(durationOf(run, now), calls.length > 0 && count(calls.length, 'model call'), costOf(run));
  const entryList = entries.length > 0 ? transcript(entries) : emptyTranscript(run);
  const href = (to: number): string => `${runPath(task.id, run, to)}#pane`;
  return html`
    ${section('result', title, result && html`<div class="inset">${result}</div>`, figures)}
    ${section('transcript', 'Transcript', entryList, pages > 1 && dotted(`page ${page} of ${pages}`))}
    ${pager({ page, hasMore: page < pages, href }, ['Earlier', 'Later'])}`;
}

function emptyTranscript({ beginning, status }: StageRun): Html {
  if (!beginning) return empty('No transcript', "This stage's prompts and commands have been deleted.");
  return status === 'running'
    ? empty('Nothing yet', 'Prompts and commands appear here as they happen.')
    : empty('Nothing to show', 'This stage called no model and ran no command.');
}
