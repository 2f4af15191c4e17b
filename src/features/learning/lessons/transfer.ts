import { z } from 'zod';
import { masked } from '../../../lib/mask.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import { entryOf, isRule, type Lesson, lessonSchema, MAX_LEARNED, MAX_RULES, normalizeText } from './lesson.ts';
import { describeTextError, type ImportCounts, limitReached, skippedEntry } from './messages.ts';
import { cleanText, type LessonScope, textErrorOf } from './teach.ts';

const FORMAT = 'redgreen-lessons';
const VERSION = 1;
const MAX_ENTRIES = MAX_RULES + MAX_LEARNED;
export const MAX_EXPORT_BYTES = 32 * 1024 * 1024;

const fileSchema = z.object({ format: z.literal(FORMAT), version: z.int().positive(), lessons: z.unknown() });

/** The lessons that stand, oldest first. */
export async function exportLessons({ store, repositoryId, secrets, warn }: LessonScope): Promise<string> {
  const lessons = (await store.lessons.all(repositoryId, warn)).toSorted((a, b) => a.id - b.id);
  return JSON.stringify({ format: FORMAT, version: VERSION, lessons: masked(lessons, secrets) }, null, 2);
}

/** The entries of an exported file, each still to be checked. `name` is what an error calls the file. */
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
    throw new UsageError(`${name} has more than the ${MAX_ENTRIES} entries that a repository keeps. Remove some.`);
  }
  return file.lessons;
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, which may be the wrong one and hold secrets.
    const place = /line \d+ column \d+/.exec(String(error))?.[0];
    throw new UsageError(`${name} is not valid JSON${place ? ` at ${place}` : ''}. Mend it, or export it again.`);
  }
}

/** Adds the entries under new ids. One that the repository has already is left as it is, so a repeat changes nothing. */
export function importLessons(notebook: LessonScope, entries: readonly unknown[]): Promise<ImportCounts> {
  const { store, repositoryId, secrets, warn } = notebook;
  return store.transaction(async ({ lessons }) => {
    await lessons.lock(repositoryId);
    const standing = await lessons.all(repositoryId, warn);
    const known = new Set(standing.map(identityOf));
    const rules = standing.filter(isRule).length;
    const room = { rules: MAX_RULES - rules, lessons: MAX_LEARNED - (standing.length - rules) };
    const tally = { added: 0, known: 0 };
    const readable = entries.flatMap((entry, index) => {
      const read = readEntry(entry, secrets);
      if (!read.ok) warn(skippedEntry(index, read.reason));
      return read.ok ? { index, lesson: read.lesson } : [];
    });

    for (const { index, lesson } of readable) {
      const shelf = isRule(lesson) ? 'rules' : 'lessons';
      if (known.has(identityOf(lesson))) tally.known += 1;
      else if (room[shelf] <= 0) warn(skippedEntry(index, limitReached(shelf)));
      else {
        await lessons.add(repositoryId, entryOf(lesson));
        known.add(identityOf(lesson));
        room[shelf] -= 1;
        tally.added += 1;
      }
    }
    return { ...tally, skipped: entries.length - tally.added - tally.known };
  });
}

function identityOf(lesson: Lesson): string {
  return `${isRule(lesson)} ${normalizeText(lesson.text)}`;
}

function readEntry(
  entry: unknown,
  secrets: readonly string[],
): { ok: true; lesson: Lesson } | { ok: false; reason: string } {
  const given = lessonSchema.safeParse(entry);
  // Checked again, since a mask can be longer than its secret.
  const { data, error } = given.success ? lessonSchema.safeParse(masked(given.data, secrets)) : given;
  if (!data) {
    const { path = [], message } = error?.issues[0] ?? {};
    return { ok: false, reason: `${path.length > 0 ? `"${path.join('.')}": ` : ''}${message}.` };
  }
  const text = cleanText(data.text, secrets);
  const fault = textErrorOf(text);
  return fault ? { ok: false, reason: describeTextError(fault) } : { ok: true, lesson: { ...data, text } };
}
