import { LESSONS_PER_PAGE, type LessonsView } from '../../features/learning/pages.ts';
import { profileOf } from '../../features/specialists/careers.ts';
import { shelfOf } from '../../features/specialists/shelf.ts';
import { masked } from '../../lib/mask.ts';
import { TaskList } from '../../store/task-list.ts';
import { REPOSITORIES_PATH, repositoryPath, withQuery } from '../paths.ts';
import type { ActionResult } from '../ports.ts';
import type { Route, WebResponse } from '../route.ts';
import { type ActionRequest, canSee, type PageRequest } from './access/access.ts';
import type { DashboardDeps } from './deps.ts';
import { pageIn } from './query.ts';
import { frameFor, notFound, seeOther } from './replies.ts';
import { changeLesson } from './repositories/change-lesson.ts';
import { type ListedRepository, repositoriesPage } from './repositories/list-page.ts';
import { repositoryPage } from './repositories/page.ts';

const PATH = `${REPOSITORIES_PATH}/:id`;
const REPOSITORIES_PER_PAGE = 30;

interface Refusal {
  readonly notice: ActionResult;
  readonly draft: LessonsView['draft'];
}

export function repositoryRoutes(parts: DashboardDeps): Route[] {
  return [
    parts.access.page(REPOSITORIES_PATH, (request) => list(parts, request)),
    parts.access.page(PATH, (request) => show(parts, request)),
    parts.access.action(`${PATH}/check`, (request) => check(parts, request)),
    parts.access.action(`${PATH}/lessons/:lesson/edit`, (request) => amend(parts, request, 'edit')),
    parts.access.action(`${PATH}/lessons/:lesson/delete`, (request) => amend(parts, request, 'delete')),
  ];
}

async function list(parts: DashboardDeps, request: PageRequest): Promise<WebResponse> {
  const all = await parts.dashboard.repositories(request.viewer.repositoryIds);
  const page = pageIn(request.url);
  const shown = all.slice((page - 1) * REPOSITORIES_PER_PAGE, page * REPOSITORIES_PER_PAGE);
  const activity = await new TaskList(parts.store.db).activity(shown.map(({ id }) => id));
  const listed: ListedRepository[] = [];
  for (const repository of shown) {
    const own = activity.find(({ repositoryId }) => repositoryId === repository.id);
    listed.push({ ...repository, activity: own, readiness: await parts.dashboard.readiness(repository.id) });
  }
  return repositoriesPage(await frameFor(parts, request), listed, {
    page,
    hasMore: page * REPOSITORIES_PER_PAGE < all.length,
    href: (to) => withQuery(REPOSITORIES_PATH, { page: to }),
  });
}

async function show(parts: DashboardDeps, request: PageRequest, refusal?: Refusal): Promise<WebResponse> {
  const { store, dashboard, secrets, log } = parts;
  const { id = '' } = request.params;
  const [repository] = canSee(request.viewer, id) ? await dashboard.repositories([id]) : [];
  if (!repository) return notFound(parts, request);

  const warn = (message: string): void => log.warn({ repository: id }, message);
  const frame = await frameFor(parts, request);
  const lessons = await store.lessons.all(id, warn);
  const page = Math.min(pageIn(request.url), Math.ceil(lessons.length / LESSONS_PER_PAGE) || 1);
  const shelf = await shelfOf([], await store.specialists.all(id, warn));
  const specialists = await Promise.all(shelf.map((entry) => profileOf(store, id, entry, frame.now)));
  const { last, isChecking } = await dashboard.readiness(id);
  return repositoryPage(
    { ...frame, notice: refusal?.notice ?? frame.notice },
    {
      repository,
      readiness: { isChecking, last: last && { ...last, readiness: masked(last.readiness, secrets) } },
      lessons: masked(lessons.slice((page - 1) * LESSONS_PER_PAGE, page * LESSONS_PER_PAGE), secrets),
      total: lessons.length,
      page,
      draft: refusal?.draft ?? null,
      specialists: masked(specialists, secrets),
    },
  );
}

async function check(parts: DashboardDeps, request: ActionRequest): Promise<WebResponse> {
  const { id = '' } = request.params;
  if (!(await request.mayChange(id))) return notFound(parts, request);
  const notice = await parts.dashboard.checkReadiness(id, request.click);
  return notice.ok ? seeOther(repositoryPath(id)) : show(parts, request, { notice, draft: null });
}

async function amend(parts: DashboardDeps, request: ActionRequest, verb: 'edit' | 'delete'): Promise<WebResponse> {
  const { id = '', lesson = '' } = request.params;
  if (!/^\d{1,9}$/.test(lesson) || !(await request.mayChange(id))) return notFound(parts, request);
  const draft = { id: Number(lesson), text: request.form.get('text') ?? '' };
  const change = { repositoryId: id, id: draft.id, text: verb === 'edit' ? draft.text : null };
  const fault = await changeLesson(parts, request.viewer, change);
  if (fault) return show(parts, request, { notice: { ok: false, message: fault }, draft });
  return seeOther(repositoryPath(id), { done: verb, page: pageIn(request.url) });
}
