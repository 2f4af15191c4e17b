import type { Issue } from './issue.ts';
import { createSplitter, wordsOf } from './terms.ts';
import type { Place } from './types.ts';

const MAX_LINE_LENGTH = 200;
/** A weaker place is shown only in a file that is shown whole, or if it is the second and is short. */
const MIN_STRENGTH = 0.6;
const SHORT_SECOND = { strength: 0.45, lines: 30 };
/** The share of the characters that one place may take while others follow, since the second is often the right one. */
const MAX_SHARE = 0.6;
/** A shorter snippet shows nothing useful. */
const MIN_CHARACTERS = 240;

const NEIGHBOUR_ROWS = 7;
/** The constants that the places use may take this share on top of the characters. */
const CONSTANTS_SHARE = 0.15;
/** A numbered line that gives a name a value at the top level of a file. */
const CONSTANT = /^\d+: (?:[a-z]+ ){0,4}(?<name>[A-Za-z_$][\w$]+)(?::[^=]{1,80})? = (?!.*(?:=>|\bfunction\b))/;

/** An import statement, with the lines in its brackets. */
const IMPORT = /^\d+: (?:import |from \S+ import |use \w+::|#include )(?:.*[({]\n(?:\d+: \s.*\n)*\d+: [)}])?.*$/gm;
/** A longer list of imports costs more than the turn that it may save. */
const MAX_IMPORT_CHARACTERS = 400;

/** Numbered lines within a number of characters: the whole file if it fits, and else its best places. */
export function snippetOf(text: string, places: readonly Place[], issue: Issue, maxChars: number): string {
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, row) => numbered(line, row + 1));
  if (sizeOf(lines) <= maxChars) return lines.join('\n');

  const strong = places.filter(
    ({ strength, from, to }, rank) =>
      strength >= MIN_STRENGTH || (rank === 1 && strength >= SHORT_SECOND.strength && to - from < SHORT_SECOND.lines),
  );
  const shown = new Set<number>();
  let remainingChars = maxChars;
  for (const [rank, place] of strong.entries()) {
    const allowed = rank < strong.length - 1 ? Math.min(remainingChars, maxChars * MAX_SHARE) : remainingChars;
    if (allowed < MIN_CHARACTERS) break;
    for (const row of rowsOf(place, lines, issue, allowed)) {
      if (!shown.has(row)) remainingChars -= sizeOf([lines[row] ?? '']);
      shown.add(row);
    }
  }
  if (shown.size === 0) return '';
  const imports = importRows(lines, Math.min(remainingChars, MAX_IMPORT_CHARACTERS));
  for (const row of [...constantRows(lines, shown, maxChars * CONSTANTS_SHARE), ...imports]) shown.add(row);
  const rows = [...shown].sort((a, b) => a - b);
  return rows.map((row, index) => (index > 0 && !shown.has(row - 1) ? `…\n${lines[row]}` : lines[row])).join('\n');
}

/** All of the imports or none, since a part would pass for the whole. */
function importRows(lines: readonly string[], maxChars: number): number[] {
  const imports = (lines.join('\n').match(IMPORT) ?? []).flatMap((statement) => statement.split('\n'));
  return sizeOf(imports) <= maxChars ? imports.map((line) => Number.parseInt(line, 10) - 1) : [];
}

/** The first line of each constant that the shown rows name, as far as they fit. */
function constantRows(lines: readonly string[], shown: ReadonlySet<number>, maxChars: number): number[] {
  const names = new Set([...shown].flatMap((row) => lines[row]?.match(/[\w$]+/g) ?? []));
  let remainingChars = maxChars;
  return lines.flatMap((line, row) => {
    if (shown.has(row) || !names.has(CONSTANT.exec(line)?.groups?.name ?? '')) return [];
    remainingChars -= sizeOf([line]);
    return remainingChars >= 0 ? row : [];
  });
}

export function withoutNumbers(snippet: string): string {
  return snippet.replaceAll(/^\d+: /gm, '');
}

export function numbered(line: string, number: number): string {
  return `${number}: ${line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line}`;
}

/** Counts a line break and a possible gap marker for each line. */
function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 3, 0);
}

/**
 * Returns all rows of a place that fits. For a longer one, it returns the heading and the rows around the best match.
 */
function rowsOf(place: Place, lines: readonly string[], issue: Issue, maxChars: number): number[] {
  const all = Array.from(
    { length: Math.min(place.to, lines.length) - place.from + 1 },
    (_, index) => place.from - 1 + index,
  );
  const name = place.symbol?.split('.').at(-1);
  const heading = all.find((row) => name && lines[row]?.includes(name) && !/^\d+: \s*[/*#@]/.test(lines[row]));
  // Centre on the code: the comment above a function has more of the issue's words, but is needed less.
  const code = all.filter((row) => row >= (heading ?? 0));
  const center = place.focus === null ? densest(code, lines, issue) : place.focus - 1;
  const distance = (row: number): number =>
    row === heading ? -1 : Math.abs(row - center) + (row < (heading ?? 0) ? all.length : 0);
  let remainingChars = maxChars;
  return all
    .sort((a, b) => distance(a) - distance(b))
    .filter((row) => {
      remainingChars -= sizeOf([lines[row] ?? '']);
      return remainingChars >= 0;
    });
}

/** The row around which the most of the issue's terms meet. */
function densest(rows: readonly number[], lines: readonly string[], { terms }: Issue): number {
  const split = createSplitter();
  const keys = rows.map((row) =>
    wordsOf(lines[row] ?? '')
      .flatMap(split)
      .filter((key) => terms.has(key)),
  );
  let best = { row: rows[0] ?? 0, weight: 0 };
  for (const [index, row] of rows.entries()) {
    if (keys[index]?.length === 0) continue;
    const near = new Set(keys.slice(Math.max(0, index - NEIGHBOUR_ROWS), index + NEIGHBOUR_ROWS + 1).flat());
    const weight = near.values().reduce((sum, key) => sum + (terms.get(key)?.weight ?? 0), 0);
    if (weight > best.weight) best = { row, weight };
  }
  return best.row;
}
