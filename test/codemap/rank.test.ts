import fc from 'fast-check';
import { markedGenerated } from '../../src/codemap/generated.ts';
import { MAX_SEARCHED_FILES, shortlist } from '../../src/codemap/shortlist.ts';
import { summarize } from '../../src/codemap/summary.ts';
import { createSplitter } from '../../src/codemap/terms.ts';
import { useMapper } from './tree.ts';

const map = useMapper();
const rank = async (files, title, body = '', more = {}) => (await map(files)).rank({ title, body, limit: 10, ...more });
const ranking = async (...args) => (await rank(...args)).map(({ path }) => path);
const signalsFor = (ranked, path) =>
  ranked.find((file) => file.path === path)?.reasons.map(({ signal }) => signal) ?? [];

test.each([
  ['parseHTTPHeaders()', 'Parsing a header fails'],
  ['def retry_count():', 'RetryCount is off by one'],
  ['const größe = 1', 'GRÖßE ist falsch'],
  ['// 计算订单总价', '订单的价格不对'],
  ['// ユーザーの一覧を返す', 'ユーザーが表示されない'],
  ['function ab() {}', '调用ab时出错'],
  ['function parseDate() {}', 'ｐａｒｓｅＤａｔｅが失敗する'],
])('%j is found by %j', async (code, title) => {
  expect(await ranking({ 'x.js': 'other words', 'y.js': code }, title)).toEqual(['y.js']);
});

test('the title outweighs the body, and the limit holds', async () => {
  const files = { 'x.js': 'cookie', 'y.js': 'redirect' };
  expect(await ranking(files, 'redirect', 'cookie')).toEqual(['y.js', 'x.js']);
  expect(await ranking(files, 'redirect', 'cookie', { limit: 1 })).toEqual(['y.js']);
});

test.each([
  'See lib/store/index.js.',
  '见lib/store/index.js第一行',
  '    at run (/srv/app/node_modules/shop/lib/store/index.js:1:7)',
  '  File "C:\\Shop\\Lib\\Store\\index.js", line 1, in run',
  'https://github.test/acme/shop/blob/main/lib/store/index.js#L1',
])('a file named as in %j comes first', async (body) => {
  const files = { 'index.js': 'total wrong', 'lib/store/index.js': 'total wrong', 'lib/cart.js': 'total wrong' };
  expect((await ranking(files, 'wrong total', body))[0]).toBe('lib/store/index.js');
});

test.each([
  ['js', ['at f (/x/inner.js:2:1)', 'at g (/x/outer.js:1:1)']],
  ['py', ['File "/x/outer.py", line 1, in g', 'File "/x/inner.py", line 2, in f']],
])('the innermost frame of a %s trace comes first, with its line', async (extension, frames) => {
  const files = { [`inner.${extension}`]: 'one\ntwo\n', [`outer.${extension}`]: 'one\nthree\n' };
  const [first] = await rank(files, 'Crash', frames.join('\r\n'));
  expect([first.path, first.places[0].focus]).toEqual([`inner.${extension}`, 2]);
});

test("the project's name does not point at the file that is named after it", async () => {
  const files = { 'lib/shop.js': 'wrong total', 'lib/sums.js': 'wrong total' };
  const first = async (readme) => (await ranking({ ...files, 'README.md': readme }, 'Wrong sums in Shop'))[0];
  expect(await first(`${'Shop '.repeat(20)}sums`)).toBe('lib/sums.js');
  expect(await first(`${'Sums '.repeat(20)}shop`)).toBe('lib/shop.js');
});

test('a second matching definition counts for its file', async () => {
  const files = { 'x.py': 'def a(): refund\ndef b(): other', 'y.py': 'def a(): refund\ndef b(): refund' };
  const ranked = await rank(files, 'Refund fails');
  expect(['x.py', 'y.py'].map((path) => signalsFor(ranked, path).includes('breadth'))).toEqual([false, true]);
});

test('words that follow one another in the issue count most where they do so in the code', async () => {
  const files = { 'x.py': 'name = other_related', 'y.py': 'other = related_name' };
  expect(await ranking(files, 'The related name is lost', '', { limit: 1 })).toEqual(['y.py']);
});

test('of two functions that match alike, the one that makes calls comes first', async () => {
  const [{ places }] = await rank({ 'x.py': 'def a(): refund, p, q\ndef b(): refund, p(), q()' }, 'Refund fails');
  expect(places.map(({ symbol }) => symbol)).toEqual(['b', 'a']);
});

test('a tree that is too large to hold is searched among its likeliest files', async () => {
  const others = Array.from({ length: MAX_SEARCHED_FILES }, (_, i) => [`test/${i}.rb`, 'refund refund']);
  const files = { 'pay.js': 'other', 'sum.js': 'refund of many more words', 'test/pay.js': "require('../pay')" };
  const large = await map({ ...Object.fromEntries(others), ...files });
  const issue = { title: 'Refund fails', body: '' };
  expect((await large.rank({ ...issue, limit: 1 }))[0].path).toBe('sum.js');
  const among = ['test/pay.js', ...others.map(([path]) => path)];
  expect((await large.nearestTests({ ...issue, among, near: ['pay.js'], limit: 1 }))[0].path).toBe('test/pay.js');
  expect(await large.importers(['pay.js'])).toEqual(['test/pay.js']);
});

