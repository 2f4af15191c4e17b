import fc from 'fast-check';
import { listSpecialists, readBuiltInPages, readRepositoryPages } from '../../../src/features/specialists/catalog.ts';
import { parsePage } from '../../../src/features/specialists/page.ts';
import { matchScorer } from '../../../src/features/specialists/triggers.ts';
import { page } from './past.ts';

const CLEAN = '---\nwords: [invoice, credit note]\npaths: ["src/{a,b}/"]\nstages: [plan]\n---\nUse cents.\n';
const parse = (text) => parsePage('billing', Buffer.from(text));
const task = (fields) => ({ kind: 'fix', title: '', body: '', labels: [], paths: [], ...fields });

test.each([
  ['clean', CLEAN],
  ['with CRLF and a BOM', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['as typed', '\n--- \nWords: Invoice , Credit Note\nPATHS: src/{a,b}/\nStages: Plan\n---\n\nUse cents.  '],
])('a page is read %s', (_, text) => {
  const expected = page({ words: ['invoice', 'credit note'], paths: ['src/{a,b}/'], stages: ['plan'] });
  expect(parse(text)).toEqual({ ok: true, page: expected });
});

test.each([
  ['Use cents.', 'between two lines of `---`'],
  ['---\nstages: [plan]\n---\nUse cents.', 'it needs `words`'],
  ['---\nwords: [a]\n---\n', 'no instructions'],
  ['---\nwords: [a]\nlables: [b]\n---\nUse cents.', 'line 3: lables'],
  ['---\nwords: [a]\nstages: [deliver]\n---\nUse cents.', 'research'],
  ['---\npaths: ["*a*a*a*a*a*b"]\n---\nUse cents.', 'at most 4 wildcards'],
  [`---\nwords: [a]\n---\n${'x'.repeat(4001)}`, 'the limit is 4000'],
  [Buffer.from(CLEAN, 'utf16le'), 'save it as UTF-8'],
])('a damaged page is refused with the cause (%#)', (text, cause) => {
  expect(parse(text).error).toContain(cause);
});

test('whatever its triggers, a page is either refused or can be matched', () => {
  const score = matchScorer(task({ title: 'a b', paths: ['src/a.ts'] }));
  const text = fc.string({ unit: fc.constantFrom(...'ab/*{},[]!?.:-" \n'), maxLength: 12 });
  const check = (key, value) => {
    const result = parse(`---\n${key}: ${JSON.stringify(value)}\n---\nUse cents.`);
    expect(result.ok ? score(result.page) : result.error.length).toBeGreaterThanOrEqual(0);
  };
  fc.assert(fc.property(fc.constantFrom('words', 'paths'), text, check), { seed: 1, numRuns: 200 });
});

test("a repository's bad pages are skipped, and a good one replaces the built-in one of its name", async () => {
  const texts = {
    '.GitHub/Agent/Specialists/SQL.MD': CLEAN,
    '.github/agent/specialists/README.md': 'About these.',
    '.github/agent/specialists/huge.md': CLEAN + ' '.repeat(20_000),
    '.github/agent/specialists/sql.md': CLEAN,
  };
  const entries = Object.entries(texts).map(([path, text]) => ({ path, size: text.length }));
  const { pages, skipped } = await readRepositoryPages({ entries, read: async (path) => Buffer.from(texts[path]) });

  expect(skipped.map(({ fault }) => fault)).toEqual([
    'it is larger than 16 KB',
    expect.stringContaining('unique file name'),
  ]);
  const catalog = await listSpecialists(pages, []);
  expect(catalog.filter((entry) => entry.page.name === 'sql').map(({ origin }) => origin)).toEqual(['repository']);
});

test.each([
  [{ words: ['credit note'] }, { body: 'Two Credit-Notes vanish' }, true],
  [{ words: ['résumé'] }, { title: 'RESUME upload' }, true],
  [{ words: ['請求書'] }, { title: '新しい請求書が空です' }, true],
  [{ words: ['api'] }, { title: 'A rapid capital' }, false],
  [{ words: ['c++'] }, { title: 'Plan C' }, false],
  [{ words: ['invoice'] }, { title: 'An invoice', kind: 'question' }, false],
  [{ labels: ['billing'] }, { labels: ['Billing'] }, true],
  [{ paths: ['src/billing/'] }, { paths: ['src/Billing/tax/rate.ts'] }, true],
  [{ paths: ['*.sql'] }, { paths: ['db/schema.sql'] }, true],
  [{ paths: ['src/bill'] }, { paths: ['src/billing.ts'] }, false],
])('the triggers %j on %j: %s', (triggers, fields, isMatch) => {
  expect(matchScorer(task(fields))(page(triggers)) > 0).toBe(isMatch);
});

test('the built-in pages are short, add no stage, and leave an everyday bug alone', async () => {
  const pages = await readBuiltInPages();
  const chosen = (fields) => pages.filter(matchScorer(task(fields))).map(({ name }) => name);

  expect(pages).toHaveLength(7);
  expect(pages.filter(({ stages, instructions }) => stages.length > 0 || instructions.length > 450)).toEqual([]);
  expect(chosen({ title: 'TypeError in the API docs test', labels: ['bug'] })).toEqual([]);
  expect(chosen({ title: 'The SQL is wrong' })).toEqual(['sql']);
  expect(chosen({ title: 'Explain the SQL', kind: 'docs' })).toEqual(['docs']);
});
