import { z } from 'zod';

const MAX_LEVEL = 3;
/** What XML 1.0 forbids or discourages, and the controls that make text read in another order than it is stored. */
const INVALID_IN_XML = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\uFEFF\u202A-\u202E\u2066-\u2069]/gu;
/** Matches bold and code only around whole words, so that `2**8` and a glob's stars stay as they are. */
const INLINE_MARKUP = /(?<![\w*`/])(\*\*[^\s*/][^*\n]{0,300}\*\*|`[^`\n]{1,300}`)(?![\w*`])/;

const cellSchema = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Cell = z.infer<typeof cellSchema>;

const tableSchema = z.object({ columns: z.array(z.string()), rows: z.array(z.array(cellSchema)) });
export type Table = z.infer<typeof tableSchema>;

// Sizes are checked separately, since a maximum here would make the tool loop truncate the document.
/** One shape for all three formats, with no unions of objects, which small models and some endpoints handle badly. */
export const outlineSchema = z.object({
  title: z.string().default(''),
  subtitle: z.string().default(''),
  sections: z.array(
    z.object({
      heading: z.string(),
      level: z.number().int().default(1).describe('1 to 3'),
      blocks: z
        .array(
          z.strictObject({
            text: z.string().optional(),
            bullets: z.array(z.string()).optional(),
            steps: z.array(z.string()).optional().describe('A numbered list'),
            code: z.string().optional(),
            table: tableSchema.optional(),
          }),
        )
        .default([]),
    }),
  ),
});
export type Outline = z.infer<typeof outlineSchema>;

interface Item {
  readonly text: string;
  readonly isNested: boolean;
}

export type Block =
  | { readonly type: 'text' | 'code'; readonly text: string }
  | { readonly type: 'bullets' | 'steps'; readonly items: readonly Item[] }
  | ({ readonly type: 'table' } & Table);

export interface DraftSection {
  readonly heading: string;
  readonly level: number;
  readonly blocks: readonly Block[];
}

/** An outline that is ready to render: every text is clean, no block is empty, and no row is short. */
export interface Draft {
  readonly title: string;
  readonly subtitle: string;
  readonly sections: readonly DraftSection[];
}

export function toDraft({ title, subtitle, sections }: Outline): Draft {
  return {
    title: oneLine(title),
    subtitle: oneLine(subtitle),
    sections: sections.map(({ heading, level, blocks }) => ({
      heading: oneLine(heading),
      level: Math.min(Math.max(level, 1), MAX_LEVEL),
      blocks: blocks.flatMap(toBlocks),
    })),
  };
}

function toBlocks({ text, bullets, steps, code, table }: Outline['sections'][number]['blocks'][number]): Block[] {
  const paragraphs = clean(text ?? '')
    .split('\n')
    .map(oneLine)
    .filter(Boolean);
  const listing = clean(code ?? '')
    .replace(/^\n+/, '')
    .trimEnd();
  return [
    ...paragraphs.map((paragraph): Block => ({ type: 'text', text: paragraph })),
    ...toList('bullets', bullets),
    ...toList('steps', steps),
    ...(listing ? [{ type: 'code' as const, text: listing }] : []),
    ...(table && table.columns.length + table.rows.length > 0 ? [toTable(table)] : []),
  ];
}

function toList(type: 'bullets' | 'steps', rawItems: readonly string[] = []): Block[] {
  const items = rawItems
    .filter(oneLine)
    .map((item, i) => ({ text: oneLine(item), isNested: i > 0 && clean(item).startsWith('  ') }));
  return items.length > 0 ? [{ type, items }] : [];
}

function toTable({ columns, rows }: Table): Block {
  const tidy = (cell: Cell): Cell => (typeof cell === 'string' ? clean(cell).trim() : cell);
  return {
    type: 'table',
    columns: columns.map(oneLine),
    rows: rows.map((row) => [...row.map(tidy), ...columns.slice(row.length).map(() => null)]),
  };
}

function clean(text: string): string {
  return text
    .replaceAll(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    .replaceAll(INVALID_IN_XML, '')
    .replaceAll('\t', '    ');
}

function oneLine(text: string): string {
  return clean(text)
    .replaceAll(/[ \n]+/g, ' ')
    .trim();
}

export function cellText(cell: Cell): string {
  return String(cell ?? '');
}

/** Numeric columns are right-aligned. */
export function isNumeric({ rows }: Table, column: number): boolean {
  const cells = rows.map((row) => cellText(row[column] ?? null)).filter(Boolean);
  return cells.length > 0 && cells.every((cell) => /^[-+−]?[$€£]?\d[\d,]*(\.\d+)?(e[-+]\d+)? ?%?$/.test(cell));
}

/** The bullet or number before each item. Nested items are not counted. */
export function markersOf({ type, items }: Extract<Block, { items: unknown }>): string[] {
  let step = 0;
  return items.map(({ isNested }) => (isNested ? '–' : type === 'steps' ? `${++step}.` : '•'));
}

interface TextSpan {
  readonly text: string;
  readonly mark: 'bold' | 'code' | null;
}

/** Splits text at `**bold**` and at code in backticks, which models write whether or not they are asked to. */
export function spansOf(text: string): TextSpan[] {
  const spans = text.split(INLINE_MARKUP).map((piece, i): TextSpan => {
    if (i % 2 === 0) return { text: piece, mark: null };
    return piece.startsWith('`')
      ? { text: piece.slice(1, -1), mark: 'code' }
      : { text: unmarked(piece.slice(2, -2)), mark: 'bold' };
  });
  return spans.filter((span) => span.text !== '');
}

export function unmarked(text: string): string {
  return spansOf(text)
    .map((span) => span.text)
    .join('');
}
