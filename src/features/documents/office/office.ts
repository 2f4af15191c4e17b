import type { Contents, OfficeFormat } from '../../../core/task/document.ts';
import { cellText, type Draft, type DraftSection, type Outline, type Table, toDraft } from './outline.ts';
import { paginate } from './slide-layout.ts';

const MAX_FILE_MEGABYTES = 2;
const MAX_SLIDES = 150;
/** Renderers are loaded on first use, since each imports a large library. */
const RENDERERS: Record<OfficeFormat, () => Promise<{ render(draft: Draft): Promise<Uint8Array> }>> = {
  docx: () => import('./word.ts'),
  xlsx: () => import('./workbook.ts'),
  pptx: () => import('./slides.ts'),
};
const MAX_OUTLINE_CHARS = 200_000;
const MAX_SECTIONS = 100;
const MAX_HEADING_CHARS = 120;
const MAX_SUBTITLE_CHARS = 250;
const MAX_ROWS = 2000;
/** Rendering and parsing block the event loop. Pages and slides get fewer cells, as each takes far more XML. */
const MAX_CELLS: Record<OfficeFormat, number> = { docx: 5000, xlsx: 20_000, pptx: 2000 };
const MAX_CELL_CHARS = 2000;
/** More would not be legible on a page or a slide. */
const MAX_COLUMNS: Record<OfficeFormat, number> = { docx: 10, xlsx: 50, pptx: 8 };
const MAX_SHEET_NAME_CHARS = 31;

export type Opened = (Contents & { readonly text: string }) | { readonly problem: string };

/** Opens an Office file, whoever wrote it, and returns its text. A problem reads as the end of a sentence. */
export async function openDocument(format: OfficeFormat, bytes: Uint8Array): Promise<Opened> {
  if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) return { problem: `it is larger than ${MAX_FILE_MEGABYTES} MB` };
  const [{ extractText }, { Unreadable }] = await Promise.all([import('./extract-text.ts'), import('./archive.ts')]);
  try {
    const { lines, sections } = extractText(format, bytes);
    // Remove NUL, which would make git treat the text as binary.
    const text = `${lines.join('\n').replaceAll('\0', '').trim()}\n`;
    return { text, sections, words: text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: error.message };
    throw error;
  }
}

type Rendered = { readonly bytes: Uint8Array } | { readonly problems: readonly string[] };

/** The same outline always produces the same bytes. An outline that exceeds a limit is refused, never truncated. */
export async function renderOutline(format: OfficeFormat, outline: Outline): Promise<Rendered> {
  const tooLarge = sizeProblem(outline, format);
  if (tooLarge) return { problems: [tooLarge] };
  const draft = toDraft(outline);
  const problems = problemsWith(draft, format);
  if (problems.length === 0 && format === 'pptx') problems.push(...slideProblems(draft));
  if (problems.length > 0) return { problems };
  const [{ render }, { postProcess }] = await Promise.all([RENDERERS[format](), import('./archive.ts')]);
  return { bytes: postProcess(await render(draft)) };
}

function slideProblems({ sections }: Draft): string[] {
  const slides = sections.map(paginate);
  const count = slides.flat().length;
  if (count > MAX_SLIDES) return [`The outline takes ${count} slides, and the limit is ${MAX_SLIDES}.`];
  return slides.flatMap((pages, i) =>
    pages ? [] : [`Section ${i + 1}: one paragraph, item or table row is taller than a slide. Shorten or split it.`],
  );
}

/** This runs before short rows are padded, so that a small outline cannot expand into a huge table. */
function sizeProblem(outline: Outline, format: OfficeFormat): string | null {
  const tables = outline.sections.flatMap(({ blocks }) => blocks.flatMap(({ table }) => table ?? []));
  const cells = tables.reduce((sum, { columns, rows }) => sum + columns.length * rows.length, 0);
  return cells > MAX_CELLS[format] || JSON.stringify(outline).length > MAX_OUTLINE_CHARS
    ? `The outline is too large. The limits are ${MAX_OUTLINE_CHARS} characters of JSON and ${MAX_CELLS[format]} table cells.`
    : null;
}

/** Returns sentences that tell the model what to fix. */
function problemsWith({ title, subtitle, sections }: Draft, format: OfficeFormat): string[] {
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

/** Checks Excel's rules for sheet names. Excel reports a workbook that breaks one as corrupt. */
function sheetNameProblem(name: string, earlier: readonly DraftSection[]): string | null {
  const isNamed = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  if (name.length === 0 || name.length > MAX_SHEET_NAME_CHARS) {
    return `its heading names a sheet, and needs 1 to ${MAX_SHEET_NAME_CHARS} characters.`;
  }
  if (/[[\]:*?/\\]|^'|'$/.test(name)) return "a sheet's name cannot hold [ ] : * ? / \\, or start or end with '.";
  if (isNamed('History')) return 'Excel reserves the name "History". Choose another.';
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