test('a shortlist holds the named files, then mostly the wanted kind, then the best of the rest', () => {
  const file = (path, text) => [path, summarize(text, null, createSplitter())];
  const files = [
    ...['a', 'b', 'c', 'd'].map((name, i) => file(`src/${name}.js`, `other ${'refund '.repeat(i)}`)),
    file('test/weak.js', 'other'),
    file('test/strong.js', 'refund fails'),
    file('docs/z.md', 'other '.repeat(1000)),
  ];
  const wish = { title: 'Refund fails', body: 'See z.md', isWanted: (path) => path.startsWith('src/') };
  expect([...shortlist(files, wish, 4)]).toEqual(['docs/z.md', 'src/d.js', 'src/c.js', 'test/strong.js']);
});

test('a quoted message is found with its values filled in', async () => {
  const files = {
    'x.py': 'def a():\n    raise E("the cart of %s holds no items that ship" % name)\n',
    'y.py': 'def b():\n    # ship items: a cart holds\n    return cart.items.ship(holds)\n',
  };
  const ranked = await rank(files, 'Crash', 'E: the cart of Ann holds no items that ship');
  expect(ranked[0].path).toBe('x.py');
  expect([signalsFor(ranked, 'x.py').includes('quotation'), signalsFor(ranked, 'y.py').includes('quotation')]).toEqual([
    true,
    false,
  ]);
});

test('a dotted module and a qualified name each pick among namesakes', async () => {
  const model = (name) => `class ${name}:\n    def load(self): pass\n    def save(self): pass\n`;
  const files = { 'shop/one/models.py': model('Cart'), 'shop/two/models.py': model('Order') };
  expect((await ranking(files, 'shop.two.models is slow'))[0]).toBe('shop/two/models.py');
  const [first] = await rank(files, '`Order.save()` is slow');
  expect([first.path, first.places[0].symbol]).toEqual(['shop/two/models.py', 'Order.save']);
});

test.each([
  [
    {
      'x.js': "import { mid } from './y.js';\nexport function checkout() { mid(); }",
      'y.js': "const { far } = require('./z');\nexport function mid() { far(); }",
      'z/index.js': 'export function far() { total; }',
    },
  ],
  [
    {
      'p/x.py': 'from . import y\ndef checkout(): y.mid()',
      'p/y.py': 'from p.z import far\ndef mid(): far()',
      'p/z.py': 'def far(): total',
    },
  ],
  [
    {
      'x.go': 'package x\nimport "h.test/m/y"\nfunc checkout() { y.Mid() }',
      'y/y.go': 'package y\nimport "h.test/m/z"\nfunc Mid() { z.Far() }',
      'z/z.go': 'package z\nfunc Far() { total++ }',
    },
  ],
  [
    {
      'src/lib.rs': 'mod y;\nfn checkout() { y::mid(); }',
      'src/y.rs': 'use crate::z::{far};\nfn mid() { far(); }',
      'src/z/mod.rs': 'fn far() { total }',
    },
  ],
  [
    {
      'm/p/X.java': 'import q.Y;\nclass X { void checkout() { Y.mid(); } }',
      'm/q/Y.java': 'import r.Z;\nclass Y { void mid() { Z.far(); } }',
      'm/r/Z.java': 'class Z { void far() { total++; } }',
    },
  ],
])('calls are followed two hops (%#)', async (files) => {
  const ranked = await rank({ ...files, 'other.rb': 'total' }, '`checkout()` gives a wrong total');
  expect(signalsFor(ranked, Object.keys(files)[2])).toContain('calls');
  expect(signalsFor(ranked, 'other.rb')).not.toContain('calls');
});

test.each([
  ['lib/z/index.js', 'test/x.js', "require('../lib/z');"],
  ['src/p/z.py', 'tests/x.py', 'from p import z'],
  ['p/z.py', 'p/tests/x.py', 'from ..z import far'],
  ['z/z.go', 'x_test.go', 'package x\nimport "h.test/m/z"'],
  ['src/z/mod.rs', 'src/y/tests.rs', 'use crate::z::{far};'],
  ['src/main/r/Z.java', 'src/test/XTest.java', 'import r.Z;'],
])('%s is found through a test that imports it', async (source, test, line) => {
  const ranked = await rank({ [source]: 'unrelated', [test]: `${line}\ncheckout` }, 'Checkout fails');
  expect(signalsFor(ranked, source)).toContain('tests');
});

