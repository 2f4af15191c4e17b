import { indentOf, lineAt, splitLines } from './lines.ts';

/** Past this many candidates a passage is ambiguous, and looking further would only cost time. */
const MAX_CANDIDATES = 100;

/** What turns the model's indentation into the file's. At most one of the two is not empty. */
export interface Shift {
  readonly add: string;
  readonly remove: string;
}

export interface Match {
  readonly start: number;
  readonly end: number;
  readonly shift: Shift;
}

const NO_SHIFT: Shift = { add: '', remove: '' };

/**
 * Where `passage` is in `text`, by the strictest rule that finds it: exactly, then as whole lines ignoring trailing
 * space, then as whole lines that are all indented by the same amount more or less. Both have LF endings.
 */
export function findMatches(text: string, passage: string): Match[] {
  const exact = occurrences(text, passage);
  if (exact.length > 0) return exact.map((start) => ({ start, end: start + passage.length, shift: NO_SHIFT }));
  if (passage.trim() === '') return [];

  const [lines, wanted] = [splitLines(text), splitLines(passage)];
  const bare = outline(lines);
  const candidates = occurrences(bare, outline(wanted));
  const matches = candidates.flatMap((offset) => {
    const first = lineAt(bare, offset) - 1;
    const found = lines.slice(first, first + wanted.length);
    const shift = candidates.length === MAX_CANDIDATES ? NO_SHIFT : uniformShift(wanted, found);
    if (shift === null) return [];
    const start = lines.slice(0, first).reduce((sum, line) => sum + line.length, 0);
    const block = found.join('');
    const keepsEnding = block.endsWith('\n') && !passage.endsWith('\n');
    return [{ start, end: start + block.length - (keepsEnding ? 1 : 0), shift }];
  });
  const unshifted = matches.filter(({ shift }) => shift.add === '' && shift.remove === '');
  return unshifted.length > 0 ? unshifted : matches;
}

/** Blank lines stay as they are, and a line loses no more indentation than it has. */
export function applyShift(line: string, { add, remove }: Shift): string {
  if (line.trim() === '') return line;
  return add + line.slice(Math.min(remove.length, indentOf(line).length));
}

/** Overlapping ones included. */
function occurrences(text: string, part: string): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at !== -1 && found.length < MAX_CANDIDATES; at = text.indexOf(part, at + 1)) {
    found.push(at);
  }
  return found;
}

/** Trimmed lines with a newline on both sides of each, so that only whole lines can match. */
function outline(lines: readonly string[]): string {
  return `\n${lines.map((line) => line.trim()).join('\n')}\n`;
}

function uniformShift(wanted: readonly string[], found: readonly string[]): Shift | null {
  const indents = (lines: readonly string[]): string[] => lines.filter((line) => line.trim() !== '').map(indentOf);
  const [from, to] = [indents(wanted), indents(found)];
  const [firstFrom = '', firstTo = ''] = [from[0], to[0]];
  const add = firstTo.slice(0, Math.max(0, firstTo.length - firstFrom.length));
  const remove = firstFrom.slice(0, Math.max(0, firstFrom.length - firstTo.length));
  return from.every((indent, index) => add + indent === remove + to[index]) ? { add, remove } : null;
}
