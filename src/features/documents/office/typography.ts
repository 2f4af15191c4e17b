import { cellText, type Table } from './outline.ts';

/** Every office suite has these fonts, or others with the same widths, so text wraps as it was measured. */
export const FONTS = { text: 'Arial', code: 'Courier New' };

export const COLOURS = {
  accent: '1F3A5F',
  onAccent: 'FFFFFF',
  text: '1F2328',
  muted: '59636E',
  rule: 'D0D7DE',
  band: 'F3F6F9',
};

/** Arial's widths in ems, rounded up by class: too wide a guess leaves a gap, and too narrow a one overflows. */
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ijl.,:;'|!Ift /\\[\]]/, 0.28],
  [/[r()\-`"{}]/, 0.36],
  [/[mwMW@%]/, 0.95],
  [/[a-z\d_$#?*^]/, 0.56],
  [/[!-~]/, 0.74],
  [/[\u00a0-\u052f]/, 0.72],
];
const WIDEST = 1.1;
export const BOLD_WIDENING = 1.1;
export const CODE_CHARACTER_EMS = 0.6;
/** In ems. A column whose lines are at most this long is never wrapped to make space for a wider column. */
const SHORT_LINE = 8;

export function ems(text: string): number {
  return sum([...text].map((character) => WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? WIDEST));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** How many lines the text takes when it is wrapped at `width` ems. */
export function linesTaken(text: string, width: number, measure: (text: string) => number = ems): number {
  let lines = 0;
  for (const line of text.split('\n')) {
    let used = 0;
    lines += 1;
    for (const word of line.split(' ').map((each) => measure(each))) {
      if (used > 0 && used + word > width) [lines, used] = [lines + 1, 0];
      const breaks = Math.max(Math.ceil(word / width) - 1, 0);
      lines += breaks;
      used += word - breaks * width + measure(' ');
    }
  }
  return lines;
}

interface WidthRange {
  /** Narrower than this, a word is broken. */
  readonly least: number;
  /** At this width, no cell wraps. */
  readonly most: number;
}

/** In ems. A longer word is broken, and a longer line wrapped, however much space there is. */
const [LONGEST_WORD, LONGEST_LINE] = [18, 36];

export function columnNeeds({ columns, rows }: Table, padding: number): WidthRange[] {
  return columns.map((name, column) => {
    const widest = (separator: RegExp): number => {
      const width = (text: string): number => Math.max(...text.split(separator).map(ems));
      return Math.max(1, width(name) * BOLD_WIDENING, ...rows.map((row) => width(cellText(row[column] ?? null))));
    };
    const [word, line] = [Math.min(widest(/[ \n]/), LONGEST_WORD), Math.min(widest(/\n/), LONGEST_LINE)];
    return { least: (line <= SHORT_LINE ? line : word) + padding, most: line + padding };
  });
}

/** Shares out `total` ems as a browser does: words stay whole if they can, and the rest goes where there is text. */
export function columnWidths(table: Table, total: number, padding: number): number[] {
  const needs = columnNeeds(table, padding);
  const [least, most] = [sum(needs.map((need) => need.least)), sum(needs.map((need) => need.most))];
  if (most <= total) return needs.map((need) => (need.most * total) / most);
  if (least < total)
    return needs.map((need) => need.least + ((need.most - need.least) * (total - least)) / (most - least));
  // Words must break, so only the widest columns shrink.
  const minimums = needs.map((need) => need.least).toSorted((a, b) => a - b);
  const cap = Math.max(...minimums.map((_, i) => (total - sum(minimums.slice(0, i))) / (minimums.length - i)));
  return needs.map((need) => Math.min(need.least, cap));
}
