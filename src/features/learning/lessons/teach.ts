import { masked } from '../../../lib/mask.ts';
import { oneLine } from '../../../messages/text.ts';
import type { LessonEntry } from '../../../store/lessons.ts';
import type { Warn } from '../../../store/records.ts';
import type { Store } from '../../../store/store.ts';
import { entryOf, type Lesson, lessonSchema, MAX_LESSON_LENGTH, MAX_RULES, normalizeText } from './lesson.ts';
import type { ForgetResult, TeachResult, TextError } from './messages.ts';

/** One repository's lessons. */
export interface LessonScope {
  readonly store: Store;
  readonly repositoryId: string;
  readonly secrets: readonly string[];
  readonly warn: Warn;
}

export interface Rule {
  readonly text: string;
  readonly by: string | null;
  readonly request?: LessonEntry['request'];
}

/** One line with no secret in it, as every lesson is stored. */
export function cleanText(text: string, secrets: readonly string[]): string {
  return oneLine(masked(text, secrets));
}

export function textErrorOf(text: string): TextError | null {
  const { length } = [...text];
  if (length === 0) return { type: 'empty' };
  return length > MAX_LESSON_LENGTH ? { type: 'too-long', length } : null;
}

/** Only the same wording counts as a repeat: a rule that differs by one word may be a correction. */
export async function teach({ store, repositoryId, secrets, warn }: LessonScope, rule: Rule): Promise<TeachResult> {
  const { by, request } = rule;
  const text = cleanText(rule.text, secrets);
  const fault = textErrorOf(text);
  if (fault) return fault;
  const entry = (lesson: Lesson): LessonEntry => ({ ...entryOf(lesson), request });

  return store.transaction(async ({ lessons }): Promise<TeachResult> => {
    await lessons.lock(repositoryId);
    const earlier = request ? await lessons.taughtBy(repositoryId, request.key) : null;
    if (earlier !== null) return { type: 'saved', id: earlier, text };

    const rules = await lessons.rules(repositoryId, null, warn);
    const twin = rules.find((each) => normalizeText(each.text) === normalizeText(text));
    if (twin) {
      await lessons.revise(repositoryId, twin.id, entry({ ...twin, strength: twin.strength + 1 }));
      return { type: 'saved', id: twin.id, text: twin.text };
    }
    if (rules.length >= MAX_RULES) return { type: 'full' };
    const id = await lessons.add(repositoryId, entry(lessonSchema.parse({ text, source: { type: 'rule', by } })));
    return { type: 'saved', id, text };
  });
}

/** Takes the id as a person types it: `7`, `#7` or `rule 7`. Forgetting twice gives the same answer. */
export async function forget({ store, repositoryId }: LessonScope, typed: string): Promise<ForgetResult> {
  const digits = /^(?:(?:rule|lesson) ?)?`?#?(\d{1,9})`?\.?$/i.exec(oneLine(typed))?.[1];
  if (!digits) return { type: 'no-id' };
  const id = Number(digits);
  return store.transaction(async ({ lessons }): Promise<ForgetResult> => {
    await lessons.lock(repositoryId);
    await lessons.retire(repositoryId, id);
    return { type: id >= 1 && id <= (await lessons.lastId(repositoryId)) ? 'forgotten' : 'unknown', id };
  });
}
export type { LessonScope as Notebook }; // TEMPORARY
export { textErrorOf as faultOf }; // TEMPORARY
