import type { Finding } from '../core/task/finding.ts';
import type { Setback } from '../core/task/state.ts';
import { bullets, code, fenced, phrase } from './inert.ts';
import { paragraphs } from './text.ts';

export function describeFinding({ severity, path, line, title, detail }: Finding): string {
  const place = path ? ` ${code(line ? `${path}:${line}` : path)}` : '';
  return `**${severity}**${place}: ${phrase(title)}${detail ? ` — ${phrase(detail, 800)}` : ''}`;
}

export function summariseSetback(setback: Setback): string {
  switch (setback.type) {
    case 'failure':
      return phrase(setback.failure.summary, 500);
    case 'objections':
      return setback.objections
        .slice(0, 3)
        .map(({ check, finding }) => `The ${check} objected: ${phrase(finding.title)}`)
        .join('; ');
    case 'dispute':
      return `The coder disputed the test: ${phrase(setback.reason, 500)}`;
  }
}

export function detailSetback(setback: Setback): string {
  if (setback.type === 'objections')
    return bullets(setback.objections.map(({ check, finding }) => `${check}: ${describeFinding(finding)}`));
  const detail = setback.type === 'failure' && setback.failure.detail;
  return paragraphs(summariseSetback(setback), detail && fenced(detail, 4000));
}
