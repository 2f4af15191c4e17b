import { type Block, cellText, type DraftSection, isNumeric, markersOf, type Table, unmarked } from './outline.ts';
import { BOLD_WIDENING, CODE_CHARACTER_EMS, columnWidths, ems, linesTaken, sum } from './typography.ts';

// All lengths are in points, on a slide of 960 by 540.
export const BODY = { x: 54, y: 118, w: 852, h: 372 };
export const POINTS = { text: 20, nested: 17, code: 15, cell: 14 };
export const INDENT = 36;
export const SPACE_AFTER = 9;
export const PADDING = { x: 8, y: 6 };
const LEADING = 1.2;
const GAP = 14;

/** The smallest unit that can move to another slide: a paragraph, a line of code or a table row. */
export interface Line {
  readonly height: number;
  /** A table row has one text for each column. Any other line has a single text. */
  readonly texts: readonly string[];
  readonly marker?: string;
  readonly isNested?: boolean;
}

/** The part of a block that is on one slide. */
export interface Frame {
  readonly type: Block['type'];
  readonly y: number;
  readonly height: number;
  readonly lines: readonly Line[];
  readonly columns: readonly { readonly width: number; readonly isNumeric: boolean }[];
}

interface MeasuredBlock extends Pick<Frame, 'type' | 'lines' | 'columns'> {
  /** These lines are repeated at the top of each of the block's frames. */
  readonly head: readonly Line[];
  readonly padding: number;
}

/** The frames on each of the slides that a section takes. Null when one line is too tall for a slide of its own. */
export function paginate({ blocks }: DraftSection): Frame[][] | null {
  const slides: Frame[][] = [[]];
  let used = 0;
  for (const block of blocks.map(measure)) {
    for (let pending = block.lines; pending.length > 0; ) {
      const count = countFitting(block, pending, used);
      if (count === 0 && used === 0) return null;
      if (count > 0) slides.at(-1)?.push(frameOf(block, pending.slice(0, count), used));
      used += frameOf(block, pending.slice(0, count), used).height + GAP;
      pending = pending.slice(count);
      if (pending.length === 0) break;
      slides.push([]);
      used = 0;
    }
  }
  return slides;
}

/** Counts the lines that go on this slide. If possible, no slide gets only the first or the last line of a block. */
function countFitting(block: MeasuredBlock, pending: readonly Line[], used: number): number {
  let count = 0;
  while (count < pending.length && used + frameOf(block, pending.slice(0, count + 1), used).height <= BODY.h) count++;
  if (count > 2 && count === pending.length - 1) return count - 1;
  return count === 1 && pending.length > 1 && used > 0 ? 0 : count;
}

function frameOf({ type, columns, head, padding }: MeasuredBlock, taken: readonly Line[], used: number): Frame {
  const lines = [...head, ...taken];
  return { type, columns, lines, y: BODY.y + used, height: padding + sum(lines.map(({ height }) => height)) };
}

function measure(block: Block): MeasuredBlock {
  const plain = { type: block.type, head: [], columns: [], padding: 0 };
  switch (block.type) {
    case 'text':
      return { ...plain, lines: [paragraph(block.text, POINTS.text, 0)] };
    case 'bullets':
    case 'steps': {
      const markers = markersOf(block);
      const lines = block.items.map(({ text, isNested }, i) => ({
        ...(isNested ? paragraph(text, POINTS.nested, 2 * INDENT) : paragraph(text, POINTS.text, INDENT)),
        marker: markers[i] ?? '',
        isNested,
      }));
      return { ...plain, lines };
    }
    case 'code':
      return { ...plain, padding: 2 * PADDING.y, lines: block.text.split('\n').map(codeLine) };
    case 'table':
      return { ...plain, ...measureTable(block) };
  }
}

function paragraph(marked: string, points: number, indent: number): Line {
  const text = unmarked(marked);
  return { texts: [text], height: linesTaken(text, (BODY.w - indent) / points) * points * LEADING + SPACE_AFTER };
}

function codeLine(text: string): Line {
  const fixed = (word: string): number => Math.max(word.length * CODE_CHARACTER_EMS, ems(word));
  return {
    texts: [text],
    height: linesTaken(text, (BODY.w - 2 * PADDING.x) / POINTS.code, fixed) * POINTS.code * LEADING,
  };
}

function measureTable(table: Table): Pick<MeasuredBlock, 'head' | 'lines' | 'columns'> {
  const padding = (2 * PADDING.x) / POINTS.cell;
  const widths = columnWidths(table, BODY.w / POINTS.cell, padding);
  const rows = [table.columns, ...table.rows].map((cells, i): Line => {
    const texts = cells.map((cell) => unmarked(cellText(cell)));
    const width = (text: string): number => ems(text) * (i === 0 ? BOLD_WIDENING : 1);
    const lines = texts.map((text, column) => linesTaken(text, (widths[column] ?? 0) - padding + 0.01, width));
    return { texts, height: Math.max(...lines) * POINTS.cell * LEADING + 2 * PADDING.y };
  });
  const columns = widths.map((width, column) => ({ width: width * POINTS.cell, isNumeric: isNumeric(table, column) }));
  return rows.length > 1
    ? { head: rows.slice(0, 1), lines: rows.slice(1), columns }
    : { head: [], lines: rows, columns };
}

/** The largest font size, up to `largest`, at which a bold heading fits its rectangle. */
export function fittingPoints(text: string, box: { readonly w: number; readonly h: number }, largest: number): number {
  let points = largest;
  while (linesTaken(text, box.w / points / BOLD_WIDENING) * points * LEADING > box.h) points--;
  return points;
}
