import fc from 'fast-check';
import { zipSync } from 'fflate';
import { pack, unpack } from '../../../../src/features/documents/office/archive.ts';
import { openDocument, renderOutline } from '../../../../src/features/documents/office/office.ts';
import { outlineSchema, spansOf, toDraft } from '../../../../src/features/documents/office/outline.ts';
import { BODY, paginate } from '../../../../src/features/documents/office/slide-layout.ts';
import { REPORT } from './outlines.ts';

const render = (format, outline) => renderOutline(format, outlineSchema.parse(outline));
const reopen = async (format, outline) => openDocument(format, (await render(format, outline)).bytes);
const only = (block, heading = 'One') => ({ sections: [{ heading, blocks: [block] }] });
const table = (rows, columns = ['A']) => ({ table: { columns, rows } });
const times = (count, value) => Array(count).fill(value);

describe.each([
  [
    'docx',
    3,
    '## Rollout\n1. Freeze the branch\n  - Tell the on-call engineer\n2. Run `npm test`\n3. Tag the **release**',
  ],
  ['xlsx', 3, '## Sheet: Risks\n| Service | Owner |'],
  ['pptx', 4, '### Rollout\n1. Freeze the branch\n  - Tell the on-call engineer\n2. Run npm test'],
])('a .%s file', (format, sections, excerpt) => {
  test('opens again with its structure, and is the same each time', async () => {
    const { bytes } = await render(format, REPORT);
    const opened = await openDocument(format, bytes);
    expect(opened).toMatchObject({ sections, text: expect.stringContaining(excerpt) });
    expect(opened.text).toContain('| search | R&D <core> | The index needs a rebuild. | 98.5 | false |');
    expect(Buffer.compare((await render(format, REPORT)).bytes, bytes)).toBe(0);
    expect(unpack(bytes).get('docProps/core.xml') ?? '').not.toContain('<dcterms:');
  });

  test('keeps markup as text, and drops what XML forbids', async () => {
    const odd = `</t>&amp;]]>"'$& _x0041_ 😀`;
    const dirty = `\uFEFF${odd}\0\x1b\ud800\uFFFF\u202E!`;
    const blocks = [{ text: dirty, bullets: [dirty], code: dirty, ...table([[dirty]], [dirty]) }];
    const { text } = await reopen(format, { title: dirty, subtitle: dirty, sections: [{ heading: 'a<&>"b', blocks }] });
    expect(text.split(`${odd}!`)).toHaveLength(8);
    expect(text).toContain('a<&>"b');
  });

  test('opens whatever its text is', async () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(...'<&\r\n\0*`\ud800'), fc.string({ unit: 'binary', maxLength: 1 })),
    });
    const property = fc.asyncProperty(text, async (any) => {
      const blocks = [{ text: any, steps: [any], code: any, ...table([[any]], [any]) }];
      expect(await reopen(format, { title: any, sections: [{ heading: 'One', blocks }] })).toHaveProperty('text');
    });
    await fc.assert(property, { seed: 1, numRuns: 6 });
  });
});

test("a cell's text never becomes a formula", async () => {
  const cells = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '{=A1}'];
  const { bytes } = await render(
    'xlsx',
    only({
      text: '=2',
      ...table(
        cells.map((cell) => [cell]),
        ['=3'],
      ),
    }),
  );
  const sheet = unpack(bytes).get('xl/worksheets/sheet1.xml');
  expect(sheet).not.toMatch(/<f[ >]/);
  expect(sheet.match(/ t="s"/g)).toHaveLength(cells.length + 2);
  expect((await openDocument('xlsx', bytes)).text).toContain('| =1+1 |\n| +1 |\n| -1 |\n| @SUM(A1) |');
});

