// The list of lessons on a repository's page, with the forms that change them.

import { oneLine } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import type { ActionRequest, PageRequest } from '../../../web/auth/auth.ts';
import { dotted, empty, pager, section, sentence } from '../../../web/dashboard/components/elements.ts';
import { pageOf } from '../../../web/dashboard/components/paging.ts';
import type { DashboardDeps } from '../../../web/dashboard/deps.ts';
import { type Content, type Html, html } from '../../../web/html.ts';
import { repositoryPath, textParam, withQuery } from '../../../web/urls.ts';
import { repositoryScope } from '../context.ts';
import { type Edit, versionOf } from './edit.ts';
import { MAX_LESSON_LENGTH, type StoredLesson } from './lesson.ts';
import { nameOf, originOf } from './messages.ts';
import { Lessons } from './queries.ts';

const LESSONS_PER_PAGE = 20;
const MAX_DELETED_SHOWN = 10;

/** What was typed into a form that was refused. */
interface Draft {
  readonly id: number;
  readonly text: string;
  readonly seen: string | null;
}

interface Forms {
  readonly fields: Html;
  readonly draft: Draft | null;
  url(id: number, action: Edit['action']): string;
}

export async function lessonsSection(
  deps: DashboardDeps,
  repositoryId: string,
  request: PageRequest | ActionRequest,
): Promise<Html> {
  const lessons = new Lessons(repositoryScope(deps, repositoryId));
  const all = await lessons.all();
  const { items, page, hasMore } = pageOf(all, request.url, LESSONS_PER_PAGE);
  const path = repositoryPath(repositoryId);
  const draft = draftOf(request);
  const forms: Forms = {
    fields: request.formFields,
    draft,
    url: (id, action) => `${withQuery(`${path}/lessons/${id}/${action}`, { page })}#lesson-${id}`,
  };

  // A draft is always shown, even if its lesson has since moved to another page or been removed.
  const moved = all.filter((lesson) => lesson.id === draft?.id && !items.includes(lesson));
  const rows = [
    ...(draft && !all.some(({ id }) => id === draft.id) ? [removedRow(draft, forms)] : []),
    ...masked([...moved, ...items], deps.secrets).map((lesson) => lessonRow(lesson, forms)),
  ];
  const advice = html`Redgreen learns from reviews, edits and failed attempts.
    To teach it a rule, comment <code>/agent remember &lt;rule&gt;</code>.`;
  const list = rows.length > 0 ? html`<ul class="rows" id="lesson-rows">${rows}</ul>` : empty('No lessons yet', advice);
  const deleted = (await lessons.lastDeleted(MAX_DELETED_SHOWN)).filter(({ id }) => id !== draft?.id);
  const undo = deletedList(masked(deleted, deps.secrets), forms, textParam(request.url, 'done') === 'delete');
  const total = all.length > 0 && dotted(`${all.length.toLocaleString('en')} in all`);
  const href = (to: number): string => `${withQuery(path, { page: to })}#lessons`;
  return html`
    ${section('lessons', 'Lessons', html`${list}${undo}`, total)}${pager({ page, hasMore, href }, ['Previous', 'Next'])}`;
}

function draftOf(request: PageRequest | ActionRequest): Draft | null {
  if (!('form' in request) || !request.params.lesson) return null;
  const text = request.form.get('text');
  return text === null ? null : { id: Number(request.params.lesson), text, seen: request.form.get('seen') };
}

function lessonRow(lesson: StoredLesson, { fields, url, ...forms }: Forms): Html {
  const { id, text } = lesson;
  const draft = forms.draft?.id === id ? forms.draft : null;
  // The form carries the version that is shown, so saving again after this warning is a choice to replace it.
  const version = versionOf(text);
  const warning = draft && draft.seen !== version && 'Someone else saved the text above. Save replaces it with yours.';
  return html`
    <li class="row lesson" id="lesson-${id}">
      ${summaryOf(lesson)}
      <details ${draft && 'open'}>
        <summary class="button bare">Edit<span class="unseen"> or delete ${nameOf(lesson)}</span></summary>
        <form class="field" method="post" action="${url(id, 'edit')}">
          ${fields}<input type="hidden" name="seen" value="${version}">
          ${textBox({ id, text: draft?.text ?? text }, `Text of ${nameOf(lesson)}`, draft !== null, warning)}
          <div class="actions">
            <button class="button">Save</button>
            <button class="button plain danger" formaction="${url(id, 'delete')}" formnovalidate>Delete</button>
          </div>
        </form>
      </details>
    </li>`;
}

function removedRow(draft: Draft, { fields, url }: Forms): Html {
  return html`
    <li class="row lesson" id="lesson-${draft.id}">
      <form method="post" action="${url(draft.id, 'restore')}">
        ${fields}${textBox(draft, 'Your text', true, 'This lesson was removed while you were editing it.')}
        <div class="actions"><button class="button">Restore with this text</button></div>
      </form>
    </li>`;
}

/** It has no `maxlength`, with which a browser would cut a pasted text without a word. */
function textBox({ id, text }: Pick<Draft, 'id' | 'text'>, label: string, isRefused: boolean, warning: Content): Html {
  return html`
    <textarea name="text" rows="3" required aria-label="${label}" aria-describedby="lesson-hint-${id}"
      ${isRefused && html`aria-invalid="true"`}>${text}</textarea>
    <p class="hint" id="lesson-hint-${id}">
      ${warning && html`<strong>${warning}</strong>`} At most ${MAX_LESSON_LENGTH} characters.</p>`;
}

function deletedList(lessons: readonly StoredLesson[], { fields, url }: Forms, isOpen: boolean): Html | null {
  if (lessons.length === 0) return null;
  const rows = lessons.map(
    (lesson) => html`
      <li class="row lesson" id="lesson-${lesson.id}">
        ${summaryOf(lesson)}
        <form method="post" action="${url(lesson.id, 'restore')}">
          ${fields}<button class="button bare">Undo<span class="unseen"> deleting ${nameOf(lesson)}</span></button>
        </form>
      </li>`,
  );
  return html`
    <details class="more deleted" id="deleted-lessons" ${isOpen && 'open'}>
      <summary>Recently deleted</summary><ul class="rows">${rows}</ul>
    </details>`;
}

function summaryOf(lesson: StoredLesson): Html {
  return html`
    <div class="row-main"><p>${sentence(lesson.text)}</p>${dotted(nameOf(lesson), originOf(lesson, oneLine))}</div>`;
}
