import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { z } from 'zod';
import { converse } from '../../../agent/converse.ts';
import type { Model } from '../../../agent/model/types.ts';
import { render, type Section } from '../../../agent/sections.ts';
import type { TreeFiles } from '../../../lib/files.ts';
import { masked } from '../../../lib/redact.ts';
import { type LessonFile, MAX_LESSON_FILES } from './lesson.ts';

const MAX_LESSONS = 3;
const MAX_TURNS = 4;
/** This is far above a lesson's limit, so that secrets are masked before the length is judged. */
const MAX_TEXT = 10_000;

const resultSchema = z.object({
  lessons: z
    .array(z.object({ text: z.string().max(MAX_TEXT), paths: z.array(z.string()).max(MAX_LESSON_FILES) }))
    .max(MAX_LESSONS),
});

export type Answer =
  ({ readonly ok: true } & z.infer<typeof resultSchema>) | { readonly ok: false; readonly reason: string };

export interface AskDeps {
  readonly model: Model;
  readonly secrets: readonly string[];
  readonly signal: AbortSignal;
}

/** Asks the model for lessons. Its only tool is `submit`, so it needs no sandbox. */
export async function askForLessons(deps: AskDeps, prompt: URL, sections: readonly Section[]): Promise<Answer> {
  const { model, secrets, signal } = deps;
  const conclusion = await converse({
    instructions: (await readFile(prompt, 'utf8')).trim(),
    task: render(model, masked(sections, secrets)),
    tools: [],
    result: resultSchema,
    maxTurns: MAX_TURNS,
    model,
    signal,
  });
  return conclusion.status === 'submitted'
    ? { ok: true, ...conclusion.result }
    : { ok: false, reason: conclusion.reason };
}

/** Returns the paths that exist in the first tree, each with its blobs from all the trees. */
export function lessonFilesOf(paths: readonly string[], trees: readonly TreeFiles[]): LessonFile[] {
  const files = [...new Set(paths.map((path) => posix.normalize(path.trim())))].flatMap((path) => {
    const blobs = trees.map(({ entries }) => entries.find((file) => file.path === path)?.blob);
    return blobs[0] ? { path, blobs: [...new Set(blobs.filter((blob) => blob !== undefined))] } : [];
  });
  return files.slice(0, MAX_LESSON_FILES);
}
