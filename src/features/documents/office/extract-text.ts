import type { OfficeFormat } from '../../../core/task/document.ts';
import { Unreadable } from './archive.ts';
import { type Element, find, ownText, Package, textOf } from './package.ts';

const MAX_TEXT_CHARS = 500_000;
const TOO_MUCH_TEXT = `it holds more than ${MAX_TEXT_CHARS} characters`;
const MAX_COLUMNS = 256;
const MARKS: Record<string, string> = { KeyPhrase: '**', InlineCode: '`' };
const READERS: Record<OfficeFormat, { root: string; read(file: Package, name: string, root: Element): ExtractedText }> =
  {
    docx: { root: 'document', read: readWord },
    xlsx: { root: 'workbook', read: readWorkbook },
    pptx: { root: 'presentation', read: readSlides },
  };

interface ExtractedText {
  /** The text, in a format close to Markdown. */
  readonly lines: readonly string[];
  readonly sections: number;
}

/**
 * Follows the file's own links from part to part, as an office suite does. It shares no code with the writers.
 * It does not validate the Office schemas, and ignores images and macros.
 */
export function extractText(format: OfficeFormat, bytes: Uint8Array): ExtractedText {
  const file = new Package(bytes);
  const [name] = file.links('', /\/officeDocument$/).values();
  const [root] = name ? find(file.part(name), READERS[format].root) : [];
  if (!name || !root) throw new Unreadable(`it holds no ${READERS[format].root}`);
  const extracted = READERS[format].read(file, name, root);
  if (extracted.lines.reduce((sum, line) => sum + line.length, 0) > MAX_TEXT_CHARS) throw new Unreadable(TOO_MUCH_TEXT);
  return extracted;
}

function readWord(file: Package, name: string, root: Element): ExtractedText {
  const [numbering] = file.links(name, /\/numbering$/).values();
  const numbered = numbering ? numberedLists(file.part(numbering)) : new Set();
  const steps = new Map<string, number>();
  const marker = (list: string): string => {
    steps.set(list, (steps.get(list) ?? 0) + 1);
    return numbered.has(list) ? `${steps.get(list)}.` : '-';
  };
  const paragraph = (element: Element): string => {
    const [text, style, list] = [markedText(element), setting(element, 'pStyle') ?? '', setting(element, 'numId')];
    const level = style === 'Title' ? 0 : Number(/^Heading(\d)$/.exec(style)?.[1]);
    if (level >= 0) return `${'#'.repeat(level + 1)} ${text}`;
    if (style === 'Listing') return `\`\`\`\n${text}\n\`\`\``;
    if (!list) return text;
    return `${Number(setting(element, 'ilvl')) > 0 ? '  -' : marker(list)} ${text}`;
  };
  const blocks = find(root, 'p', 'tbl');
  const lines = blocks.flatMap((block) => (block.name === 'tbl' ? tableLines(block, markedText) : paragraph(block)));
  return {
    lines: [...lines, ...asides(file, name, /\/(header|footer|footnotes|endnotes|comments)$/)],
    sections: blocks.filter((block) => setting(block, 'pStyle')?.startsWith('Heading')).length,
  };
}

function setting(element: Element, name: string): string | undefined {
  return find(element, name)[0]?.attributes.val;
}

function numberedLists(numbering: Element): Set<string | undefined> {
  const formats = find(numbering, 'abstractNum').filter((format) => setting(format, 'numFmt') !== 'bullet');
  const ids = new Set(formats.map(({ attributes }) => attributes.abstractNumId));
  const lists = find(numbering, 'num').filter((list) => ids.has(setting(list, 'abstractNumId')));
  return new Set(lists.map(({ attributes }) => attributes.numId));
}

function markedText(paragraph: Element): string {
  const runs = find(paragraph, 'r').map((run) => {
    const style = setting(run, 'rStyle') ?? '';
    const mark = Object.hasOwn(MARKS, style) ? MARKS[style] : '';
    return `${mark}${textOf(run)}${mark}`;
  });
  return runs.join('');
}

function tableLines(table: Element, text: (paragraph: Element) => string): string[] {
  return find(table, 'tr').map((row) => rowLine(find(row, 'tc').map((cell) => find(cell, 'p').map(text).join('\n'))));
}

