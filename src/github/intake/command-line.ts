import { asSeen } from '../../report/frozen-text.ts';

const COMMAND = /^[ \u00a0]{0,3}\/agent(?:[ \t\u00a0]+(\S+))?(?=\s|$)/i;
const FENCE = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}|~{3,})(.*)$/;
const RAW_OPEN = /<(?:pre|code|blockquote)[\s>]/gi;
const RAW_CLOSE = /<\/(?:pre|code|blockquote)>/gi;

export interface CommandLine {
  /** In lower case, and not yet known to be a command's. */
  readonly name: string;
  /** The rest of the comment. */
  readonly words: string | null;
}

interface Fence {
  readonly run: string;
  /** How far in a line may stand and still close it. */
  readonly indent: number;
}

/** The first `/agent` that starts a line outside quotes and code. */
export function findCommand(comment: string | null | undefined): CommandLine | null {
  const lines = asSeen(comment).split('\n');
  let fence: Fence | null = null;
  let depth = 0;
  for (const [i, line] of lines.entries()) {
    const match = fence === null && depth === 0 ? COMMAND.exec(line) : null;
    if (match) {
      const name = (match[1] ?? 'help')
        .toLowerCase()
        .slice(0, 50)
        .replace(/[.,:;!?]+$/, '');
      return { name, words: [line.slice(match[0].length), ...lines.slice(i + 1)].join('\n').trim() || null };
    }
    fence = fenceAfter(line, fence);
    if (fence === null) depth = rawDepthAfter(line, depth);
  }
  return null;
}

function fenceAfter(line: string, open: Fence | null): Fence | null {
  const [, lead = '', run, rest = ''] = FENCE.exec(line.slice(0, 500)) ?? [];
  if (!run) return open;
  const indent = lead.replaceAll('\t', '    ').length;
  if (open === null) return run.startsWith('`') && rest.includes('`') ? null : { run, indent: Math.max(indent, 3) };
  const isBare = lead.trim() === '' && rest.trim() === '';
  return isBare && indent <= open.indent && run.startsWith(open.run) ? null : open;
}

function rawDepthAfter(line: string, depth: number): number {
  const markup = line.replaceAll(/`[^`]{1,200}`/g, '');
  return Math.max(depth + (markup.match(RAW_OPEN)?.length ?? 0) - (markup.match(RAW_CLOSE)?.length ?? 0), 0);
}

/** Splits a leading `--base <branch>` off the words. */
export function splitBase(words: string | null): { base: string | null; words: string | null } {
  const match = /^(?:--|[–—])base(?:=|\s+)`?([^\s`]{1,200})`?/i.exec(words ?? '');
  return match
    ? { base: match[1] ?? null, words: words?.slice(match[0].length).trim() || null }
    : { base: null, words };
}
