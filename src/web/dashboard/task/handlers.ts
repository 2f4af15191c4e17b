import { summarise } from '../../../core/pipeline/progress.ts';
import { hasEnded } from '../../../core/task/state.ts';
import { masked } from '../../../lib/mask.ts';
import { TaskHistory } from '../../../store/task-history.ts';
import { TaskList } from '../../../store/task-list.ts';
import type { ActionRequest, PageRequest } from '../../auth/auth.ts';
import { canSee } from '../../auth/sessions.ts';
import { taskPath, withQuery } from '../../paths.ts';
import type { ActionResult } from '../../ports.ts';
import type { DashboardDeps } from '../deps.ts';
import { loadFrame, notFound, seeOther } from '../frame.ts';
import { choiceParam, pageParam, textParam } from '../query.ts';
import { type RunPane, taskPage } from './page.ts';
import { MAX_GUIDANCE_LENGTH } from './status.ts';
import { shownCandidate } from './summary.ts';
import { isRun, type StageRun, timelineOf } from './timeline.ts';
import { paginate } from './transcript.ts';

const NOTICES = { retry: 'Redgreen was asked to try again.', stop: 'Redgreen was asked to stop.' };

/** An action that failed, with the guidance that the viewer had typed. */
interface FailedAction {
  readonly error: string;
  readonly guidance: string | null;
}

export async function showTask(deps: DashboardDeps, request: PageRequest, failed?: FailedAction): Promise<Response> {
  const { store, secrets, transcriptDays } = deps;
  const { url, viewer } = request;
  const history = new TaskHistory(store.db, taskIdOf(request));
  const repositoryId = await history.repositoryId();
  if (!repositoryId || !canSee(viewer, repositoryId)) return notFound(deps, request);

  const { createdAt, cancellation, ...stored } = await store.tasks.get(taskIdOf(request));
  const task = masked(stored, secrets);
  const timeline = timelineOf(await history.outline(), task.state);
  const run = timeline.filter(isRun).find(({ key }) => key === textParam(url, 'stage'));
  const tree = shownCandidate(task.state)?.change.tree;
  const sameThread = { repositoryIds: [repositoryId], thread: task.thread };
  const [latest] = await new TaskList(store.db).find(sameThread, { offset: 0, limit: 1 });
  const done = choiceParam(url, 'done', ['retry', 'stop']);
  const frame = await loadFrame(deps, request, { success: done && NOTICES[done], error: failed?.error });
  return taskPage(frame, {
    progress: {
      task,
      ...summarise(task.state),
      bill: await store.ledger.bill(task.id),
      warnings: [],
      notices: [],
      pullRequestNotes: [],
    },
    createdAt,
    isStopping: cancellation !== null && !hasEnded(task.state.status),
    successor: latest && latest.id !== task.id ? latest.id : null,
    draftGuidance: failed?.guidance ?? null,
    repository: (await deps.host.repositories([repositoryId]))[0],
    timeline,
    pane: run ? await loadRunPane(history, run, url, secrets) : { patch: tree ? await history.patchOf(tree) : null },
    transcriptDays,
    awaitsSuccessor: done === 'retry',
    outputViews: deps.features.flatMap(({ outputViews = [] }) => outputViews),
  });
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

export async function retryOrStop(
  deps: DashboardDeps,
  request: ActionRequest,
  action: 'retry' | 'stop',
): Promise<Response> {
  const id = taskIdOf(request);
  const repositoryId = await new TaskHistory(deps.store.db, id).repositoryId();
  if (!repositoryId || !(await request.mayChange(repositoryId))) return notFound(deps, request);

  const guidance = request.form.get('guidance')?.trim() || null;
  const result = await (action === 'stop' ? deps.host.stop(id, request.click) : retry(deps, request, guidance));
  return result.ok
    ? seeOther(withQuery(taskPath(id), { done: action }))
    : showTask(deps, request, { error: result.message, guidance });
}

async function retry(deps: DashboardDeps, request: ActionRequest, guidance: string | null): Promise<ActionResult> {
  if (guidance && guidance.length > MAX_GUIDANCE_LENGTH) {
    return { ok: false, message: `The guidance is longer than ${MAX_GUIDANCE_LENGTH} characters. Shorten it.` };
  }
  return deps.host.retry(taskIdOf(request), guidance, request.click);
}

function taskIdOf({ params }: PageRequest): string {
  return params.id?.toLowerCase() ?? '';
}
