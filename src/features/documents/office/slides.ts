import { createRequire } from 'node:module';
import type Library from 'pptxgenjs';
import { type Draft, type DraftSection, unmarked } from './outline.ts';
import {
  BODY,
  type Frame,
  fittingPoints,
  INDENT,
  type Line,
  PADDING,
  POINTS,
  paginate,
  SPACE_AFTER,
} from './slide-layout.ts';
import { COLOURS, FONTS } from './typography.ts';

type Deck = Library.default;
type Slide = Library.default.Slide;
type Rectangle = typeof BODY;

// The package's ES module is not marked as one, so only its CommonJS build loads everywhere.
const Presentation: new () => Deck = createRequire(import.meta.url)('pptxgenjs');

const HEADING = { x: BODY.x, y: 28, w: BODY.w, h: 66 };
const COVER = { title: { x: 80, y: 130, w: 800, h: 160 }, subtitle: { x: 80, y: 310, w: 800, h: 110 } };

export async function render({ title, subtitle, sections }: Draft): Promise<Uint8Array> {
  const deck = newDeck(unmarked(title));
  if (title || subtitle) addCover(deck, title, subtitle);
  for (const section of sections) {
    if (section.blocks.length === 0) addCover(deck, section.heading, '');
    else addSection(deck, section);
  }
  const written = await deck.write({ outputType: 'base64' });
  return Buffer.from(String(written), 'base64');
}

function newDeck(title: string): Deck {
  const deck = new Presentation();
  Object.assign(deck, { layout: 'LAYOUT_WIDE', title, subject: '', author: 'Redgreen', company: '' });
  deck.theme = { headFontFace: FONTS.text, bodyFontFace: FONTS.text };
  const text = { margin: 0, align: 'left', color: COLOURS.onAccent } as const;
  const heading = { ...text, name: 'title', type: 'title', bold: true, valign: 'bottom' } as const;
  deck.defineSlideMaster({
    title: 'Cover',
    background: { color: COLOURS.accent },
    objects: [
      { placeholder: { options: { ...heading, ...inches(COVER.title) }, text: '' } },
      { placeholder: { options: { ...text, name: 'subtitle', type: 'body', ...inches(COVER.subtitle) }, text: '' } },
    ],
  });
  deck.defineSlideMaster({
    title: 'Content',
    objects: [
      { placeholder: { options: { ...heading, color: COLOURS.accent, ...inches(HEADING) }, text: '' } },
      { rect: { ...inches({ ...HEADING, y: 100, h: 1.5 }), fill: { color: COLOURS.rule } } },
    ],
    slideNumber: { ...inches({ x: 846, y: 502, w: 66, h: 22 }), align: 'right', fontSize: 11, color: COLOURS.muted },
  });
  return deck;
}

function addCover(deck: Deck, title: string, subtitle: string): void {
  const slide = deck.addSlide({ masterName: 'Cover' });
  fill(slide, 'title', title, COVER.title, 42);
  fill(slide, 'subtitle', subtitle, COVER.subtitle, 22);
}

function addSection(deck: Deck, section: DraftSection): void {
  for (const [i, frames] of (paginate(section) ?? []).entries()) {
    const slide = deck.addSlide({ masterName: 'Content' });
    // Mark a continued slide with an ellipsis and not a word, since the document may be in any language.
    fill(slide, 'title', i === 0 ? section.heading : `… ${section.heading}`, HEADING, 28);
    for (const frame of frames) (frame.type === 'table' ? addTable : addText)(slide, frame);
  }
}

function fill(slide: Slide, placeholder: string, marked: string, box: Rectangle, largest: number): void {
  const text = unmarked(marked);
  if (text) slide.addText(text, { placeholder, fontSize: fittingPoints(text, box, largest) });
}

function addText(slide: Slide, { type, y, height, lines }: Frame): void {
  const isCode = type === 'code';
  const paragraphs = lines.map((line) => ({
    text: line.texts[0] || ' ',
    options: { breakLine: true, ...(isCode ? { fontSize: POINTS.code, fontFace: FONTS.code } : proseStyle(line)) },
  }));
  slide.addText(paragraphs, {
    ...inches({ ...BODY, y, h: height }),
    valign: 'top',
    color: COLOURS.text,
    // The library takes a text box's margins as left, right, bottom, top.
    margin: isCode ? [PADDING.x, PADDING.x, PADDING.y, PADDING.y] : 0,
    ...(isCode && { fill: { color: COLOURS.band } }),
  });
}

function proseStyle({ marker, isNested }: Line): Library.default.TextPropsOptions {
  const style = { fontSize: isNested ? POINTS.nested : POINTS.text, paraSpaceAfter: SPACE_AFTER };
  if (!marker) return style;
  const step = Number.parseInt(marker, 10);
  const bullet = step
    ? { type: 'number' as const, startAt: step }
    : { characterCode: marker.charCodeAt(0).toString(16) };
  return { ...style, bullet: { ...bullet, indent: INDENT }, indentLevel: Number(isNested) };
}

function addTable(slide: Slide, { y, height, lines, columns }: Frame): void {
  const [rule, none] = [{ type: 'solid', pt: 0.75, color: COLOURS.rule }, { type: 'none' }] as const;
  const rows = lines.map(({ texts }, i) =>
    texts.map((text, column): Library.default.TableCell => {
      const colours =
        i === 0
          ? { bold: true, color: COLOURS.onAccent, fill: { color: COLOURS.accent } }
          : { color: COLOURS.text, ...(i % 2 === 0 && { fill: { color: COLOURS.band } }) };
      const align = columns[column]?.isNumeric ? 'right' : 'left';
      return { text, options: { ...colours, align, border: [none, none, rule, none] } };
    }),
  );
  slide.addTable(rows, {
    ...inches({ ...BODY, y, h: height }),
    colW: columns.map(({ width }) => width / 72),
    rowH: lines.map((line) => line.height / 72),
    fontSize: POINTS.cell,
    valign: 'middle',
    margin: [PADDING.y / 72, PADDING.x / 72, PADDING.y / 72, PADDING.x / 72],
  });
}

function inches({ x, y, w, h }: Rectangle): Rectangle {
  return { x: x / 72, y: y / 72, w: w / 72, h: h / 72 };
}
