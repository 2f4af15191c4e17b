import { isRule, type Lesson } from '../../../features/learning/lesson.ts';
import { describeTextFault } from '../../../features/learning/lesson-messages.ts';
import { cleanText, faultOf } from '../../../features/learning/lessons/teach.ts';
import { entryOf } from '../../../features/learning/lessons/terms.ts';
import type { Actor } from '../../ports.ts';
import type { DashboardDeps } from '../deps.ts';

export interface LessonChange {
  readonly repositoryId: string;
  readonly id: number;
  /** Null deletes it. */
  readonly text: string | null;
}

/** An edit is a new version, so a replay still sees the lesson as it was. Gives the reason if nothing was changed. */
export async function changeLesson(parts: DashboardDeps, actor: Actor, change: LessonChange): Promise<string | null> {
  const { store, dashboard, secrets, log } = parts;
  const { repositoryId, id } = change;
  const permission = await dashboard.mayChangeLessons(repositoryId, actor);
  if (!permission.ok) return permission.message;
  const text = change.text === null ? null : cleanText(change.text, secrets);
  const fault = text === null ? null : faultOf(text);
  if (fault) return `The lesson was not saved. ${describeTextFault(fault)}`;

  const before = await store.transaction(async ({ lessons }) => {
    await lessons.lock(repositoryId);
    const lesson = await lessons.get(repositoryId, id, (message) => log.warn({ repository: repositoryId }, message));
    if (text === null) await lessons.retire(repositoryId, id);
    else if (lesson && lesson.text !== text)
      await lessons.revise(repositoryId, id, entryOf(edited(lesson, text, actor)));
    return lesson?.text;
  });
  if (before === undefined) return `This repository has no lesson ${id}. It may have been deleted meanwhile.`;
  if (before !== text) {
    const action = text === null ? 'delete-lesson' : 'edit-lesson';
    await dashboard.record({ actor, action, repositoryId, details: { lesson: id, before, after: text } });
  }
  return null;
}

/** A rule is attributed to whoever wrote its present text. */
function edited(lesson: Lesson, text: string, { name }: Actor): Lesson {
  return isRule(lesson)
    ? { ...lesson, text, source: { ...lesson.source, by: name }, strength: 1 }
    : { ...lesson, text };
}
