import writeXlsxFile, { type CellObject, type Row } from 'write-excel-file/node';
import { type Block, type Cell, cellText, type Draft, isNumeric, markersOf, type Table, unmarked } from './outline.ts';
import { BOLD_WIDENING, COLOURS, columnNeeds, FONTS, linesTaken, sum } from './typography.ts';

const FONT_POINTS = 10;
/** The width of one digit, which is Excel's unit for column widths. */
const DIGIT_EMS = 0.556;
const PADDING_EMS = 2.4;
const MIN_COLUMN_EMS = 6;
/** The minimum width of prose, which spans columns to reach it. */
const PROSE_EMS = 44;
const MAX_ROW_POINTS = 409;
/** A table's heading is frozen only within this many rows, or the frozen rows would fill the window. */
const MAX_FROZEN_ROWS = 5;
/** Whole numbers from this size on get an explicit format, or Excel would show them with an exponent. */
const LONG_NUMBER = 1e11;

export function render({ title, subtitle, sections }: Draft): Promise<Uint8Array> {
  const sheets = sections.map(({ heading, blocks }, i) => {
    const banner: Prose[] = [
      { text: unmarked(title), style: { fontSize: 16, fontWeight: 'bold', textColor: `#${COLOURS.accent}` } },
      { text: unmarked(subtitle), style: { textColor: `#${COLOURS.muted}` } },
    ];
    return { sheet: heading, ...layOut(i === 0 ? banner.filter(({ text }) => text) : [], blocks) };
  });
  return writeXlsxFile(sheets, { fontFamily: FONTS.text, fontSize: FONT_POINTS }).toBuffer();
}

interface Prose {
  readonly text: string;
  readonly style?: CellObject;
}

interface Layout {
  readonly data: Row[];
  readonly columns: { width: number }[];
  readonly stickyRowsCount: number;
  readonly orientation: 'landscape';
  readonly showGridLines: boolean;
}

function layOut(banner: readonly Prose[], blocks: readonly Block[]): Layout {
  const tables = blocks.filter((block) => block.type === 'table');
  const widths = widthsFor(tables, banner.length > 0 || tables.length < blocks.length);
  const data = banner.map((prose) => proseRow(prose, widths));
  let headingRow = 0;
  for (const [i, block] of blocks.entries()) {
    if (data.length > 0 && (block.type === 'table' || blocks[i - 1]?.type === 'table')) data.push([]);
    if (block.type === 'table') headingRow = data.length + 1;
    const rows = block.type === 'table' ? tableRows(block, widths) : proseOf(block).map((p) => proseRow(p, widths));
    for (const row of rows) data.push(row);
  }
  return {
    data,
    columns: widths.map((width) => ({ width: Math.ceil(width / DIGIT_EMS) })),
    stickyRowsCount: tables.length === 1 && headingRow <= MAX_FROZEN_ROWS ? headingRow : 0,
    orientation: 'landscape',
    showGridLines: false,
  };
}

/** In ems. The tables of a sheet share its columns, and an extra column is added if prose needs more width. */
function widthsFor(tables: readonly Table[], hasProse: boolean): number[] {
  const widths: number[] = [];
  for (const table of tables) {
    for (const [column, { most }] of columnNeeds(table, PADDING_EMS).entries()) {
      widths[column] = Math.max(widths[column] ?? MIN_COLUMN_EMS, most);
    }
  }
  return hasProse && sum(widths) < PROSE_EMS ? [...widths, PROSE_EMS - sum(widths)] : widths;
}

function proseOf(block: Exclude<Block, { type: 'table' }>): Prose[] {
  if (block.type === 'text') return [{ text: unmarked(block.text) }];
  if ('text' in block) return block.text.split('\n').map((text) => ({ text, style: { fontFamily: FONTS.code } }));
  const markers = markersOf(block);
  return block.items.map(({ text, isNested }, i) => ({
    text: `${markers[i]} ${unmarked(text)}`,
    style: { align: 'left', indent: isNested ? 3 : 1 },
  }));
}

function proseRow({ text, style }: Prose, widths: readonly number[]): Row {
  const points = style?.fontSize ?? FONT_POINTS;
  const width = ((sum(widths) - PADDING_EMS) * FONT_POINTS) / points / BOLD_WIDENING;
  const span = widths.length > 1 && { columnSpan: widths.length };
  const cell = { ...typed(text), ...style, ...span, height: heightOf(linesTaken(text, width), points) };
  return [{ ...cell, wrap: true, alignVertical: 'center' }, ...widths.slice(1).map(() => null)];
}

function tableRows(table: Table, widths: readonly number[]): Row[] {
  const alignments = table.columns.map((_, column) => (isNumeric(table, column) ? 'right' : 'left'));
  return [table.columns, ...table.rows].map((cells, i) => {
    const lines = cells.map((cell, column) => linesTaken(cellText(cell), (widths[column] ?? 0) - PADDING_EMS + 0.01));
    const height = heightOf(Math.max(...lines), FONT_POINTS);
    const style: CellObject =
      i === 0
        ? { fontWeight: 'bold', textColor: `#${COLOURS.onAccent}`, backgroundColor: `#${COLOURS.accent}` }
        : { ...(i % 2 === 0 && { backgroundColor: `#${COLOURS.band}` }) };
    return cells.map((cell, column) => ({
      ...typed(cell),
      ...style,
      height,
      wrap: true,
      align: alignments[column] ?? 'left',
      indent: 1,
      alignVertical: 'center',
      borderStyle: 'thin',
      borderColor: `#${COLOURS.rule}`,
    }));
  });
}

function heightOf(lines: number, points: number): number {
  return Math.min(Math.ceil(lines * points * 1.3 + 7), MAX_ROW_POINTS);
}

/** Text is always stored as a string. Formula-like text also gets the text format, so editing keeps it as text. */
function typed(cell: Cell): CellObject {
  if (cell === null) return {};
  if (typeof cell === 'boolean') return { type: Boolean, value: cell };
  if (typeof cell === 'number') {
    return {
      type: Number,
      value: cell,
      ...(Number.isSafeInteger(cell) && Math.abs(cell) >= LONG_NUMBER && { format: '0' }),
    };
  }
  // A spreadsheet reads `_x0041_` as the letter A unless the underscore is escaped in the same way.
  const value = cell.replaceAll(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  return { type: String, value, ...(/^\s*[-=+@]/.test(cell) && { format: '@' }) };
}
