// The lists of what a task tried, and why each try failed.
import type { Failure } from '../core/task/evidence.ts';
import type { Attempt, Candidate, State } from '../core/task/state.ts';
import { count, paragraphs } from '../lib/format.ts';
import { summariseAttemptFailure } from './findings.ts';
import { code, phrase } from './safe-markdown.ts';

const MAX_LISTED_ATTEMPTS = 10;

/** Lists the attempts that have ended, then the one that the stop interrupted. Null if there is neither. */
export function whatWasTried({ attempts, candidate, deadlock }: State): string | null {
  const current = deadlock
    ? describeAttempt({ candidate, cause: deadlock.cause, reflection: null })
    : candidate && describeUnfinished(candidate);
  const lines = [...attempts.map(describeAttempt), ...(current ? [current] : [])];
  if (lines.length === 0) return null;
  const left = lines.length - MAX_LISTED_ATTEMPTS;
  return paragraphs(
    left > 0 ? `What was tried, after ${count(left, 'earlier attempt')}:` : 'What was tried:',
    numbered(lines).slice(-MAX_LISTED_ATTEMPTS).join('\n'),
  );
}

/** Lists the tests with which `reproduce` failed. Null if it kept no list. */
export function testsTried({ submissions = [] }: Failure): string | null {
  const lines = submissions.map(({ summary, reason }) => `${sentence(summary)}${phrase(reason, 1000)}`);
  return lines.length > 0 ? paragraphs('The tests that were tried:', numbered(lines).join('\n')) : null;
}

function describeAttempt({
  candidate,
  cause,
  reflection,
}: Pick<Attempt, 'candidate' | 'cause' | 'reflection'>): string {
  const likelyCause = reflection ? ` Likely cause: ${phrase(reflection, 600)}` : '';
  return `${sentence(candidate?.change.title ?? '')}${withFullStop(summariseAttemptFailure(cause))}${likelyCause}`;
}

function describeUnfinished({ change, verdicts }: Candidate): string | null {
  // The candidate of a review is a person's own change, and has no title.
  if (!change.title) return null;
  const passed = Object.entries(verdicts).flatMap(([check, { status }]) => (status === 'passed' ? code(check) : []));
  const reach = passed.length > 0 ? `It had passed ${passed.join(', ')}` : 'It had passed no check yet';
  return `${sentence(change.title)}${reach} when the task stopped.`;
}

function sentence(text: string): string {
  const shown = phrase(text);
  return shown && `${withFullStop(shown)} `;
}

function withFullStop(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

function numbered(lines: readonly string[]): string[] {
  return lines.map((line, i) => `${i + 1}. ${line}`);
}
