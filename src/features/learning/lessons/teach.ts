import { oneLine } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import type { RepositoryScope } from '../context.ts';
import { lessonSchema, MAX_LESSON_LENGTH, MAX_RULES, normalizeText } from './lesson.ts';
import type { ForgetResult, TeachResult, TextError } from './messages.ts';
import { editLessons, type TeachRequest } from './queries.ts';

export interface LessonScope extends RepositoryScope {
  readonly secrets: readonly string[];
}

export interface Rule {
  readonly text: string;
  readonly by: string | null;
  readonly request?: TeachRequest | undefined;
}

/** Stores a rule. Only the same wording counts as a repeat, since a one-word change may be a correction. */
export async function teach(scope: LessonScope, rule: Rule): Promise<TeachResult> {
  const { by, request } = rule;
  const text = cleanText(rule.text, scope.secrets);
  const error = textErrorOf(text);
  if (error) return error;

  return editLessons(scope, async (lessons): Promise<TeachResult> => {
    const earlier = request ? await lessons.taughtBy(request) : null;
    if (earlier !== null) return { type: 'saved', id: earlier, text };

    const rules = await lessons.rules();
    const duplicate = rules.find((each) => normalizeText(each.text) === normalizeText(text));
    if (duplicate) {
      await lessons.revise(duplicate.id, { ...duplicate, strength: duplicate.strength + 1 }, request);
      return { type: 'saved', id: duplicate.id, text: duplicate.text };
    }
    if (rules.length >= MAX_RULES) return { type: 'full' };
    const id = await lessons.add(lessonSchema.parse({ text, source: { type: 'rule', by } }), request);
    return { type: 'saved', id, text };
  });
}

/** Takes the id as a person types it: `7`, `#7` or `rule 7`. Forgetting twice returns the same result. */
export async function forget(scope: RepositoryScope, typed: string): Promise<ForgetResult> {
  const digits = /^(?:(?:rule|lesson) ?)?`?#?(\d{1,9})`?\.?$/i.exec(oneLine(typed))?.[1];
  if (!digits) return { type: 'no-id' };
  const id = Number(digits);
  return editLessons(scope, async (lessons): Promise<ForgetResult> => {
    await lessons.delete(id);
    return { type: id >= 1 && id <= (await lessons.lastId()) ? 'forgotten' : 'unknown', id };
  });
}

/** Every lesson is stored as one line, with secrets masked. */
export function cleanText(text: string, secrets: readonly string[]): string {
  return oneLine(masked(text, secrets));
}

export function textErrorOf(text: string): TextError | null {
  const { length } = [...text];
  if (length === 0) return { type: 'empty' };
  return length > MAX_LESSON_LENGTH ? { type: 'too-long', length } : null;
}
