import { z } from 'zod';
import { masked } from '../../../lib/redact.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import { isRule, type Lesson, lessonSchema, MAX_LEARNED, MAX_RULES, normalizeText } from './lesson.ts';
import { describeTextError, type ImportCounts, limitReached, skippedEntry } from './messages.ts';
import { editLessons, Lessons } from './queries.ts';
import { cleanText, type LessonScope, textErrorOf } from './teach.ts';

const FORMAT = 'redgreen-lessons';
const VERSION = 1;
const MAX_ENTRIES = MAX_RULES + MAX_LEARNED;
export const MAX_EXPORT_BYTES = 32 * 1024 * 1024;

const fileSchema = z.object({ format: z.literal(FORMAT), version: z.int().positive(), lessons: z.unknown() });

/** Exports the current lessons as JSON, oldest first. */
export async function exportLessons(scope: LessonScope): Promise<string> {
  const lessons = (await new Lessons(scope).all()).toSorted((a, b) => a.id - b.id);
  return JSON.stringify({ format: FORMAT, version: VERSION, lessons: masked(lessons, scope.secrets) }, null, 2);
}

/** Returns the entries of an exported file, not yet validated. Error messages call the file `name`. */
export function readExport(text: string, name: string): unknown[] {
  const file = fileSchema.safeParse(parseJson(text, name)).data;
  if (file && file.version > VERSION) {
    throw new UsageError(`${name} has version ${file.version}, and this release reads ${VERSION}. Upgrade Redgreen.`);
  }
  if (!Array.isArray(file?.lessons)) {
    throw new UsageError(
      `${name} is not what \`redgreen learnings export\` writes. It needs "format": "${FORMAT}", "version": ${VERSION} and a list of "lessons".`,
    );
  }
  if (file.lessons.length > MAX_ENTRIES) {
    throw new UsageError(`${name} has more than the ${MAX_ENTRIES} entries that a repository can store. Remove some.`);
  }
  return file.lessons;
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // Report only the position: the parser's message quotes the file, which may be the wrong one and hold secrets.
    const position = /line \d+ column \d+/.exec(String(error))?.[0];
    throw new UsageError(`${name} is not valid JSON${position ? ` at ${position}` : ''}. Fix it, or export it again.`);
  }
}

/** Adds the entries under new ids. Lessons that the repository already has are left alone, so a repeat is harmless. */
export function importLessons(scope: LessonScope, entries: readonly unknown[]): Promise<ImportCounts> {
  const valid = entries.flatMap((entry, index) => {
    const read = readEntry(entry, scope.secrets);
    if (!read.ok) scope.warn(skippedEntry(index, read.reason));
    return read.ok ? { index, lesson: read.lesson } : [];
  });
  return editLessons(scope, async (lessons) => {
    const current = await lessons.all();
    const known = new Set(current.map(identityOf));
    const rules = current.filter(isRule).length;
    const remaining = { rules: MAX_RULES - rules, lessons: MAX_LEARNED - (current.length - rules) };
    const counts = { added: 0, known: 0 };
    for (const { index, lesson } of valid) {
      const kind = isRule(lesson) ? 'rules' : 'lessons';
      if (known.has(identityOf(lesson))) counts.known += 1;
      else if (remaining[kind] <= 0) scope.warn(skippedEntry(index, limitReached(kind)));
      else {
        await lessons.add(lesson);
        known.add(identityOf(lesson));
        remaining[kind] -= 1;
        counts.added += 1;
      }
    }
    return { ...counts, skipped: entries.length - counts.added - counts.known };
  });
}

function identityOf(lesson: Lesson): string {
  return `${isRule(lesson)} ${normalizeText(lesson.text)}`;
}

function readEntry(
  entry: unknown,
  secrets: readonly string[],
): { ok: true; lesson: Lesson } | { ok: false; reason: string } {
  const parsed = lessonSchema.safeParse(entry);
  // The masked entry is validated again, since a mask can be longer than its secret.
  const { data, error } = parsed.success ? lessonSchema.safeParse(masked(parsed.data, secrets)) : parsed;
  if (!data) {
    const { path = [], message } = error?.issues[0] ?? {};
    return { ok: false, reason: `${path.length > 0 ? `"${path.join('.')}": ` : ''}${message}.` };
  }
  const text = cleanText(data.text, secrets);
  const textError = textErrorOf(text);
  return textError ? { ok: false, reason: describeTextError(textError) } : { ok: true, lesson: { ...data, text } };
}
