import type { Finding } from '../core/task/evidence.ts';
import type { AttemptFailure } from '../core/task/state.ts';
import { paragraphs } from '../lib/format.ts';
import { bullets, code, fenced, phrase } from './safe-markdown.ts';

export function describeFinding({ severity, path, line, title, detail }: Finding): string {
  const place = path ? ` ${code(line ? `${path}:${line}` : path)}` : '';
  return `**${severity}**${place}: ${phrase(title)}${detail ? ` — ${phrase(detail, 800)}` : ''}`;
}

/** `quote` prepares a model's or a program's words, by default for Markdown. */
export function summariseAttemptFailure(cause: AttemptFailure, quote: typeof phrase = phrase): string {
  switch (cause.type) {
    case 'failure':
      return quote(cause.failure.summary, 500);
    case 'objections':
      return cause.objections
        .slice(0, 3)
        .map(({ check, finding }) => `The ${check} objected: ${quote(finding.title)}`)
        .join('; ');
    case 'dispute':
      return `The coder disputed the test: ${quote(cause.reason, 500)}`;
    case 'weak-test':
      return `The test proved nothing. ${quote(cause.reason, 500)}`;
  }
}

export function detailAttemptFailure(cause: AttemptFailure): string {
  if (cause.type === 'objections')
    return bullets(cause.objections.map(({ check, finding }) => `${check}: ${describeFinding(finding)}`));
  const detail = cause.type === 'failure' && cause.failure.detail;
  return paragraphs(summariseAttemptFailure(cause), detail && fenced(detail, 4000));
}