function rowLine(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

/** Notes, comments and the like, in which a person may have written. Page numbers are left out. */
function asides(file: Package, name: string, type: RegExp): string[] {
  const parts = [...new Set(file.links(name, type).values())];
  const texts = parts.flatMap((part) => find(file.part(part), 'p', 'comment').map(textOf));
  return texts.filter((text) => !/^\d*$/.test(text.trim())).map((text) => `(Aside: ${text})`);
}

function linkedParts(root: Element, tag: string, links: Map<string | undefined, string>): [Element, string][] {
  return find(root, tag).map((entry) => {
    const name = links.get(entry.attributes['r:id']);
    if (!name) throw new Unreadable('one of its sheets or slides is missing');
    return [entry, name];
  });
}

function readWorkbook(file: Package, name: string, root: Element): ExtractedText {
  const [table] = file.links(name, /\/sharedStrings$/).values();
  const strings = table ? find(file.part(table), 'si').map(textOf) : [];
  let length = 0;
  // Count a shared string at each use, since any number of cells can refer to one long text.
  const shared = (index: number): string => {
    const text = strings[index];
    if (text === undefined) throw new Unreadable('a cell refers to text that is missing');
    length += text.length;
    if (length > MAX_TEXT_CHARS) throw new Unreadable(TOO_MUCH_TEXT);
    return text;
  };
  const sheets = linkedParts(root, 'sheet', file.links(name, /sheet$/));
  const lines = sheets.flatMap(([sheet, part]) => [
    `## Sheet: ${sheet.attributes.name}`,
    ...find(file.part(part), 'row').map((row) => sheetRow(row, shared)),
    ...asides(file, part, /\/comments$/),
  ]);
  return { lines, sections: sheets.length };
}

function sheetRow(row: Element, shared: (index: number) => string): string {
  const cells: string[] = [];
  for (const cell of find(row, 'c')) {
    const letters = [...(/^[A-Z]{1,3}/.exec(cell.attributes.r ?? '')?.[0] ?? '')];
    const column = letters.reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
    while (cells.length < Math.min(column - 1, MAX_COLUMNS)) cells.push('');
    cells.push(cellValue(cell, shared));
  }
  while (cells.at(-1) === '') cells.pop();
  return cells.length > 0 ? rowLine(cells) : '';
}

function cellValue(cell: Element, shared: (index: number) => string): string {
  const [value, [formula]] = [ownText(find(cell, 'v')[0]), find(cell, 'f')];
  if (formula) return `${value} (by the formula ${ownText(formula)})`;
  if (cell.attributes.t === 'b') return String(value === '1');
  const text = cell.attributes.t === 's' ? shared(Number(value)) : value || textOf(cell);
  return text.replaceAll(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function readSlides(file: Package, name: string, root: Element): ExtractedText {
  const slides = linkedParts(root, 'sldId', file.links(name, /\/slide$/));
  const lines = slides.flatMap(([, part], i) => [
    `## Slide ${i + 1}`,
    ...find(file.part(part), 'sp', 'tbl').flatMap((shape) =>
      shape.name === 'tbl' ? tableLines(shape, textOf) : shapeLines(shape),
    ),
    ...asides(file, part, /\/notesSlide$/),
  ]);
  return { lines, sections: slides.length };
}

function shapeLines(shape: Element): string[] {
  const role = find(shape, 'ph')[0]?.attributes.type ?? '';
  if (role === 'sldNum') return [];
  const paragraphs = find(shape, 'p').filter((paragraph) => textOf(paragraph).trim() !== '');
  return paragraphs.map((paragraph) => {
    const [bullet] = find(paragraph, 'buChar', 'buAutoNum');
    const indent = Number(find(paragraph, 'pPr')[0]?.attributes.lvl) > 0 ? '  ' : '';
    const marker = bullet?.name === 'buChar' ? '-' : `${bullet?.attributes.startAt ?? 1}.`;
    const prefix = /title$/i.test(role) ? '### ' : bullet ? `${indent}${marker} ` : '';
    return prefix + textOf(paragraph);
  });
}
