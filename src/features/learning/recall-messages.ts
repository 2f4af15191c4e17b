// Renders a task's recall: as prompt text for the model, and as Markdown for the pull request and the status comment.

import { count, oneLine, shortSha } from '../../lib/format.ts';
import { bullets, code, folded, phrase } from '../../messages/safe-markdown.ts';
import type { FailurePattern, Recall, RelatedWork } from './recall-types.ts';

const MAX_WORDS = 500;
/** One Chinese or Japanese character counts as half a word. So does every run of 15 characters without a space. */
const HALF_WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\S{15}/gu;
/** Sections are trimmed in this order. */
const SECTIONS = ['patterns', 'related', 'lessons'] as const;

type RelatedTask = Extract<RelatedWork, { type: 'task' }>;
const RESULTS: Record<RelatedTask['result'], string> = {
  merged: 'merged',
  edited: "merged with a person's edits",
  closed: 'rejected',
  delivered: 'not merged yet',
  failed: 'not finished',
};

/** Empty when nothing was recalled. */
export function recallPrompt({ lessons, related, patterns }: Recall): string {
  const sections = {
    'Lessons:': lessons.map(({ text, isRule }) => (isRule ? `A maintainer's rule: ${text}` : text)),
    'Related work:': related.map(describeRelated),
    'What went wrong in related tasks:': patterns.map(
      ({ summary, cause, tasks }) => `${count(tasks, 'task')}: ${summary}${cause ? ` Cause: ${cause}` : ''}`,
    ),
  };
  return Object.entries(sections)
    .filter(([, entries]) => entries.length > 0)
    .map(([heading, entries]) => [heading, ...entries.map((entry) => `- ${oneLine(entry)}`)].join('\n'))
    .join('\n\n');
}

function describeRelated(work: RelatedWork): string {
  const changed = work.paths.length > 0 ? ` Changed ${work.paths.join(', ')}` : '';
  if (work.type === 'commit') return `Commit ${shortSha(work.sha)}: ${work.subject}.${changed}`;
  return `Issue "${work.title}" (${effort(work)}).${work.subject ? ` Commit: ${work.subject}.` : ''}${changed}`;
}

function effort({ result, attempts, escalations }: RelatedTask): string {
  const escalated = escalations > 0 ? [count(escalations, 'escalation')] : [];
  return [RESULTS[result], count(attempts, 'attempt'), ...escalated].join(', ');
}

function countWords(text: string): number {
  return (text.match(/\S+/g)?.length ?? 0) + (text.match(HALF_WORD)?.length ?? 0) / 2;
}

/** Drops whole entries, each section's worst first, until the prompt text fits. */
export function trimToWordLimit(recall: Recall): Recall {
  let kept = recall;
  for (const section of SECTIONS) {
    while (kept[section].length > 0 && countWords(recallPrompt(kept)) > MAX_WORDS) {
      kept = { ...kept, [section]: kept[section].slice(0, -1) };
    }
  }
  return kept;
}

/** Null when nothing was recalled. */
export function describeRecall(recall: Recall | null): string | null {
  if (!recall) return null;
  const { lessons, related, patterns, likelyFiles, specialist } = recall;
  const entries = [
    ...(specialist ? [`Specialist: ${code(specialist.name)}`] : []),
    ...lessons.map(({ id, text, isRule }) => `${isRule ? 'Rule' : 'Lesson'} ${id}: ${phrase(text, 2000)}`),
    ...related.map((work) =>
      work.type === 'commit'
        ? `Commit ${code(shortSha(work.sha))}: ${phrase(work.subject)}`
        : `Task: ${phrase(work.title)} (${effort(work)})`,
    ),
    ...patterns.map((pattern) => `Pattern in ${describePattern(pattern)}`),
    ...(likelyFiles.length > 0 ? [`Likely files: ${likelyFiles.map((path) => code(path)).join(', ')}`] : []),
  ];
  return entries.length > 0 ? folded('What was recalled', bullets(entries, entries.length)) : null;
}

/** Reports recurring failures to maintainers, who can often fix the cause permanently. */
export function patternNotices(recall: Recall | null): string[] {
  return (recall?.patterns ?? [])
    .filter(({ isNews }) => isNews)
    .map(
      (pattern) =>
        `🔁 The same failure occurred in ${describePattern(pattern)} A rule may help: \`/agent remember <rule>\`.`,
    );
}

function describePattern({ summary, cause, tasks }: FailurePattern): string {
  return `${count(tasks, 'related task')}: ${phrase(summary)}${cause ? ` Likely cause: ${phrase(cause)}` : ''}`;
}
