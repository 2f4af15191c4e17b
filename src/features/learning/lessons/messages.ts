// The replies to `remember`, `forget`, `learnings` and `import`, and to an edit in the dashboard.

import { count, oneLine, paragraphs } from '../../../lib/format.ts';
import { bullets, code, phrase } from '../../../messages/safe-markdown.ts';
import { isRule, type LessonSource, MAX_LESSON_LENGTH, MAX_RULES, type StoredLesson } from './lesson.ts';

/** This fits the longest lesson in any script. */
const TEXT_BYTES = 2000;
/** This leaves space in the same comment for the repository's facts. */
const LIST_BYTES = 40_000;
const MAX_LISTED_LESSONS = 30;

export type TextError = { readonly type: 'empty' } | { readonly type: 'too-long'; readonly length: number };
export type TeachResult =
  { readonly type: 'saved'; readonly id: number; readonly text: string } | { readonly type: 'full' } | TextError;
export type ForgetResult = { readonly type: 'forgotten' | 'unknown'; readonly id: number } | { readonly type: 'no-id' };
type RefusedEdit =
  { readonly type: 'conflict' | 'gone' | 'full' } | { readonly type: 'duplicate'; readonly id: number } | TextError;
export type EditResult =
  | { readonly type: 'changed'; readonly before: string | null; readonly after: string | null }
  | { readonly type: 'unchanged' }
  | RefusedEdit;

export interface ImportCounts {
  readonly added: number;
  readonly known: number;
  readonly skipped: number;
}

/** How commands are spelled and user text is escaped, which differs between a comment and a terminal. */
export interface ReplyStyle {
  readonly prefix: string;
  readonly list: string;
  show(text: string): string;
}
export const COMMENT: ReplyStyle = { prefix: '/agent', list: 'learnings', show: (text) => phrase(text, TEXT_BYTES) };
export const TERMINAL: ReplyStyle = { prefix: 'redgreen learnings', list: 'list', show: oneLine };

export const LEARNING_IS_OFF = 'Tasks do not use lessons or rules while `agent.yml` says `learning: false`.';

const SOURCES: Record<LessonSource['type'], string> = {
  rule: 'taught',
  reflection: 'from a failed attempt',
  review: 'from a review',
  edit: "from a person's edits",
  rejection: 'from a rejection',
};

export function describeTextError(error: TextError): string {
  return error.type === 'empty'
    ? 'It has no text.'
    : `It has ${count(error.length, 'character')}, and the limit is ${MAX_LESSON_LENGTH}. Shorten it, or split it up.`;
}

export function describeTeaching(result: TeachResult, { prefix, show }: ReplyStyle): string {
  switch (result.type) {
    case 'saved':
      return paragraphs(
        `Saved as rule ${result.id}: ${show(result.text)}`,
        `\`${prefix} forget ${result.id}\` removes it.`,
      );
    case 'empty':
      return `Put the rule after the command: \`${prefix} remember <rule>\`.`;
    case 'too-long':
      return `The rule was not saved. ${describeTextError(result)}`;
    case 'full':
      return `The rule was not saved: this repository has ${MAX_RULES}, which is the limit. Remove one with \`${prefix} forget <id>\`.`;
  }
}

export function describeForgetting(result: ForgetResult, { prefix, list }: ReplyStyle): string {
  const where = `\`${prefix} ${list}\` shows the ids.`;
  switch (result.type) {
    case 'forgotten':
      return `Rule or lesson ${result.id} was removed. Later tasks will not use it.`;
    case 'unknown':
      return `This repository has no rule or lesson ${result.id}. ${where}`;
    case 'no-id':
      return `Put one id after the command: \`${prefix} forget <id>\`. ${where}`;
  }
}

export function describeRefusedEdit(result: RefusedEdit, id: number): string {
  switch (result.type) {
    case 'conflict':
      return `Nothing was changed, since someone else has edited lesson ${id}. Compare their text with yours, then try again.`;
    case 'gone':
      return `This repository has no lesson ${id}. It may have been deleted.`;
    case 'duplicate':
      return `The lesson was not restored, since rule ${result.id} says the same.`;
    case 'full':
      return `The rule was not restored: this repository has ${MAX_RULES}, which is the limit. Delete one first.`;
    case 'empty':
    case 'too-long':
      return `The lesson was not saved. ${describeTextError(result)}`;
  }
}

/** For `/agent learnings`: the rules and the latest lessons, as many as fit in one comment. */
export function lessonsComment(lessons: readonly StoredLesson[]): string {
  if (lessons.length === 0) return noLessons(COMMENT);
  const entries: string[] = [];
  let bytes = 0;
  for (const lesson of lessons.slice(0, lessons.filter(isRule).length + MAX_LISTED_LESSONS)) {
    const entry = `**${nameOf(lesson)}:** ${COMMENT.show(lesson.text)} (${originOf(lesson, code)})`;
    bytes += Buffer.byteLength(entry);
    if (bytes <= LIST_BYTES) entries.push(entry);
  }
  const more = lessons.length - entries.length;
  return paragraphs(
    bullets(entries, entries.length),
    more > 0 && `And ${more.toLocaleString('en')} more, which the operator can list with \`redgreen learnings list\`.`,
    '`/agent forget <id>` removes one.',
  );
}

export function lessonsListing(lessons: readonly StoredLesson[]): string {
  const lines = lessons.map((lesson) => `${nameOf(lesson)}: ${oneLine(lesson.text)} (${originOf(lesson, oneLine)})`);
  return lines.join('\n') || noLessons(TERMINAL);
}

export function describeImport({ added, known, skipped }: ImportCounts): string {
  return `Imported ${added}. Already known: ${known}. Skipped: ${skipped}.`;
}

export function skippedEntry(index: number, reason: string): string {
  return `Entry ${index + 1} was skipped. ${reason}`;
}

export function limitReached(kind: 'rules' | 'lessons'): string {
  return `The repository has reached its limit of ${kind}. Forget some first.`;
}

export function unknownRepository(id: string): string {
  return `The database has no data for repository ${id} yet. Check the id if you expected otherwise.`;
}

function noLessons({ prefix }: ReplyStyle): string {
  return `This repository has no rules or lessons yet. To teach one: \`${prefix} remember <rule>\`.`;
}

export function nameOf(lesson: StoredLesson): string {
  return `${isRule(lesson) ? 'Rule' : 'Lesson'} ${lesson.id}`;
}

export function originOf({ source, files, strength }: StoredLesson, quote: (name: string) => string): string {
  const { type, by, pull } = source;
  return [
    `${SOURCES[type]}${by ? ` by ${quote(by)}` : ''}${pull ? ` in pull request ${pull}` : ''}`,
    ...(strength > 1 ? [count(strength, 'time')] : []),
    ...(files.length > 0 ? [`depends on ${files.map(({ path }) => quote(path)).join(', ')}`] : []),
  ].join('; ');
}
