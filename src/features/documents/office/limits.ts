import type { OfficeFormat } from '../../../core/task/document.ts';
import { cellText, type Draft, type Outline, type Section, type Table } from './outline.ts';

const MAX_OUTLINE_CHARS = 200_000;
const MAX_SECTIONS = 100;
const MAX_HEADING_CHARS = 120;
const MAX_SUBTITLE_CHARS = 250;
const MAX_ROWS = 2000;
/** Writing and reading hold the event loop, and a cell on a page or a slide takes several times the XML. */
const MAX_CELLS: Record<OfficeFormat, number> = { docx: 5000, xlsx: 20_000, pptx: 2000 };
const MAX_CELL_CHARS = 2000;
/** More would not be legible on a page or a slide. */
const MAX_COLUMNS: Record<OfficeFormat, number> = { docx: 10, xlsx: 50, pptx: 8 };
const MAX_SHEET_NAME_CHARS = 31;

/** Asked before short rows are filled, so that a small outline cannot call for a vast table. */
export function sizeProblem(outline: Outline, format: OfficeFormat): string | null {
  const tables = outline.sections.flatMap(({ blocks }) => blocks.flatMap(({ table }) => table ?? []));
  const cells = tables.reduce((sum, { columns, rows }) => sum + columns.length * rows.length, 0);
  return cells > MAX_CELLS[format] || JSON.stringify(outline).length > MAX_OUTLINE_CHARS
    ? `The outline is too large. The limits are ${MAX_OUTLINE_CHARS} characters of JSON and ${MAX_CELLS[format]} table cells.`
    : null;
}

/** Each is a sentence that tells the writer what to mend. */
export function problemsWith({ title, subtitle, sections }: Draft, format: OfficeFormat): string[] {
  return [
    sections.every(({ blocks }) => blocks.length === 0) && 'The outline has no content.',
    sections.length > MAX_SECTIONS && `There are ${sections.length} sections, and the limit is ${MAX_SECTIONS}.`,
    title.length > MAX_HEADING_CHARS && `The title is longer than ${MAX_HEADING_CHARS} characters.`,
    subtitle.length > MAX_SUBTITLE_CHARS && `The subtitle is longer than ${MAX_SUBTITLE_CHARS} characters.`,
    ...sections.flatMap((section, i) => {
      const problems = [
        format === 'xlsx' ? sheetNameProblem(section.heading, sections.slice(0, i)) : headingProblem(section.heading),
        ...section.blocks.map((block) => block.type === 'table' && tableProblem(block, format)),
      ];
      return problems.map((problem) => problem && `Section ${i + 1}: ${problem}`);
    }),
  ].filter((problem) => typeof problem === 'string');
}

function headingProblem(heading: string): string | null {
  return heading.length > MAX_HEADING_CHARS ? `its heading is longer than ${MAX_HEADING_CHARS} characters.` : null;
}

/** Excel's own rules. It calls a workbook that breaks one corrupt. */
function sheetNameProblem(name: string, earlier: readonly Section[]): string | null {
  const isNamed = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  if (name.length === 0 || name.length > MAX_SHEET_NAME_CHARS) {
    return `its heading names a sheet, and needs 1 to ${MAX_SHEET_NAME_CHARS} characters.`;
  }
  if (/[[\]:*?/\\]|^'|'$/.test(name)) return "a sheet's name cannot hold [ ] : * ? / \\, or start or end with '.";
  if (isNamed('History')) return 'Excel keeps the name "History" for itself. Choose another.';
  return earlier.some(({ heading }) => isNamed(heading)) ? 'an earlier sheet has the same name.' : null;
}

function tableProblem({ columns, rows }: Table, format: OfficeFormat): string | null {
  if (columns.length === 0 || columns.length > MAX_COLUMNS[format]) {
    return `a table in a .${format} file needs 1 to ${MAX_COLUMNS[format]} columns, and one has ${columns.length}.`;
  }
  if (rows.length > MAX_ROWS) return `a table has ${rows.length} rows, and the limit is ${MAX_ROWS}.`;
  const wide = rows.findIndex((row) => row.length > columns.length);
  if (wide !== -1) return `row ${wide + 1} of a table has more cells than the table has columns.`;
  const hasLongCell = [columns, ...rows].flat().some((cell) => cellText(cell).length > MAX_CELL_CHARS);
  return hasLongCell ? `a cell is longer than ${MAX_CELL_CHARS} characters.` : null;
}
