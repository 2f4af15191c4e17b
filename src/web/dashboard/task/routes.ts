import { summarise } from '../../../core/pipeline/progress.ts';
import { hasEnded } from '../../../core/task/state.ts';
import { masked } from '../../../lib/mask.ts';
import { TaskHistory } from '../../../store/task-history.ts';
import { TaskList } from '../../../store/task-list.ts';
import { type ActionResult, DASHBOARD_PATH, taskPath } from '../../ports.ts';
import type { Route, WebResponse } from '../../route.ts';
import { type ActionRequest, canSee, type PageRequest } from '../access/access.ts';
import type { DashboardDeps } from '../deps.ts';
import { pageIn, textIn } from '../query.ts';
import { doneIn, frameFor, notFound, seeOther } from '../replies.ts';
import { type RunPane, taskPage } from './page.ts';
import { MAX_GUIDANCE_LENGTH } from './status.ts';
import { shownCandidate } from './summary.ts';
import { isRun, type Run, timelineOf } from './timeline.ts';
import { paginate } from './transcript.ts';

const PATH = `${DASHBOARD_PATH}/tasks/:id`;

interface Refusal {
  readonly notice: ActionResult;
  readonly typed: string | null;
}

export function taskRoutes(parts: DashboardDeps): Route[] {
  return [
    parts.access.page(PATH, (request) => show(parts, request)),
    parts.access.action(`${PATH}/retry`, (request) => act(parts, request, 'retry')),
    parts.access.action(`${PATH}/stop`, (request) => act(parts, request, 'stop')),
  ];
}

async function show(parts: DashboardDeps, request: PageRequest, refusal?: Refusal): Promise<WebResponse> {
  const { store, secrets, transcriptDays } = parts;
  const { url, viewer } = request;
  const history = new TaskHistory(store.db, idIn(request));
  const repositoryId = await history.repositoryId();
  if (!repositoryId || !canSee(viewer, repositoryId)) return notFound(parts, request);

  const { createdAt, cancellation, ...stored } = await store.tasks.get(idIn(request));
  const task = masked(stored, secrets);
  const timeline = timelineOf(await history.outline(), task.state);
  const run = timeline.filter(isRun).find(({ key }) => key === textIn(url, 'stage'));
  const tree = shownCandidate(task.state)?.change.tree;
  const sameThread = { repositoryIds: [repositoryId], thread: task.thread };
  const [latest] = await new TaskList(store.db).find(sameThread, { offset: 0, limit: 1 });
  const frame = await frameFor(parts, request);
  return taskPage(
    { ...frame, notice: refusal?.notice ?? frame.notice },
    {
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
      typed: refusal?.typed ?? null,
      repository: (await parts.dashboard.repositories([repositoryId]))[0],
      timeline,
      pane: run ? await paneOf(history, run, url, secrets) : { patch: tree ? await history.patchOf(tree) : null },
      transcriptDays,
      expectsNews: doneIn(url) === 'retry',
    },
  );
}

/** A stage that is under way opens at its last page. Its transcript was masked when it was written. */
async function paneOf(history: TaskHistory, run: Run, url: URL, secrets: readonly string[]): Promise<RunPane> {
  const pages = run.beginning ? paginate(await history.sizes(run.beginning)) : [];
  const last = Math.max(pages.length, 1);
  const page = run.status === 'running' && !url.searchParams.has('page') ? last : Math.min(pageIn(url), last);
  const ending = run.ending && { ...run.ending, outcome: masked(run.ending.outcome, secrets) };
  return { run: { ...run, ending }, entries: await history.entries(pages[page - 1] ?? []), page, pages: last };
}

async function act(parts: DashboardDeps, request: ActionRequest, action: 'retry' | 'stop'): Promise<WebResponse> {
  const id = idIn(request);
  const repositoryId = await new TaskHistory(parts.store.db, id).repositoryId();
  if (!repositoryId || !(await request.mayChange(repositoryId))) return notFound(parts, request);

  const guidance = request.form.get('guidance')?.trim() || null;
  const result = await (action === 'stop' ? parts.dashboard.stop(id, request.click) : retry(parts, request, guidance));
  return result.ok
    ? seeOther(taskPath(id), { done: action })
    : show(parts, request, { notice: result, typed: guidance });
}

async function retry(parts: DashboardDeps, request: ActionRequest, guidance: string | null): Promise<ActionResult> {
  if (guidance && guidance.length > MAX_GUIDANCE_LENGTH) {
    return { ok: false, message: `The guidance is longer than ${MAX_GUIDANCE_LENGTH} characters. Shorten it.` };
  }
  return parts.dashboard.retry(idIn(request), guidance, request.click);
}

function idIn({ params }: PageRequest): string {
  return params.id?.toLowerCase() ?? '';
}
