import {
  Document,
  Footer,
  type ILevelsOptions,
  type IStylesOptions,
  Packer,
  PageNumber,
  Paragraph,
  TableCell,
  TableRow,
  TextRun,
  Table as WordTable,
} from 'docx';
import { type Block, type Cell, cellText, type Draft, isNumeric, spansOf, type Table, unmarked } from './outline.ts';
import { COLOURS, columnWidths, FONTS } from './typography.ts';

// Word measures lengths in twips, twenty to a point, and type in half points.
const PAGE = { size: { width: 11_906, height: 16_838 }, margin: { top: 1300, bottom: 1300, left: 1300, right: 1300 } };
const TEXT_WIDTH = PAGE.size.width - PAGE.margin.left - PAGE.margin.right;
const CELL = { size: 18, margins: { top: 70, bottom: 70, left: 100, right: 100 } };
const RULE = { style: 'single', size: 4, color: COLOURS.rule } as const;
const NO_RULE = { style: 'none', size: 0, color: 'auto' } as const;
/** Word paragraphs have no padding, so this imitates it with a border in the background colour. */
const INSET = { ...RULE, color: COLOURS.band, space: 6 };
const LISTING_BORDER = { top: INSET, bottom: INSET, left: INSET, right: INSET };
const HEADINGS = ['Heading1', 'Heading2', 'Heading3'] as const;
const MARK_STYLES = { bold: 'KeyPhrase', code: 'InlineCode' };

function headingStyle(size: number, before: number, outlineLevel: number): object {
  const paragraph = { spacing: { before, after: 120 }, keepNext: true, outlineLevel };
  return { run: { size, bold: true, color: COLOURS.accent, font: FONTS.text }, paragraph };
}

const STYLES: IStylesOptions = {
  default: {
    document: { run: { font: FONTS.text, size: 21, color: COLOURS.text } },
    title: { run: { size: 48, bold: true, color: COLOURS.accent }, paragraph: { spacing: { after: 120 } } },
    heading1: headingStyle(32, 360, 0),
    heading2: headingStyle(26, 280, 1),
    heading3: headingStyle(22, 220, 2),
    listParagraph: { paragraph: { spacing: { after: 80, line: 276, lineRule: 'auto' } } },
  },
  paragraphStyles: [
    {
      id: 'Subtitle',
      name: 'Subtitle',
      run: { size: 26, color: COLOURS.muted },
      paragraph: { spacing: { after: 300 } },
    },
    {
      id: 'BodyText',
      name: 'Body Text',
      paragraph: { spacing: { before: 120, after: 140, line: 276, lineRule: 'auto' } },
    },
    { id: 'TableText', name: 'Table Text', run: { size: CELL.size } },
    { id: 'TableHead', name: 'Table Head', run: { size: CELL.size, bold: true, color: COLOURS.onAccent } },
    {
      id: 'Listing',
      name: 'Listing',
      run: { font: FONTS.code, size: 18 },
      paragraph: { spacing: { before: 120, after: 160 }, indent: { left: 140, right: 140 }, keepLines: true },
    },
  ],
  characterStyles: [
    { id: MARK_STYLES.bold, name: 'Key Phrase', run: { bold: true } },
    { id: MARK_STYLES.code, name: 'Inline Code', run: { font: FONTS.code } },
  ],
};

function listLevel(level: number, format: 'bullet' | 'decimal', text: string): ILevelsOptions {
  return { level, format, text, style: { paragraph: { indent: { left: 500 + 400 * level, hanging: 400 } } } };
}

const LISTS = [
  { reference: 'bullets', levels: [listLevel(0, 'bullet', '•'), listLevel(1, 'bullet', '–')] },
  { reference: 'steps', levels: [listLevel(0, 'decimal', '%1.'), listLevel(1, 'bullet', '–')] },
];

