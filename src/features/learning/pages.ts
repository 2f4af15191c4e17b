// What learning adds to the dashboard: a repository's lessons, and the output of the recall stage.

import type { ActionRequest } from '../../web/auth/auth.ts';
import type { DashboardDeps, DashboardFeature, RepositoryAction } from '../../web/dashboard/deps.ts';
import { fieldList, viewFor } from '../../web/dashboard/task/result.ts';
import type { Html } from '../../web/html.ts';
import { repositoryScope } from './context.ts';
import { applyEdit, type Edit } from './lessons/edit.ts';
import { describeRefusedEdit } from './lessons/messages.ts';
import { lessonsSection } from './lessons/section.ts';
import { type Recall, recallSchema } from './recall-types.ts';

export const learningPages: DashboardFeature = {
  repositorySection: lessonsSection,
  repositoryActions: [
    lessonAction('edit', 'The lesson is saved. Later tasks use the new text.'),
    lessonAction('delete', 'The lesson is deleted, and will not be learned again. Undo is under "Recently deleted".'),
    lessonAction('restore', 'The lesson is restored. Later tasks use it again.'),
  ],
  outputViews: [viewFor(recallSchema, recallView)],
};

function lessonAction(name: Edit['action'], notice: string): RepositoryAction {
  return { path: `/lessons/:lesson{[0-9]{1,9}}/${name}`, name, notice, run: (...args) => changeLesson(name, ...args) };
}

async function changeLesson(
  action: Edit['action'],
  deps: DashboardDeps,
  repositoryId: string,
  { viewer: actor, params, form }: ActionRequest,
): Promise<string | null> {
  const { host, secrets } = deps;
  const permission = await host.mayChangeLessons(repositoryId, actor);
  if (!permission.ok) return `Nothing was changed. ${permission.message}`;

  const id = Number(params.lesson);
  const text = action === 'delete' ? null : form.get('text');
  const edit = { action, id, by: actor.name, text, seen: form.get('seen') };
  const result = await applyEdit({ ...repositoryScope(deps, repositoryId), secrets }, edit);
  if (result.type === 'unchanged') return null;
  if (result.type !== 'changed') return describeRefusedEdit(result, id);
  const { before, after } = result;
  await host.record({ actor, action: `${action}-lesson`, repositoryId, details: { lesson: id, before, after } });
  return null;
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
