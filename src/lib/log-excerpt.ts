// Shortens a log to what explains a failure.
import { shorten } from './text.ts';

const GAP = '[…]';
const MAX_LINE_LENGTH = 300;
const ERROR =
  /(?:error|exception)\b|\b(?:ERR!|fail(?:ed|ure)?|fatal|panic(?:ked)?|traceback|segmentation fault|not ok)(?!\w)/i;
const NO_ERROR = /\b(?:0|no) (?:errors?|fail)|\b(?:errors?|failed|failures?)"?[=:] ?(?:0|null|none|false)\b/i;
const FRAME = /^\s+\S|^#\d|^Caused by/;
/** The lines that are kept around an error. A stack trace extends those after it. */
const CONTEXT = { before: 2, after: 3, frames: 25 };
/** How many distinct errors are considered at each end of the log. */
const ERRORS_AT_EACH_END = 20;
/** The start often gives the command and the versions, and the end the result. */
const SHARES = { start: 0.1, end: 0.25 };

export function hasError(text: string): boolean {
  return text.split('\n').some(isError);
}

/** At most `limit` characters: the log's end, its errors with their stack traces, and its start. Gaps are marked. */
export function logExcerpt(log: string, limit: number): string {
  if (log.length <= limit) return log;
  const lines = log.trimEnd().split('\n');
  const width = Math.min(Math.max(MAX_LINE_LENGTH, Math.floor(limit / lines.length) - 2 * GAP.length), limit / 2);
  const kept = new Map<number, string>();
  let left = limit - GAP.length;
  /** Keeps lines from `first` towards `last`, until the next would exceed the allowance. */
  const keep = (first: number, last: number, allowance: number): void => {
    const [step, floor] = [first <= last ? 1 : -1, Math.max(left - allowance, 0)];
    for (let i = first; i !== last + step; i += step) {
      if (kept.has(i)) continue;
      const line = shorten(lines[i] ?? '', Math.floor(width));
      const cost = line.length + 1 + (kept.has(i - 1) || kept.has(i + 1) ? 0 : GAP.length + 1);
      if (left - cost < floor) return;
      kept.set(i, line);
      left -= cost;
    }
  };

  const end = lines.length - 1;
  keep(end, 0, limit * SHARES.end);
  for (const at of errorLines(lines)) {
    keep(at, endOfTrace(lines, at), left / 2);
    if (kept.has(at)) keep(at, Math.max(at - CONTEXT.before, 0), left / 8);
  }
  keep(0, end, limit * SHARES.start);
  keep(end, 0, left);
  const shown = [...kept]
    .sort(([a], [b]) => a - b)
    .flatMap(([i, line]) => (i === 0 || kept.has(i - 1) ? line : [GAP, line]));
  return [...shown, ...(kept.has(end) ? [] : [GAP])].join('\n').slice(0, limit);
}

function isError(line: string): boolean {
  return ERROR.test(line) && !NO_ERROR.test(line);
}

/**
 * Returns the errors, once each if they differ only in numbers. Those with a stack trace come first. The last is often
 * the fatal one and the first the cause, so they are taken from both ends in turn.
 */
function errorLines(lines: readonly string[]): number[] {
  const byWording = new Map<string, number>();
  for (const [i, line] of lines.entries())
    if (isError(line)) byWording.set(line.slice(0, MAX_LINE_LENGTH).replaceAll(/[\da-f]*\d[\da-f]*/g, '0'), i);
  const distinct = [...byWording.values()];
  const fromBothEnds = (all: readonly number[]): number[] =>
    all.slice(0, ERRORS_AT_EACH_END).flatMap((first, i) => [all.at(-1 - i) ?? first, first]);
  const traced = distinct.filter((at) => FRAME.test(lines[at + 1] ?? ''));
  return [...new Set([...fromBothEnds(traced), ...fromBothEnds(distinct)])];
}

function endOfTrace(lines: readonly string[], at: number): number {
  const frames = lines.slice(at + 1, at + CONTEXT.frames).findIndex((line) => !FRAME.test(line));
  return Math.min(at + (frames === -1 ? CONTEXT.frames : Math.max(frames + 1, CONTEXT.after)), lines.length - 1);
}