export function render({ title, subtitle, sections }: Draft): Promise<Uint8Array> {
  let instance = 0;
  const children = [
    ...(title ? [new Paragraph({ heading: 'Title', children: runs(title) })] : []),
    ...(subtitle ? [new Paragraph({ style: 'Subtitle', children: runs(subtitle) })] : []),
    ...sections.flatMap(({ heading, level, blocks }) => [
      ...(heading ? [new Paragraph({ heading: HEADINGS[level - 1] ?? HEADINGS[0], children: runs(heading) })] : []),
      ...blocks.flatMap((block) => renderBlock(block, instance++)),
    ]),
  ];
  const pageNumber = new TextRun({ children: [PageNumber.CURRENT], size: CELL.size, color: COLOURS.muted });
  const footers = {
    default: new Footer({ children: [new Paragraph({ alignment: 'right', children: [pageNumber] })] }),
  };
  return Packer.toBuffer(
    new Document({
      title: unmarked(title),
      creator: 'Redgreen',
      lastModifiedBy: 'Redgreen',
      styles: STYLES,
      numbering: { config: LISTS },
      sections: [{ properties: { page: PAGE }, footers, children }],
    }),
  );
}

/** Each block needs a distinct `instance`, or numbered lists would continue each other's count. */
function renderBlock(block: Block, instance: number): (Paragraph | WordTable)[] {
  switch (block.type) {
    case 'text':
      return [new Paragraph({ style: 'BodyText', children: runs(block.text) })];
    case 'code': {
      const children = block.text.split('\n').map((text, i) => new TextRun({ text, break: Math.min(i, 1) }));
      return [
        new Paragraph({
          style: 'Listing',
          shading: { type: 'clear', fill: COLOURS.band },
          border: LISTING_BORDER,
          children,
        }),
      ];
    }
    case 'bullets':
    case 'steps':
      return block.items.map(({ text, isNested }) => {
        const numbering = { reference: block.type, level: Number(isNested), instance };
        return new Paragraph({ numbering, children: runs(text) });
      });
    case 'table':
      // Add an empty paragraph, because Word joins two tables that have none between them.
      return [renderTable(block), new Paragraph({ style: 'TableText' })];
  }
}

function renderTable(table: Table): WordTable {
  const em = CELL.size * 10;
  const padding = (CELL.margins.left + CELL.margins.right) / em;
  const widths = columnWidths(table, TEXT_WIDTH / em, padding).map((width) => Math.round(width * em));
  const alignments = table.columns.map((_, column) => (isNumeric(table, column) ? 'right' : 'left'));
  const row = (cells: readonly Cell[], i: number): TableRow => {
    const isHead = i === 0;
    const fill = isHead ? COLOURS.accent : i % 2 === 0 ? COLOURS.band : 'auto';
    const children = cells.map((cell, column) => {
      const format = { style: isHead ? 'TableHead' : 'TableText', alignment: alignments[column] ?? 'left' } as const;
      const lines = cellText(cell).split('\n');
      return new TableCell({
        width: { size: widths[column] ?? 0, type: 'dxa' },
        shading: { type: 'clear', fill },
        children: lines.map((line) => new Paragraph({ ...format, keepNext: isHead, children: runs(line) })),
      });
    });
    return new TableRow({ tableHeader: isHead, cantSplit: true, children });
  };
  return new WordTable({
    layout: 'fixed',
    width: { size: TEXT_WIDTH, type: 'dxa' },
    columnWidths: widths,
    margins: CELL.margins,
    borders: {
      top: RULE,
      bottom: RULE,
      insideHorizontal: RULE,
      left: NO_RULE,
      right: NO_RULE,
      insideVertical: NO_RULE,
    },
    rows: [table.columns, ...table.rows].map(row),
  });
}

function runs(text: string): TextRun[] {
  return spansOf(text).map(({ text, mark }) => new TextRun({ text, ...(mark && { style: MARK_STYLES[mark] }) }));
}
