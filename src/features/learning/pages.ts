// What learning adds to the dashboard: a repository's lessons, and the output of the recall stage.

import { oneLine } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import type { Actor } from '../../store/audit.ts';
import type { ActionRequest, PageRequest } from '../../web/auth/auth.ts';
import { dotted, empty, pager, section, sentence } from '../../web/dashboard/components/elements.ts';
import type { DashboardDeps, DashboardFeature } from '../../web/dashboard/deps.ts';
import { fieldList, viewFor } from '../../web/dashboard/task/result.ts';
import { type Html, html } from '../../web/html.ts';
import { pageParam, repositoryPath, withQuery } from '../../web/urls.ts';
import { repositoryScope } from './context.ts';
import { isRule, type Lesson, MAX_LESSON_LENGTH, type StoredLesson } from './lessons/lesson.ts';
import { describeTextError, nameOf, originOf } from './lessons/messages.ts';
import { editLessons, Lessons } from './lessons/queries.ts';
import { cleanText, textErrorOf } from './lessons/teach.ts';
import { type Recall, recallSchema } from './recall-types.ts';

const LESSONS_PER_PAGE = 20;
const LESSON_PATH = '/lessons/:lesson{[0-9]{1,9}}';

export const learningPages: DashboardFeature = {
  repositorySection: lessonsSection,
  repositoryActions: [
    {
      path: `${LESSON_PATH}/edit`,
      name: 'edit',
      notice: 'The lesson is saved. Later tasks use the new text.',
      run: (deps, repositoryId, request) => changeLesson(deps, repositoryId, request, request.form.get('text') ?? ''),
    },
    {
      path: `${LESSON_PATH}/delete`,
      name: 'delete',
      notice: 'The lesson is deleted. Later tasks do not use it.',
      run: (deps, repositoryId, request) => changeLesson(deps, repositoryId, request, null),
    },
  ],
  outputViews: [viewFor(recallSchema, recallView)],
};

async function lessonsSection(
  deps: DashboardDeps,
  repositoryId: string,
  request: PageRequest | ActionRequest,
): Promise<Html> {
  const all = await new Lessons(repositoryScope(deps, repositoryId)).all();
  const total = all.length;
  const page = Math.min(pageParam(request.url), Math.ceil(total / LESSONS_PER_PAGE) || 1);
  const lessons = masked(all.slice((page - 1) * LESSONS_PER_PAGE, page * LESSONS_PER_PAGE), deps.secrets);
  const path = repositoryPath(repositoryId);
  const advice = html`Redgreen learns from reviews, edits and failed attempts.
    To teach it a rule, comment <code>/agent remember &lt;rule&gt;</code>.`;
  const rows = lessons.map((lesson) => lessonRow(request, path, lesson, page));
  const content = total > 0 ? html`<ul class="rows" id="lesson-rows">${rows}</ul>` : empty('No lessons yet', advice);
  const href = (to: number): string => `${withQuery(path, { page: to })}#lessons`;
  return html`
    ${section('lessons', 'Lessons', content, total > 0 && dotted(`${total.toLocaleString('en')} in all`))}
    ${pager({ page, hasMore: page * LESSONS_PER_PAGE < total, href }, ['Previous', 'Next'])}`;
}

function lessonRow(request: PageRequest | ActionRequest, path: string, lesson: StoredLesson, page: number): Html {
  const { id, text } = lesson;
  // After a failed edit the form stays open with what was typed.
  const typed = 'form' in request && Number(request.params.lesson) === id ? request.form.get('text') : null;
  const action = (verb: string): string => withQuery(`${path}/lessons/${id}/${verb}`, { page });
  return html`
    <li class="row lesson" id="lesson-${id}">
      <div class="row-main"><p>${sentence(text)}</p>${dotted(nameOf(lesson), originOf(lesson, oneLine))}</div>
      <details ${typed !== null && 'open'}>
        <summary class="button bare">Edit<span class="unseen"> or delete ${nameOf(lesson)}</span></summary>
        <form class="field" method="post" action="${action('edit')}">
          ${request.formFields}
          <textarea name="text" rows="3" maxlength="${MAX_LESSON_LENGTH}" required aria-label="Text of ${nameOf(lesson)}"
            ${typed !== null && html`aria-invalid="true"`}>${typed ?? text}</textarea>
          <div class="actions">
            <button class="button">Save</button>
            <button class="button plain danger" formaction="${action('delete')}" formnovalidate>Delete</button>
          </div>
        </form>
      </details>
    </li>`;
}

/** A null text deletes the lesson. An edit adds a new version, so that a replay still sees the old one. */
async function changeLesson(
  deps: DashboardDeps,
  repositoryId: string,
  { viewer: actor, params }: ActionRequest,
  typed: string | null,
): Promise<string | null> {
  const { host, secrets } = deps;
  const id = Number(params.lesson);
  const permission = await host.mayChangeLessons(repositoryId, actor);
  if (!permission.ok) return permission.message;
  const text = typed === null ? null : cleanText(typed, secrets);
  const problem = text === null ? null : textErrorOf(text);
  if (problem) return `The lesson was not saved. ${describeTextError(problem)}`;

  const before = await editLessons(repositoryScope(deps, repositoryId), async (lessons) => {
    const lesson = await lessons.get(id);
    if (text === null) await lessons.retire(id);
    else if (lesson && lesson.text !== text) await lessons.revise(id, edited(lesson, text, actor));
    return lesson?.text;
  });
  if (before === undefined) return `This repository has no lesson ${id}. It may have been deleted.`;
  if (before !== text) {
    const action = text === null ? 'delete-lesson' : 'edit-lesson';
    await host.record({ actor, action, repositoryId, details: { lesson: id, before, after: text } });
  }
  return null;
}

/** A rule is attributed to whoever wrote its current text. */
function edited(lesson: Lesson, text: string, { name }: Actor): Lesson {
  return isRule(lesson)
    ? { ...lesson, text, source: { ...lesson.source, by: name }, strength: 1 }
    : { ...lesson, text };
}

function recallView({ lessons, related, patterns, likelyFiles, specialist }: Recall): Html | null {
  return fieldList({
    lessons: lessons.map(({ text }) => text),
    'related work': related.map((work) => (work.type === 'task' ? work.title : work.subject)),
    'failure patterns': patterns.map(({ summary }) => summary),
    'likely files': likelyFiles,
    specialist: specialist?.name ?? null,
  });
}