test('source comes before tests, docs and declarations, and what nobody edits is passed over', async () => {
  const files = {
    'README.md': 'redirect redirect',
    'test/x.js': 'redirect redirect',
    'x.pb.go': '// Code generated by a tool. DO NOT EDIT.\nredirect redirect',
    'src/z.js': 'redirect somewhere',
    'z.d.ts': 'redirect redirect',
    'packages/a/dist/a.js': 'redirect',
    'lib/a.umd.js': 'redirect',
    'lib/compiled.js': 'redirect\n//# sourceMappingURL=compiled.js.map\n',
    'lib/browser.js': `throw new Error("Cannot find module '"+o+"'")\nredirect`,
    'lib/short.js': `${'redirect;'.repeat(40)}\n`,
    'node_modules/x/x.js': 'redirect',
    'package-lock.json': 'redirect',
    'x.min.js': 'redirect',
    'bundle.js': 'redirect;'.repeat(200),
    'x.bin': 'redirect\0',
    'huge.js': 'redirect\n'.repeat(100_000),
  };
  const [first, ...rest] = await ranking(files, 'redirect');
  expect([first, rest.sort()]).toEqual(['src/z.js', ['README.md', 'test/x.js', 'z.d.ts']]);
  expect((await ranking(files, 'redirect', '', { kind: 'docs' }))[0]).toBe('README.md');
});

test('generated code is listed where the tree has no source', async () => {
  expect(await ranking({ 'dist/a.js': 'redirect', 'README.md': 'other' }, 'redirect')).toEqual(['dist/a.js']);
});

test.each([
  ['# This file was automatically generated from grammar.y.', false],
  ['/*\r\n * Do not edit this file by hand.\r\n */', false],
  ['// @generated', false],
  ['// Removes the generated files.', true],
  ['# Removes the files that are\n# generated by a build.', true],
  ['const HEADER = "// Code generated by us. DO NOT EDIT."', true],
])('a file that starts with %j is listed: %s', async (header, isListed) => {
  const paths = await ranking({ 'a.rb': `${header}\nredirect`, 'b.rb': 'redirect' }, 'redirect');
  expect(paths.includes('a.rb')).toBe(isListed);
});

test('a bundle is known by the files that it repeats, and a base class is not taken for one', async () => {
  const define = (names) => [...names].map((name) => `function ${name}() { redirect; }\n`).join('');
  const parts = { 'a.js': define('abc'), 'b.js': define('def'), 'c.js': define('ghi') };
  const subclasses = { 'x.js': define('mnop'), 'y.js': define('mnoq'), 'z.js': define('mnpq') };
  const sources = { ...parts, ...subclasses, 'base.js': define('mnopqrstu') };
  const files = { ...sources, 'all.js': define('abcdefghij'), 'all.mjs': define('abcdefghi') };
  expect((await ranking(files, 'redirect')).sort()).toEqual(Object.keys(sources).sort());
});

test('what .gitattributes marks as generated is not listed', async () => {
  const written = ['api/kept.rb', 'api/more/kept.rb', 'src/api/a.rb', 'src/root.rb'];
  const generated = ['api/a.rb', 'api/more/b.rb', 'src/a.gen.rb', '(root).rb'];
  const files = {
    ...Object.fromEntries([...written, ...generated].map((path) => [path, 'redirect'])),
    '.gitattributes': [
      '\ufeffapi/** linguist-generated',
      '*.gen.rb  text\tlinguist-generated=true ',
      '/(root).rb linguist-generated',
      'api/kept.rb -linguist-generated',
      '# src/** linguist-generated',
    ].join('\r\n'),
    'api/more/.gitattributes': 'kept.rb linguist-generated=false',
  };
  expect((await ranking(files, 'redirect')).sort()).toEqual(written);
});

test('any .gitattributes can be read', () => {
  const pattern = fc.string({ unit: fc.constantFrom(...'a/*?[]!\\{(,"+ ') });
  const read = (text) => markedGenerated(new Map([['.gitattributes', `${text} linguist-generated`]]));
  fc.assert(
    fc.property(pattern, (text) => read(`z${text}`)('b/c.js') === false),
    { seed: 1 },
  );
});

test('a file that does not parse, or nests without end, still ranks', async () => {
  const files = { 'x.py': 'def (((:\n  redirect', 'y.js': `${'f(function g() {\n'.repeat(5000)}redirect` };
  expect((await ranking(files, 'redirect')).sort()).toEqual(['x.py', 'y.js']);
});

test('nothing ranks when nothing but small words match', async () => {
  expect(await ranking({ 'a.js': '// it is the sum' }, 'It is a broken thing')).toEqual([]);
  expect(await ranking({}, 'sum')).toEqual([]);
});

test('any text gives scores that add up to 1, best first', async () => {
  const units = 'sum|Total|a.js|:0|:9|/|\\|_| |\n|表|😀|.|```|<!--|(|"|function |{|}'.split('|');
  const text = fc.string({ unit: fc.constantFrom(...units) });
  await fc.assert(
    fc.asyncProperty(text, text, text, text, async (a, b, title, body) => {
      const scores = (await rank({ 'a.js': a, 'sum/b.md': b }, title, body)).map(({ score }) => score);
      expect(scores).toEqual(scores.toSorted((x, y) => y - x));
      expect(scores.reduce((sum, score) => sum + score, 0)).toBeCloseTo(Math.min(scores.length, 1));
    }),
    { seed: 1 },
  );
});