test.each([
  ['docx', { sections: [{ heading: 'One', blocks: [{ text: ' ' }] }] }, 'no content'],
  ['docx', only({ text: 'x'.repeat(200_000) }), 'too large'],
  ['xlsx', only(table(times(1000, []), times(50, 'A'))), 'too large'],
  ['docx', { sections: times(101, only({ text: 'x' }).sections[0]) }, '101 sections'],
  ['docx', only({ text: 'x' }, 'h'.repeat(121)), 'longer than 120'],
  ['docx', only(table([[1, 2]])), 'row 1 of a table has more cells'],
  ['xlsx', only(table(times(2001, [1]))), '2001 rows'],
  ['xlsx', only(table([['x'.repeat(2001)]])), 'a cell is longer'],
  ['pptx', only(table([], times(9, 'A'))), '1 to 8 columns'],
  ['pptx', only({ text: 'word '.repeat(500) }), 'taller than a slide'],
  ['pptx', only({ bullets: times(2000, 'x') }), 'the limit is 150'],
  ...['', 'x'.repeat(32)].map((name) => ['xlsx', only({ text: 'x' }, name), '1 to 31 characters']),
  ...['a/b', '[a]', "'a"].map((name) => ['xlsx', only({ text: 'x' }, name), 'cannot hold']),
  ['xlsx', only({ text: 'x' }, 'history'), 'reserves the name'],
  ['xlsx', { sections: [...only({ text: 'x' }).sections, { heading: 'ONE' }] }, 'Section 2: an earlier sheet'],
])('an outline past a limit is refused: %#', async (format, outline, reason) => {
  expect(await render(format, outline)).toEqual({ problems: [expect.stringContaining(reason)] });
});

test('slides hold every line in order, within their bounds, and repeat the heading row of a table', () => {
  const lines = fc.array(fc.lorem({ maxCount: 30 }), { minLength: 1, maxLength: 25, size: 'max' });
  const property = fc.property(lines, lines, (bullets, cells) => {
    const outline = outlineSchema.parse(only({ bullets, ...table(cells.map((cell) => [cell])) }));
    const frames = paginate(toDraft(outline).sections[0]).flat();
    expect(frames.filter(({ y, height }) => y + height > BODY.y + BODY.h + 0.001)).toEqual([]);
    const texts = frames.flatMap(({ type, lines }) =>
      lines.slice(Number(type === 'table')).map(({ texts }) => texts[0]),
    );
    expect(texts).toEqual([...bullets, ...cells]);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test.each(['2**8 and 3**2', 'src/**/a/**', 'a`b`c', '** a **'])('%s has no marks', (text) => {
  expect(spansOf(text)).toEqual([{ text, mark: null }]);
});

describe('a file that does not open', () => {
  const SHEET = 'xl/worksheets/sheet1.xml';
  const edit = (name, change) => (parts) => parts.set(name, change(parts.get(name)));

  test.each([
    ['is missing', (parts) => parts.delete(SHEET)],
    ['not an Office file', (parts) => parts.delete('[Content_Types].xml')],
    ['well-formed', edit(SHEET, (xml) => xml.slice(0, -5))],
    ['well-formed', edit(SHEET, () => '<!DOCTYPE a [<!ENTITY b "c">]><a/>')],
    ['cannot be parsed', edit(SHEET, () => '<a>'.repeat(500) + '</a>'.repeat(500))],
    ['text that is missing', edit('xl/sharedStrings.xml', () => '<sst/>')],
    ['more than 500000', edit(SHEET, (xml) => xml.replace(/<c .*<\/c>/, (cell) => cell.repeat(300)))],
  ])('says why: %s', async (reason, damage) => {
    const parts = unpack((await render('xlsx', only({ text: 'x'.repeat(2000) }))).bytes);
    damage(parts);
    expect(await openDocument('xlsx', pack(parts))).toEqual({ problem: expect.stringContaining(reason) });
  });

  test('may list the same bytes as several parts', async () => {
    const zip = Buffer.from(zipSync({ 'a.xml': new Uint8Array(1000), 'b.xml': new Uint8Array() }, { level: 0 }));
    const [first, second] = [zip.indexOf('PK\x01\x02'), zip.lastIndexOf('PK\x01\x02')];
    const bytesBeforeName = 46;
    zip.copy(zip, second, first, first + bytesBeforeName);
    expect(await openDocument('docx', zip)).toEqual({ problem: 'its parts overlap' });
  });

  test('may be cut short, too large, or of another format', async () => {
    const { bytes } = await render('xlsx', REPORT);
    expect(await openDocument('xlsx', bytes.slice(0, 900))).toEqual({ problem: 'it is not a valid zip archive' });
    expect(await openDocument('xlsx', new Uint8Array(2 ** 21 + 1))).toEqual({ problem: 'it is larger than 2 MB' });
    expect(await openDocument('docx', bytes)).toEqual({ problem: 'it holds no document' });
  });
});
