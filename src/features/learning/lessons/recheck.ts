import { posix } from 'node:path';
import type { Section } from '../../../agent/sections.ts';
import type { TreeFile } from '../../../lib/files.ts';
import type { RecallContext } from '../context.ts';
import { askForLessons, lessonFilesOf } from './ask.ts';
import type { LessonFile, StoredLesson } from './lesson.ts';
import { termsIn } from './lesson.ts';
import { editLessons } from './queries.ts';

const PROMPT = new URL('recheck.md', import.meta.url);
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_LISTED_FILES = 200;
/** A file that has lost this share of its lines counts as rewritten, whatever the lines were. */
const REWRITTEN_SHARE = 1 / 3;
const FILES_SHARE = 0.4;

/** Whether one of the lesson's files was deleted or rewritten, or has lost a line that shares a term with it. */
export async function mayBeStale({ text, files }: StoredLesson, context: RecallContext): Promise<boolean> {
  for (const file of files) if (await hasChanged(file, termsIn(text), context)) return true;
  return false;
}

async function hasChanged({ path, blobs }: LessonFile, terms: Set<string>, context: RecallContext): Promise<boolean> {
  const { history, trees } = context.mirror;
  const [file, blob] = [fileAt(path, context), blobs.at(-1)];
  if (file && blobs.includes(file.blob)) return false;
  if (!file || !blob || file.size > MAX_FILE_BYTES || !(await history.has(`${blob}^{blob}`))) return true;
  const before = linesOf(await trees.content({ mode: '100644', blob }));
  const lost = before.difference(linesOf(await context.files.read(path)));
  return lost.size > before.size * REWRITTEN_SHARE || !termsIn([...lost].join('\n')).isDisjointFrom(terms);
}

/** Asks the model whether the lesson is still true. Without an answer it returns false, and the lesson stays stored. */
export async function recheck(lesson: StoredLesson, context: RecallContext): Promise<boolean> {
  const { task, recallScope, warn } = context;
  const answer = await askForLessons(context, PROMPT, await sectionsFor(lesson, context));
  if (!answer.ok) {
    warn(`Lesson ${lesson.id} could not be checked again, and was left out. ${answer.reason}`);
    return false;
  }
  const [confirmed] = answer.lessons;
  // Only an answer about the default branch is saved. Any other branch may be an outsider's.
  if (recallScope.type === 'live' && context.start === task.state.pins?.trusted) {
    await saveAnswer(lesson, confirmed?.paths ?? null, context);
  }
  return confirmed !== undefined;
}

/** `paths` is null for a lesson that is no longer true. */
function saveAnswer(asked: StoredLesson, paths: readonly string[] | null, context: RecallContext): Promise<void> {
  return editLessons(context, async (lessons) => {
    const lesson = await lessons.get(asked.id);
    // Discard the answer if a person reworded the lesson during the model call.
    if (lesson?.text !== asked.text) return;
    if (paths === null) return void (await lessons.retire(lesson.id));
    const files = lessonFilesOf([...paths, ...lesson.files.map(({ path }) => path)], [context.files]);
    // Keep the old files if none of the paths exists, since a lesson without files would never be rechecked.
    if (files.length > 0) await lessons.revise(lesson.id, { ...lesson, files });
  });
}

async function sectionsFor({ text, files }: StoredLesson, context: RecallContext): Promise<Section[]> {
  const paths = files.map(({ path }) => path);
  const contents = await Promise.all(paths.map(async (path) => `### ${path}\n${await contentOf(path, context)}`));
  const names = new Set(paths.map((path) => posix.parse(path).name));
  const folders = new Set(['.', ...paths.map((path) => posix.dirname(path))]);
  const all = context.files.entries.map(({ path }) => path);
  const listed = new Set([
    ...all.filter((path) => names.has(posix.parse(path).name)),
    ...all.filter((path) => folders.has(posix.dirname(path))),
  ]);
  return [
    { tag: 'lesson', text },
    ...contents.map((content) => ({ tag: 'files', text: content, share: FILES_SHARE / contents.length })),
    { tag: 'listing', text: [...listed].slice(0, MAX_LISTED_FILES).join('\n') },
  ];
}

async function contentOf(path: string, context: RecallContext): Promise<string> {
  const file = fileAt(path, context);
  if (!file) return '(This file no longer exists.)';
  const bytes = file.size > MAX_FILE_BYTES ? null : await context.files.read(path);
  return bytes && !bytes.includes(0) ? bytes.toString() : '(This file exists, and is binary or too large to show.)';
}

function fileAt(path: string, { files }: RecallContext): TreeFile | undefined {
  return files.entries.find((file) => file.path === path);
}

function linesOf(content: Buffer | null): Set<string> {
  const lines = (content?.toString() ?? '').split('\n');
  return new Set(lines.map((line) => line.trim()).filter(Boolean));
}
