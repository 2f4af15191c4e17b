import { count, exactLine, headAndTail, oneLine, paragraphs } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import type { Line } from './checklist.ts';

const MARKS: Record<Line['status'], string> = { ok: '✓', warning: '!', problem: '✗', skipped: '–' };
const MAX_DETAIL_BYTES = 1500;

export interface Report {
  readonly repository: string;
  /** What a bug report needs to know of the installation, such as the versions. */
  readonly about: Readonly<Record<'redgreen' | 'node' | 'platform' | 'github', string>>;
  readonly isInterrupted: boolean;
  readonly lines: readonly Line[];
}

export function hasPassed({ lines, isInterrupted }: Report): boolean {
  return !isInterrupted && lines.every(({ status }) => status !== 'problem');
}

export function reportJson(unmasked: Report, secrets: readonly string[]): string {
  const report = masked(unmasked, secrets);
  const { repository, about, isInterrupted: interrupted, lines } = report;
  const checks = lines.map(({ subject, status, finding, cure = null, detail = null }) => {
    return { subject, status, finding, cure, detail };
  });
  return JSON.stringify({ passed: hasPassed(report), interrupted, repository, ...about, checks });
}

export function reportText(unmasked: Report, secrets: readonly string[]): string {
  const report = masked(unmasked, secrets);
  const { repository, about, lines } = report;
  const width = Math.max(...lines.map(({ subject }) => subject.length));
  const tried = lines.filter(({ status }) => status !== 'skipped');
  const skipped = Map.groupBy(
    lines.filter(({ status }) => status === 'skipped'),
    ({ finding }) => finding,
  );
  const notChecked = [...skipped].map(
    ([reason, group]) => `${MARKS.skipped} ${group.map(({ subject }) => subject).join(', ')}: ${oneLine(reason)}`,
  );
  return paragraphs(
    `Self-test of ${repository} on ${about.github}\nRedgreen ${about.redgreen}, Node ${about.node}, ${about.platform}`,
    tried.map((line) => row(line, width)).join('\n'),
    notChecked.length > 0 && ['Not checked:', ...notChecked].join('\n'),
    verdict(report),
  );
}

function row({ subject, status, finding, cure, detail }: Line, width: number): string {
  const quoted = detail ? headAndTail(detail, MAX_DETAIL_BYTES).trim().split('\n') : [];
  const below = [...quoted.map((line) => `> ${exactLine(line.trimEnd())}`), ...(cure ? [`→ ${oneLine(cure)}`] : [])];
  const head = `${MARKS[status]} ${subject.padEnd(width)}  `;
  return [head + oneLine(finding), ...below].join(`\n${' '.repeat(head.length)}`);
}

function verdict(report: Report): string {
  const total = (wanted: Line['status']): number => report.lines.filter(({ status }) => status === wanted).length;
  const totals = [
    `${total('ok')} passed`,
    total('problem') > 0 && count(total('problem'), 'problem'),
    total('warning') > 0 && count(total('warning'), 'warning'),
    total('skipped') > 0 && `${total('skipped')} not checked`,
  ];
  const word = report.isInterrupted ? 'Interrupted' : hasPassed(report) ? 'Ready' : 'Not ready';
  return `${word}: ${totals.filter(Boolean).join(', ')}.`;
}
