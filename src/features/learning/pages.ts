import { oneLine } from '../../messages/text.ts';
import { dotted, empty, pager, section, sentence } from '../../web/dashboard/components/elements.ts';
import type { Frame } from '../../web/dashboard/frame.ts';
import { type Html, html } from '../../web/html.ts';
import { repositoryPath, withQuery } from '../../web/paths.ts';
import { MAX_LESSON_LENGTH, type StoredLesson } from './lesson.ts';
import { nameOf, originOf } from './lesson-messages.ts';

export const LESSONS_PER_PAGE = 20;

export interface LessonsView {
  /** Those on the page. */
  readonly lessons: readonly StoredLesson[];
  readonly total: number;
  readonly page: number;
  /** An edit that was refused, to be typed on. */
  readonly draft: { readonly id: number; readonly text: string } | null;
}

export function lessonsSection(frame: Frame, repositoryId: string, view: LessonsView): Html {
  const { lessons, total, page } = view;
  const path = repositoryPath(repositoryId);
  const advice = html`Redgreen learns from reviews, edits and failed attempts.
    To teach it a rule, comment <code>/agent remember &lt;rule&gt;</code>.`;
  const rows = lessons.map((lesson) => row(frame, path, lesson, view));
  const content = total > 0 ? html`<ul class="rows" id="lesson-rows">${rows}</ul>` : empty('No lessons yet', advice);
  const href = (to: number): string => `${withQuery(path, { page: to })}#lessons`;
  return html`
    ${section('lessons', 'Lessons', content, total > 0 && dotted(`${total.toLocaleString('en')} in all`))}
    ${pager({ page, hasMore: page * LESSONS_PER_PAGE < total, href }, ['Previous', 'Next'])}`;
}

function row({ formField }: Frame, path: string, lesson: StoredLesson, { draft, page }: LessonsView): Html {
  const { id, text } = lesson;
  const typed = draft?.id === id ? draft.text : null;
  const action = (verb: string): string => withQuery(`${path}/lessons/${id}/${verb}`, { page });
  return html`
    <li class="row lesson" id="lesson-${id}">
      <div class="row-main"><p>${sentence(text)}</p>${dotted(nameOf(lesson), originOf(lesson, oneLine))}</div>
      <details ${typed !== null && 'open'}>
        <summary class="button bare">Edit<span class="unseen"> or delete ${nameOf(lesson)}</span></summary>
        <form class="field" method="post" action="${action('edit')}">
          ${formField}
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
