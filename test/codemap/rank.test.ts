import fc from 'fast-check';
import { rankFiles } from '../../src/codemap/rank.ts';
import type { TreeFiles } from '../../src/domain/files.ts';

function tree(contents: Record<string, string>): TreeFiles {
  const bytesOf = (path: string) => Buffer.from(contents[path] ?? '');
  return {
    entries: Object.keys(contents).map((path) => ({ path, blob: path, size: bytesOf(path).length })),
    read: async (path) => bytesOf(path),
    async *readMany(files) {
      for (const file of files) yield { file, bytes: bytesOf(file.path) };
    },
  };
}

async function ranking(contents: Record<string, string>, title: string, body = '', limit = 10) {
  return (await rankFiles(tree(contents), { title, body }, limit)).map(({ path }) => path);
}

test.each([
  ['parseHTTPHeaders()', 'Cannot parse a header'],
  ['def retry_count():', 'RetryCount is off by one'],
  ['const größe = 1', 'GRÖßE ist falsch'],
  ['// 计算订单总价', '订单的价格不对'],
])('%j is found by %j', async (code, title) => {
  expect(await ranking({ 'a.js': 'other words', 'b.js': code }, title)).toEqual(['b.js']);
});

test('the title outweighs the body, and the limit holds', async () => {
  const files = { 'a.js': 'cookie', 'b.js': 'redirect' };
  expect(await ranking(files, 'redirect', 'cookie')).toEqual(['b.js', 'a.js']);
  expect(await ranking(files, 'redirect', 'cookie', 1)).toEqual(['b.js']);
});

test.each([
  'See lib/store/index.js.',
  '    at run (/srv/app/node_modules/shop/lib/store/index.js:1:7)',
  '  File "C:\\Shop\\Lib\\Store\\index.js", line 1, in run',
  'https://github.test/acme/shop/blob/main/lib/store/index.js#L1',
])('a file named as in %j comes first', async (body) => {
  const files = { 'index.js': 'total wrong', 'lib/store/index.js': 'total', 'lib/cart.js': 'total wrong' };
  expect((await ranking(files, 'wrong total', body))[0]).toBe('lib/store/index.js');
});

test('tests and docs come after source, and what nobody edits is passed over', async () => {
  const files = {
    'README.md': 'redirect redirect',
    'test/a.js': 'redirect redirect',
    'src/z.js': 'redirect somewhere',
    'node_modules/a/a.js': 'redirect',
    'package-lock.json': 'redirect',
    'a.min.js': 'redirect',
    'bundle.js': 'redirect;'.repeat(200),
    'a.bin': 'redirect\0',
    'huge.js': 'redirect\n'.repeat(100_000),
  };
  expect(await ranking(files, 'redirect')).toEqual(['src/z.js', 'README.md', 'test/a.js']);
});

test('nothing ranks when nothing but small words match', async () => {
  expect(await ranking({ 'a.js': '// it is the sum' }, 'It is broken')).toEqual([]);
  expect(await ranking({}, 'sum')).toEqual([]);
});

test('the snippet is thirty numbered lines around the match, or around the line of a stack frame', async () => {
  const lines = Array.from({ length: 200 }, (_, index) => (index === 99 ? 'redirect()' : 'pass()'));
  const snippet = async (body: string) => {
    const [first] = await rankFiles(tree({ 'a.js': lines.join('\r\n') }), { title: 'redirect', body }, 1);
    return first?.snippet.split('\n') ?? [];
  };
  const around = await snippet('');
  expect([around.length, around[15]]).toEqual([30, '100: redirect()']);
  expect((await snippet('at a.js:199:1')).at(-1)).toBe('200: pass()');
});

test('other work gets a turn during a large tree', async () => {
  const files = Object.fromEntries([1, 2, 3].map((n) => [`${n}.js`, 'some words\n'.repeat(10_000)]));
  let hadTurn = false;
  setImmediate(() => {
    hadTurn = true;
  });
  await ranking(files, 'redirect');
  expect(hadTurn).toBe(true);
});

test('any text gives finite scores, best first', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'sum|Total|a.js|:0|:9|/|\\|_| |\n|表|😀|.'.split('|')) });
  await fc.assert(
    fc.asyncProperty(text, text, text, text, async (a, b, title, body) => {
      const scores = (await rankFiles(tree({ 'a.js': a, 'sum/b.js': b }), { title, body }, 5)).map(
        ({ score }) => score,
      );
      expect(scores).toEqual(scores.filter((score) => score > 0 && score < Infinity).sort((x, y) => y - x));
    }),
    { seed: 1 },
  );
});
