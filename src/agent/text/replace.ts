import { endingAt, indentOf, lineAt, splitLines, toLf, withoutEnding } from './lines.ts';

/** Past this many candidates a passage is ambiguous, and looking further would only cost time. */
const MAX_CANDIDATES = 100;

/** What turns the model's indentation into the file's. At least one of `add` and `remove` is empty. */
export interface Shift {
  readonly add: string;
  readonly remove: string;
}

interface Match {
  readonly start: number;
  readonly end: number;
  readonly shift: Shift;
}

const NO_SHIFT: Shift = { add: '', remove: '' };

export type Replacement =
  | { readonly type: 'replaced'; readonly text: string; readonly line: number }
  | { readonly type: 'ambiguous'; readonly lines: readonly number[] }
  | { readonly type: 'missing' };

/**
 * Replaces the one place where `old` is found. New lines take the file's line ending and indentation, and lines that
 * `old` and `replacement` share keep whatever trailing space and ending they have in the file.
 */
export function replaceOnce(text: string, old: string, replacement: string): Replacement {
  const lfText = toLf(text);
  const matches = findMatches(lfText, toLf(old));
  const [match] = matches;
  if (!match) return { type: 'missing' };
  if (matches.length > 1) return { type: 'ambiguous', lines: matches.map(({ start }) => lineAt(lfText, start)) };

  // The model may end its passage with a newline that the file's last line lacks.
  const unterminated = old.endsWith('\n') && lfText[match.end - 1] !== '\n';
  const linesOf = (passage: string): string[] =>
    splitLines(toLf(passage)).map((line, index, all) =>
      unterminated && index === all.length - 1 ? withoutEnding(line) : line,
    );
  const [start, end] = [offsetWithCrlf(text, match.start), offsetWithCrlf(text, match.end)];
  const found = splitLines(text.slice(start, end));
  const oldLines = linesOf(old).map((line, index) => ({ line, real: found[index] ?? '' }));
  const unchanged = Map.groupBy(oldLines, ({ line }) => line);
  const ending = endingAt(text, start);
  const lines = linesOf(replacement).map(
    (line) => unchanged.get(line)?.shift()?.real ?? applyShift(line, match.shift).replace('\n', ending),
  );
  return { type: 'replaced', text: text.slice(0, start) + lines.join('') + text.slice(end), line: lineAt(text, start) };
}

/** Converts an offset in `toLf(text)` to the matching offset in `text`. */
function offsetWithCrlf(text: string, lfOffset: number): number {
  let offset = lfOffset;
  for (let at = text.indexOf('\r\n'); at !== -1 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

/**
 * Finds `passage` in `text` by the strictest rule that matches: exactly, then as whole lines ignoring trailing
 * space, then as whole lines that are all indented by the same amount more or less. Both have LF endings.
 */
function findMatches(text: string, passage: string): Match[] {
  const exact = occurrences(text, passage);
  if (exact.length > 0) return exact.map((start) => ({ start, end: start + passage.length, shift: NO_SHIFT }));
  if (passage.trim() === '') return [];

  const [lines, passageLines] = [splitLines(text), splitLines(passage)];
  const trimmedText = trimmedLines(lines);
  const candidates = occurrences(trimmedText, trimmedLines(passageLines));
  const matches = candidates.flatMap((offset) => {
    const first = lineAt(trimmedText, offset) - 1;
    const found = lines.slice(first, first + passageLines.length);
    const shift = candidates.length === MAX_CANDIDATES ? NO_SHIFT : uniformShift(passageLines, found);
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

/** Includes overlapping occurrences. */
function occurrences(text: string, part: string): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at !== -1 && found.length < MAX_CANDIDATES; at = text.indexOf(part, at + 1)) {
    found.push(at);
  }
  return found;
}

/** Trimmed lines with a newline on both sides of each, so that only whole lines can match. */
function trimmedLines(lines: readonly string[]): string {
  return `\n${lines.map((line) => line.trim()).join('\n')}\n`;
}

function uniformShift(passageLines: readonly string[], found: readonly string[]): Shift | null {
  const indents = (lines: readonly string[]): string[] => lines.filter((line) => line.trim() !== '').map(indentOf);
  const [from, to] = [indents(passageLines), indents(found)];
  const [firstFrom = '', firstTo = ''] = [from[0], to[0]];
  const add = firstTo.slice(0, Math.max(0, firstTo.length - firstFrom.length));
  const remove = firstFrom.slice(0, Math.max(0, firstFrom.length - firstTo.length));
  return from.every((indent, index) => add + indent === remove + to[index]) ? { add, remove } : null;
}
