// The changes that a person makes to one lesson in the dashboard.

import { hash } from 'node:crypto';
import { masked } from '../../../lib/redact.ts';
import { isRule, MAX_RULES, normalizeText, type StoredLesson } from './lesson.ts';
import type { EditResult } from './messages.ts';
import { editLessons, type Lessons } from './queries.ts';
import { cleanText, type LessonScope, textErrorOf } from './teach.ts';

export interface Edit {
  readonly action: 'edit' | 'delete' | 'restore';
  readonly id: number;
  readonly by: string;
  /** Null keeps the text. */
  readonly text: string | null;
  /** The `versionOf` the text that the person saw. */
  readonly seen: string | null;
}

/** Only the text counts, since learning a lesson again stores a new row without changing what an editor sees. */
export function versionOf(shownText: string): string {
  return hash('sha256', shownText).slice(0, 16);
}

/** A new text is a new version, so that a replay still sees the old one. The same edit twice changes nothing. */
export async function applyEdit(scope: LessonScope, { action, id, by, seen, ...typed }: Edit): Promise<EditResult> {
  const text = typed.text === null ? null : cleanText(typed.text, scope.secrets);
  const error = text === null ? null : textErrorOf(text);
  if (error) return error;

  return editLessons(scope, async (lessons): Promise<EditResult> => {
    const current = await lessons.get(id);
    const lesson = current ?? (await lessons.lastVersion(id));
    if (!lesson) return { type: 'gone' };
    const edited = reworded(lesson, text, by);
    if (!current) return editRemoved(action, edited, lessons);

    const after = action === 'delete' ? null : edited.text;
    if (after === current.text) return { type: 'unchanged' };
    if (seen !== versionOf(masked(current.text, scope.secrets))) return { type: 'conflict' };
    await (after === null ? lessons.delete(id) : lessons.revise(id, edited));
    return { type: 'changed', before: current.text, after };
  });
}

async function editRemoved(action: Edit['action'], lesson: StoredLesson, lessons: Lessons): Promise<EditResult> {
  if (action === 'edit') return { type: 'gone' };
  if (action === 'delete') {
    await lessons.delete(lesson.id);
    return { type: 'unchanged' };
  }
  const rules = await lessons.rules();
  const same = rules.find(({ text }) => normalizeText(text) === normalizeText(lesson.text));
  if (same) return { type: 'duplicate', id: same.id };
  if (isRule(lesson) && rules.length >= MAX_RULES) return { type: 'full' };
  await lessons.restore(lesson.id, lesson);
  return { type: 'changed', before: null, after: lesson.text };
}

/** A rule is attributed to whoever wrote its current text. */
function reworded(lesson: StoredLesson, text: string | null, by: string): StoredLesson {
  if (text === null || text === lesson.text) return lesson;
  return isRule(lesson) ? { ...lesson, text, source: { ...lesson.source, by }, strength: 1 } : { ...lesson, text };
}
