import { endingAt, lineAt, splitLines, toLf, withoutEnding } from './lines.ts';
import { applyShift, findMatches } from './match.ts';

export type Replacement =
  | { readonly type: 'replaced'; readonly text: string; readonly line: number }
  | { readonly type: 'ambiguous'; readonly lines: readonly number[] }
  | { readonly type: 'missing' };

/**
 * Replaces the one place where `old` is found. New lines take the file's line ending and indentation, and lines that
 * `old` and `replacement` share keep whatever trailing space and ending they have in the file.
 */
export function replaceOnce(text: string, old: string, replacement: string): Replacement {
  const plain = toLf(text);
  const matches = findMatches(plain, toLf(old));
  const [match] = matches;
  if (!match) return { type: 'missing' };
  if (matches.length > 1) return { type: 'ambiguous', lines: matches.map(({ start }) => lineAt(plain, start)) };

  // The model may end its passage with a newline that the file's last line lacks.
  const unterminated = old.endsWith('\n') && plain[match.end - 1] !== '\n';
  const linesOf = (passage: string): string[] =>
    splitLines(toLf(passage)).map((line, index, all) =>
      unterminated && index === all.length - 1 ? withoutEnding(line) : line,
    );
  const [start, end] = [offsetWithCrlf(text, match.start), offsetWithCrlf(text, match.end)];
  const found = splitLines(text.slice(start, end));
  const quoted = linesOf(old).map((line, index) => ({ line, real: found[index] ?? '' }));
  const unchanged = Map.groupBy(quoted, ({ line }) => line);
  const ending = endingAt(text, start);
  const lines = linesOf(replacement).map(
    (line) => unchanged.get(line)?.shift()?.real ?? applyShift(line, match.shift).replace('\n', ending),
  );
  return { type: 'replaced', text: text.slice(0, start) + lines.join('') + text.slice(end), line: lineAt(text, start) };
}

/** Turns an offset into the text with LF endings into one into the text itself. */
function offsetWithCrlf(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf('\r\n'); at !== -1 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}
