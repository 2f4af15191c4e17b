import { posix } from 'node:path';
import type { Section } from '../../../agent/sections.ts';
import type { TreeFile } from '../../../lib/files.ts';
import type { RecallContext } from '../context.ts';
import { askForLessons, lessonFilesOf } from './ask.ts';
import type { LessonFile, StoredLesson } from './lesson.ts';
import { entryOf, termsIn } from './lesson.ts';

const PROMPT = new URL('recheck.md', import.meta.url);
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_LISTED = 200;
/** A file that has lost this share of its lines is rewritten, whatever they said. */
const REWRITTEN_FROM = 1 / 3;
const FILES_SHARE = 0.4;

/** Whether a file that it rests on is gone or rewritten, or has lost a line that shares a term with it. */
export async function isInDoubt({ text, files }: StoredLesson, scene: RecallContext): Promise<boolean> {
  for (const ground of files) if (await isShaken(ground, termsIn(text), scene)) return true;
  return false;
}

async function isShaken({ path, blobs }: LessonFile, terms: Set<string>, scene: RecallContext): Promise<boolean> {
  const { history, trees } = scene.mirror;
  const [file, blob] = [fileAt(path, scene), blobs.at(-1)];
  if (file && blobs.includes(file.blob)) return false;
  if (!file || !blob || file.size > MAX_FILE_BYTES || !(await history.has(`${blob}^{blob}`))) return true;
  const before = linesOf(await trees.content({ mode: '100644', blob }));
  const lost = before.difference(linesOf(await scene.files.read(path)));
  return lost.size > before.size * REWRITTEN_FROM || !termsIn([...lost].join('\n')).isDisjointFrom(terms);
}

/** Asks whether it still holds. False too when there is no answer, and the lesson then stays for another time. */
export async function recheck(lesson: StoredLesson, scene: RecallContext): Promise<boolean> {
  const { task, recallScope, warn } = scene;
  const answer = await askForLessons(scene, PROMPT, await sectionsFor(lesson, scene));
  if (!answer.ok) {
    warn(`Lesson ${lesson.id} could not be checked again, and was left out. ${answer.reason}`);
    return false;
  }
  const [held] = answer.lessons;
  // What is so on one branch, which may be an outsider's, is not yet so for the repository.
  if (recallScope.type === 'live' && scene.start === task.state.pins?.trusted) {
    await keepAnswer(lesson, held?.paths ?? null, scene);
  }
  return held !== undefined;
}

/** `paths` is null for a lesson that no longer holds. */
function keepAnswer(asked: StoredLesson, paths: readonly string[] | null, scene: RecallContext): Promise<void> {
  const { task, store, files, warn } = scene;
  return store.transaction(async ({ lessons }) => {
    await lessons.lock(task.repositoryId);
    const lesson = await lessons.get(task.repositoryId, asked.id, warn);
    // A person may have reworded it while the model was thinking, and the answer is not about their words.
    if (lesson?.text !== asked.text) return;
    if (paths === null) return void (await lessons.retire(task.repositoryId, lesson.id));
    const grounds = lessonFilesOf([...paths, ...lesson.files.map(({ path }) => path)], [files]);
    // With no file left to rest on, it would never be checked again.
    if (grounds.length > 0) await lessons.revise(task.repositoryId, lesson.id, entryOf({ ...lesson, files: grounds }));
  });
}

async function sectionsFor({ text, files }: StoredLesson, scene: RecallContext): Promise<Section[]> {
  const paths = files.map(({ path }) => path);
  const contents = await Promise.all(paths.map(async (path) => `### ${path}\n${await contentOf(path, scene)}`));
  const names = new Set(paths.map((path) => posix.parse(path).name));
  const folders = new Set(['.', ...paths.map((path) => posix.dirname(path))]);
  const all = scene.files.entries.map(({ path }) => path);
  const listed = new Set([
    ...all.filter((path) => names.has(posix.parse(path).name)),
    ...all.filter((path) => folders.has(posix.dirname(path))),
  ]);
  return [
    { tag: 'lesson', text },
    ...contents.map((content) => ({ tag: 'files', text: content, share: FILES_SHARE / contents.length })),
    { tag: 'listing', text: [...listed].slice(0, MAX_LISTED).join('\n') },
  ];
}

async function contentOf(path: string, scene: RecallContext): Promise<string> {
  const file = fileAt(path, scene);
  if (!file) return '(This file no longer exists.)';
  const bytes = file.size > MAX_FILE_BYTES ? null : await scene.files.read(path);
  return bytes && !bytes.includes(0) ? bytes.toString() : '(This file exists, and is binary or too large to show.)';
}

function fileAt(path: string, { files }: RecallContext): TreeFile | undefined {
  return files.entries.find((file) => file.path === path);
}

function linesOf(content: Buffer | null): Set<string> {
  const lines = (content?.toString() ?? '').split('\n');
  return new Set(lines.map((line) => line.trim()).filter(Boolean));
}
